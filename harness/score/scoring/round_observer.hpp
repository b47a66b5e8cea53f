// What a scorer tells about single rounds, beyond their rows.
#pragma once

#include "fairshot/game.hpp"

namespace fairshot::harness {

struct RoundRecord;
struct ShotRow;

/// Only scored rounds are told of. Arguments last for the call.
class RoundObserver {
 public:
  /// A round struck a target in `state` on its shooter's screen.
  virtual void hit_seen(const Hit& /*hit*/, TypeId /*type*/, const void* /*state*/) {}
  virtual void round_scored(const RoundRecord& /*round*/, const ShotRow& /*verdict*/) {}

 protected:
  ~RoundObserver() = default;
};

}  // namespace fairshot::harness
