#include "dogfight/aircraft.hpp"

#include <algorithm>

namespace fairshot::sim {
namespace {

constexpr double stick_step = 1.0 / 127;
constexpr double throttle_step = 1.0 / 15;

}  // namespace

Record pilot_input_record() {
  return record<PilotInput>({
      field("stick", &PilotInput::stick).range(-1, 1).precision(stick_step),
      field("throttle", &PilotInput::throttle).range(0, 1).precision(throttle_step),
      field("trigger", &PilotInput::trigger),
      field("flaps", &PilotInput::flaps),
      field("respawn", &PilotInput::respawn).as(Role::action),
      field("extinguish", &PilotInput::extinguish).as(Role::action),
  });
}

EntityType aircraft_type(const Airframe& airframe) {
  using A = Aircraft;
  return entity_type<A>(airframe.name,
                        with_vehicle_fields({
                            field("position", &A::position)
                                .as(Role::position)
                                .range(-aircraft_range_m, aircraft_range_m)
                                .precision(1.0 / 512),
                            field("orientation", &A::orientation).as(Role::orientation).precision(1.0 / 4096),
                            field("velocity", &A::velocity_mps)
                                .as(Role::velocity)
                                .range(-max_aircraft_speed_mps, max_aircraft_speed_mps)
                                .precision(1.0 / 32),
                            field("rate", &A::rate_radps).as(Role::angular_velocity).range(-16, 16).precision(1.0 / 64),
                            field("stick", &A::stick).range(-1, 1).precision(stick_step).snapped(),
                            field("surfaces", &A::surfaces).range(-1, 1).precision(1.0 / 16).snapped(),
                            field("throttle", &A::throttle).range(0, 1).precision(throttle_step).snapped(),
                            field("flaps", &A::flaps).range(0, 1).precision(1.0 / 512).snapped(),
                            field("flaps_wanted", &A::flaps_wanted),
                        }),
                        airframe.layout->hull);
}

void hold_controls(Aircraft& aircraft, const PilotInput& input) {
  aircraft.stick = input.stick;
  aircraft.throttle = input.throttle;
  aircraft.flaps_wanted = input.flaps;
}

float stick_for_load(const FlightFigures& figures, float load_g) {
  return std::clamp((load_g - 1) / (load_g > 1 ? figures.max_g - 1 : 1 - figures.min_g), -1.0F, 1.0F);
}

void fire_guns(const Airframe& airframe, RoundKindId kind, const Aircraft& before, const StepItem& item, Step& step) {
  const auto& after = item.as<Aircraft>();
  const FiringSchedule schedule(step, airframe.rounds_per_minute);
  for (int index = 0; index < schedule.count(); ++index) {
    const float fraction = schedule.fraction(index);
    const Muzzle& muzzle = airframe.muzzles[schedule.serial(index) % airframe.muzzles.size()];
    const Pose pose = lerp(before.pose(), after.pose(), fraction);
    const Vec3f direction = rotate(muzzle.aim, airframe.gun->dispersion.draw(step.random(item, index)));
    const Vec3f launch_mps =
        direction * airframe.gun->round->muzzle_speed_mps + cross(after.rate_radps, muzzle.position_m);
    step.fire(item, {kind, fraction, pose.to_world(muzzle.position_m),
                     lerp(before.velocity_mps, after.velocity_mps, fraction) + rotate(pose.orientation, launch_mps)});
  }
}

}  // namespace fairshot::sim
