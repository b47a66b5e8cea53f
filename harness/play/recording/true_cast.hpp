// Which true entities a recording holds. A world may have tens of thousands asleep, so a sleeper is recorded only while
// some client draws it.
#pragma once

#include "play/recording/capture.hpp"

namespace fairshot::harness {

class TrueCast {
 public:
  explicit TrueCast(const RecordedMatch& match) : match_(match) {}

  /// A client draws it in this tick.
  void want(const EntityView& entity, Tick tick);
  /// Takes each final tick in turn, and returns its entities to record. They are valid for as long as `changes` is.
  std::span<const EntityView> at(Tick tick, const TickChanges& changes);

 private:
  struct Sleeper {
    EntityView entity;  ///< With no id once it is removed.
    std::vector<std::uint64_t> state;
    Tick wanted_until = std::numeric_limits<Tick>::min();
    bool is_listed = false;
  };

  void keep_until(std::uint16_t slot, Tick tick);
  Sleeper& in_slot(std::uint16_t slot);

  const RecordedMatch& match_;
  std::vector<Sleeper> by_slot_;
  std::vector<std::uint16_t> listed_;
  std::vector<EntityView> cast_;
};

}  // namespace fairshot::harness
