// The air battle: fighters over level ground at z = 0.
#pragma once

#include "dogfight/fighter.hpp"

namespace fairshot::sim {

struct DogfightConfig {
  BattleConfig battle;
  Vec3d centre{0, 0, 1200};  ///< Where the fight starts.
  double start_radius_m = 400;
  double start_speed_mps = 130;
};

/// Entity type `i` is `sky().airframes[i]`, and fires round kind `i`.
class Dogfight final : public Battle {
 public:
  /// Throws `InputError` for a bad data file.
  explicit Dogfight(const DogfightConfig& config = {});

  const Sky& sky() const { return sky_; }

 private:
  Sky sky_;
};

}  // namespace fairshot::sim
