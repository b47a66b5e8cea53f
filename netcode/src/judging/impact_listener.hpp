#pragma once

#include "fairshot/game.hpp"

namespace fairshot::detail {

/// A hit on a type with shields waits at most this long for its victim's input.
inline constexpr double longest_defence_wait_ms = 150;

/// Told what rounds hit, and how they end.
class ImpactListener {
 public:
  /// False if a shield that the scene did not show has stopped the round.
  virtual bool hit(const Hit& hit, std::uint32_t part_index, const void* judged_state) = 0;
  virtual void stopped(const Key& /*round*/, RoundKindId /*kind*/, Vec3d /*point*/) {}
  /// True if a shield may yet turn out to have stopped the round at the hit just reported. What is reported from now
  /// until `end_supposition` then happens only if it did.
  virtual bool suppose_shielded(const Hit& /*hit*/) { return false; }
  virtual void end_supposition() {}

 protected:
  ~ImpactListener() = default;
};

}  // namespace fairshot::detail
