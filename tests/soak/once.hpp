#pragma once

#include <map>
#include <string>
#include <tuple>

#include "fairshot/basics.hpp"

namespace fairshot::soak {

/// The keys of one kind of thing that may happen at most once. It forgets old ones, so that its own size is flat.
class Once {
 public:
  /// Longer than any storm, at the highest tick rate.
  static constexpr Tick remembered_ticks = 4096;

  explicit Once(std::string what) : what_(std::move(what)) {}

  /// Throws `Fault` if the key was added before, or is too old to tell. A round's key may come once for each victim.
  void add(const Key& key, EntityId victim = {});
  /// The ticks from `first` on are played again, so each of their keys may come once more.
  void allow_again_from(Tick first);
  /// Throws `Fault` unless the key was added, as `later` requires.
  void require(const Key& key, std::string_view later, EntityId victim = {}) const;
  std::uint64_t count() const { return count_; }

 private:
  std::string what_;
  std::map<std::tuple<Tick, EntityId, std::uint8_t, EntityId>, bool> keys_;  ///< With whether each may come again.
  Tick newest_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace fairshot::soak
