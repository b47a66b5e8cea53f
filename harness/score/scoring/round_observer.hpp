// What a scorer tells about single rounds, beyond their rows.
#pragma once

#include "fairshot/game.hpp"

namespace fairshot::harness {

struct RoundRecord;
struct ShotRow;
struct Waypoint;

/// Only scored rounds are told of. Arguments last for the call.
class RoundObserver {
 public:
  virtual ~RoundObserver() = default;

  /// A round struck a target in `state` on its shooter's screen.
  virtual void hit_seen(const Hit& /*hit*/, TypeId /*type*/, const void* /*state*/) {}
  /// In an order that depends only on the match and its seed.
  /// The path on its shooter's screen of a round that is not plain, just before its verdicts.
  virtual void round_flown(std::span<const Waypoint> /*path*/) {}
  /// Once for each row.
  virtual void round_scored(const RoundRecord& /*round*/, const ShotRow& /*verdict*/) {}
};

}  // namespace fairshot::harness
