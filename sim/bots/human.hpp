// The limits of a human player, for the bots of every game: late eyes, an unsteady hand, and changes of mind.
#pragma once

#include <array>

#include "fairshot/client.hpp"

namespace fairshot::sim {

struct Skill {
  static constexpr double usual_reaction_ms = 200;
  static Skill of(double reaction_ms, double aim_error_mrad) {
    return {reaction_ms / 1000, static_cast<float>(aim_error_mrad / 1000)};
  }

  double reaction_s = 0;
  float aim_error_rad = 0;  ///< The standard deviation on each axis.
};

struct Motion {
  Vec3d position;
  Vec3f velocity_mps;
  Vec3f acceleration_mps2;

  Motion after(float time_s) const {
    return {position + Vec3d((velocity_mps + acceleration_mps2 * (time_s / 2)) * time_s),
            velocity_mps + acceleration_mps2 * time_s, acceleration_mps2};
  }
};

/// Follows one target as a person does: what it did a reaction time ago, carried forward to now.
class Tracker {
 public:
  /// Whether it expects the target's acceleration to last.
  enum class Path : std::uint8_t { curved, straight };

  explicit Tracker(double reaction_s, Path path = Path::curved) : reaction_s_(reaction_s), path_(path) {}

  /// Call it each frame. It gives nothing until the target has been watched for a reaction time since it last jumped.
  std::optional<Motion> watch(const Drawn& target, Vec3f velocity_mps, double now_s);

 private:
  struct Glimpse {
    double time_s = 0;
    Vec3d position;
    Vec3f velocity_mps;
  };
  const Glimpse& glimpse(std::size_t number) const { return glimpses_[number % glimpses_.size()]; }

  double reaction_s_;
  Path path_;
  EntityId target_;
  std::array<Glimpse, 128> glimpses_{};
  std::size_t taken_ = 0, noticed_ = 0;
};

/// An error of aim that wanders smoothly.
class AimError {
 public:
  AimError(float deviation_rad, Random random) : deviation_rad_(deviation_rad), random_(random) {}

  /// A unit vector, a little off.
  Vec3f applied_to(Vec3f unit_direction, double now_s);

 private:
  float deviation_rad_;
  Random random_;
  Vec3f from_, to_;
  std::optional<double> since_s_;
};

/// Says when an evading player takes a new position of the controls: every 0.3 to 1.5 s.
class JinkTimer {
 public:
  bool due(double now_s, Random& random) {
    if (next_s_ && now_s < *next_s_) return false;
    next_s_ = now_s + random.uniform(0.3, 1.5);
    return true;
  }

 private:
  std::optional<double> next_s_;
};

}  // namespace fairshot::sim
