// The hall, and the states and input that Fairshot is told about.
#pragma once

#include <fairshot/game.hpp>

namespace warehouse {

using fairshot::Quat;
using fairshot::Vec3d;
using fairshot::Vec3f;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr Vec3f forward{1, 0, 0}, left{0, 1, 0}, up{0, 0, 1};

/// The hall is a closed box that stands on z = 0.
inline constexpr float hall_half_m = 16, hall_height_m = 8;
inline constexpr float pillar_half_m = 0.6F;
inline constexpr std::array<Vec3d, 4> pillars = {{{-6, -6, 0}, {-6, 6, 0}, {6, -6, 0}, {6, 6, 0}}};

enum Type : fairshot::TypeId { robot_type, crate_type };

inline constexpr float robot_radius_m = 0.4F, robot_height_m = 1.8F, run_mps = 6, bolt_mps = 150;
inline constexpr std::int32_t full_health = 100;

struct Robot {
  Vec3d position;  ///< Between its feet.
  Vec3f velocity_mps;
  /// The controls are kept in the state, so that others can carry the robot on with them.
  Vec3f wish;
  float yaw_rad = 0, pitch_rad = 0;
  bool wants_crouch = false;
  bool alive = true;
  std::uint8_t reload_ticks = 0;
  std::uint8_t team = 0;
  /// These two, with the velocity and the aim, drive the skeleton.
  float stride_rad = 0, crouch = 0;
  std::int32_t health = full_health;

  Quat gaze() const { return Quat::about(up, yaw_rad) * Quat::about(left, -pitch_rad); }
};

struct Controls {
  Vec3f wish;  ///< Where to run, as a share of full speed.
  float yaw_rad = 0, pitch_rad = 0;
  bool crouch = false, trigger = false;
};

inline constexpr float crate_half_m = 0.4F;

struct Crate {
  Vec3d position;
  Quat orientation;
  Vec3f velocity_mps, spin_radps;
};

fairshot::Description describe();

/// What both sides run: running, the hall's walls and pillars, animation and the gun.
void step_robot(fairshot::Step& step, const fairshot::StepItem& item);
Vec3d muzzle(const Robot& robot);

}  // namespace warehouse
