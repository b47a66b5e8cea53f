// One aircraft: its state, its controls, and one step of its flight and guns.
#pragma once

#include "ballistics/flight.hpp"
#include "battle/vehicle.hpp"
#include "dogfight/airframe.hpp"

namespace fairshot::sim {

struct PilotInput {
  /// Each from -1 to 1. x rolls right, y pulls the nose up, z is the left rudder pedal.
  Vec3f stick;
  float throttle = 1;
  bool trigger = false;
  bool flaps = false;
  std::uint8_t respawn = 0;     ///< An action: asks to come back early, or gives up a damaged aircraft.
  std::uint8_t extinguish = 0;  ///< An action.
};

struct Aircraft : Vehicle {
  /// Places in its `Fitness`.
  enum System : std::uint8_t { engine, left_wing, right_wing, controls };

  Vec3f rate_radps;
  Vec3f stick;     ///< As last held.
  Vec3f surfaces;  ///< Ailerons, elevator and rudder, which follow the stick.
  float throttle = 1;
  float flaps = 0;  ///< From 0, up, to 1.
  bool flaps_wanted = false;
};

/// How far from the origin an aircraft's position can be sent.
inline constexpr double aircraft_range_m = 1e6;
inline constexpr float max_aircraft_speed_mps = 500;

Record pilot_input_record();
EntityType aircraft_type(const Airframe& airframe);

/// Takes up a pilot's controls, which then stay as they are.
void hold_controls(Aircraft& aircraft, const PilotInput& input);

struct Flier {
  Aircraft* aircraft = nullptr;
  float ground_z_m = 0;
};
inline constexpr std::size_t max_fliers = 4;

/// From one to `max_fliers` aircraft, in six degrees of freedom, with the controls held in their states. Each stops at
/// its ground.
void fly_aircraft(std::span<const Flier> fliers, const FlightFigures& figures, Vec3f wind_mps, float dt_s);

/// Fires the rounds of the step that led from `before` to the state in `item`.
void fire_guns(const Airframe& airframe, RoundKindId kind, const Aircraft& before, const StepItem& item, Step& step);

/// The stick's y that asks for a load, in g.
float stick_for_load(const FlightFigures& figures, float load_g);
/// The most that the wing can pull at a speed through the air, in g, with flaps up.
float stall_load_g(const FlightFigures& figures, float airspeed_mps, float altitude_m);

}  // namespace fairshot::sim
