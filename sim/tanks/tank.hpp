// One tank: its state, its controls, and one step of its hull and turret.
#pragma once

#include "battle/terrain.hpp"
#include "battle/vehicle.hpp"
#include "tanks/tank_type.hpp"

namespace fairshot::sim {

struct TankInput {
  float drive = 0;        ///< From -1, full reverse, to 1. At 0 it brakes.
  float steer = 0;        ///< From -1 to 1, to the left.
  Vec3f aim;              ///< Where the gun should point, in world axes. With none, the turret stays as it is.
  std::uint8_t load = 0;  ///< The place in `TankType::loads` of the round to load next.
  bool coaxial = false;
  std::uint8_t fire = 0, extinguish = 0, respawn = 0;  ///< Actions.
};

/// Its origin is on the ground, under the middle of the hull.
struct Tank : Vehicle {
  /// Places in its `Fitness`.
  enum System : std::uint8_t { power, left_track, right_track, traverse, main_gun, loading };

  float turn_radps = 0;
  float turret_rad = 0, gun_rad = 0;  ///< To the left of the hull, and above it.
  float drive = 0, steer = 0;         ///< These three as last held.
  Vec3f aim;
  float reload_s = 0;
  std::uint8_t loaded = 0;
};

/// How far from the origin a tank's position can be sent.
inline constexpr double tank_range_m = 2e5;

Record tank_input_record();
EntityType tank_entity_type(const TankType& type);

/// Takes up a crew's controls, which then stay as they are.
void hold_controls(Tank& tank, const TankInput& input);

/// Rests a tank on the ground where it is, turned to the left by the level rotation `heading`.
void settle_tank(Tank& tank, Quat heading, const DriveFigures& figures, const Terrain& terrain);

/// Moves the hull with the controls held in the state. It stops at walls, and slides along them.
void drive_tank(Tank& tank, const DriveFigures& figures, const Terrain& terrain, float dt_s);

/// Turns the turret and gun towards the aim.
void lay_gun(Tank& tank, const TurretFigures& figures, float dt_s);

/// Parts two tanks that overlap, as equal masses that do not bounce. False if they do not touch.
bool collide(Tank& a, const DriveFigures& a_figures, Tank& b, const DriveFigures& b_figures);

/// A point that moves with the gun, and the way that the barrel points, in the world.
Pose barrel_pose(const Tank& tank, const Layout& layout, Vec3f point_m);

}  // namespace fairshot::sim
