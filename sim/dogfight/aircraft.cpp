#include "sim/dogfight/aircraft.hpp"

#include "sim/ballistics/atmosphere.hpp"

namespace fairshot::sim {
namespace {

constexpr double stick_step = 1.0 / 127;
constexpr double throttle_step = 1.0 / 15;
constexpr float max_speed_mps = 500;

/// The acceleration for each unit of an aerodynamic coefficient.
float pressure_mps2(const FlightFigures& figures, float density_ratio, float speed_mps) {
  return sea_level_density_kgpm3 / 2 * figures.wing_area_m2 / figures.mass_kg * density_ratio * speed_mps * speed_mps;
}

/// The nose swings like a damped weathercock to a wanted angle from the flight path. Damping is implicit and the
/// frequency is capped, which keeps long steps stable.
float weathercock(float rate_radps, float path_rate_radps, float error_rad, float frequency_radps, float dt_s) {
  constexpr float damping_ratio = 0.7F;
  const float frequency = std::min(frequency_radps, 14.0F);
  const float damping = 2 * damping_ratio * frequency * dt_s;
  return (rate_radps + frequency * frequency * dt_s * error_rad + damping * path_rate_radps) / (1 + damping);
}

/// What damage makes of an aircraft's figures.
struct Handicap {
  Handicap() = default;
  explicit Handicap(const ShownDamage& damage) {
    const float left = damage.fitness(Aircraft::left_wing), right = damage.fitness(Aircraft::right_wing);
    thrust = damage.fitness(Aircraft::engine);
    lift = 0.7F + 0.15F * (left + right);
    added_drag = 0.01F * (2 - left - right);
    added_roll = 0.3F * (left - right);
    control = 0.4F + 0.6F * damage.fitness(Aircraft::controls);
  }

  float thrust = 1, lift = 1, control = 1;
  float added_drag = 0;
  float added_roll = 0;  ///< In stick, towards the worse wing.
};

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
                                .range(-max_speed_mps, max_speed_mps)
                                .precision(1.0 / 16),
                            field("rate", &A::rate_radps).as(Role::angular_velocity).range(-16, 16).precision(1.0 / 64),
                            field("stick", &A::stick).range(-1, 1).precision(1.0 / 32).snapped(),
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

float stall_load_g(const FlightFigures& figures, float airspeed_mps, float altitude_m) {
  return figures.stall_lift * pressure_mps2(figures, air_ratio(density_series, altitude_m), airspeed_mps) /
         gravity_mps2;
}

void fly_aircraft(Aircraft& aircraft, const FlightFigures& figures, const Surroundings& surroundings, float dt_s) {
  const Handicap handicap = aircraft.damage.any() ? Handicap(aircraft.damage) : Handicap();
  aircraft.surfaces =
      lerp(aircraft.surfaces, aircraft.stick, std::min(1.0F, dt_s / (figures.control_lag_s + dt_s / 2)));
  // A surface comes to rest, instead of creeping through numbers so small that they slow the processor.
  const Vec3f travel = aircraft.stick - aircraft.surfaces;
  if (dot(travel, travel) < 1e-10F) aircraft.surfaces = aircraft.stick;
  const float flap_step = dt_s / figures.flap_travel_s;
  aircraft.flaps = std::clamp(aircraft.flaps + (aircraft.flaps_wanted ? flap_step : -flap_step), 0.0F, 1.0F);

  // In body axes. Sines stand for the angles of attack and slip, and attack counts from that of no lift.
  const Quat to_body = inverse(aircraft.orientation);
  const Vec3f air_mps = rotate(to_body, aircraft.velocity_mps - surroundings.wind_mps);
  const float speed_mps = std::max(length(air_mps), 1.0F);
  const float per_speed = 1 / speed_mps;
  const Vec3f path = air_mps * per_speed;
  const float attack = -path.z;
  const float slip = -path.y;
  const float density = air_ratio(density_series, static_cast<float>(aircraft.position.z));
  const float pressure = pressure_mps2(figures, density, speed_mps);

  // Past the stall the flow separates: lift falls to 60% of its peak, and drag rises to a flat plate's.
  const float attached_lift = figures.lift_slope_per_rad * attack;
  const float separation = std::clamp((std::abs(attached_lift) - figures.stall_lift) * 2, 0.0F, 1.0F);
  const float flap_lift = figures.flap_lift * aircraft.flaps;
  const float lift =
      std::clamp(attached_lift, -figures.stall_lift, figures.stall_lift) * (1 - 0.4F * separation) * handicap.lift +
      flap_lift;
  const float drag = figures.zero_lift_drag + figures.flap_drag * aircraft.flaps + figures.induced_drag * lift * lift +
                     1.3F * separation * attack * attack + handicap.added_drag;
  constexpr float side_force_per_rad = 0.7F;
  // The supercharger makes up for half of the thinner air.
  const float thrust_n = aircraft.throttle * handicap.thrust *
                         std::min(figures.static_thrust_n, figures.thrust_power_w * per_speed) * (1 + density) / 2;
  const Vec3f acceleration =
      (Vec3f{attack, 0, path.x} * lift - path * drag + Vec3f{0, side_force_per_rad * slip, 0}) * pressure +
      Vec3f{thrust_n / figures.mass_kg, 0, 0} + rotate(to_body, Vec3f{0, 0, -gravity_mps2});

  // The stick asks for a load, as stick force does in a real aircraft. When slow, a full pull stalls the wing.
  const Vec3f surfaces = aircraft.surfaces * handicap.control + Vec3f{handicap.added_roll, 0, 0};
  const float load_g = 1 + surfaces.y * (surfaces.y > 0 ? figures.max_g - 1 : 1 - figures.min_g);
  const float elevator_limit = figures.stall_lift * (0.95F + 0.35F * surfaces.y * surfaces.y);
  const float wanted_attack =
      std::clamp(load_g * gravity_mps2 / pressure - flap_lift, -elevator_limit, elevator_limit) /
      figures.lift_slope_per_rad;
  const float authority = std::max(speed_mps * std::sqrt(density) / figures.handling_speed_mps, 0.2F);
  const Vec3f path_rate = cross(path, acceleration) * per_speed;
  const float wanted_roll = surfaces.x * figures.roll_rate_radps * std::min(authority, 1.0F) * (1 - 0.7F * separation);
  Vec3f& rate = aircraft.rate_radps;
  rate.x += (wanted_roll - rate.x) * std::min(1.0F, dt_s * authority / (figures.roll_lag_s + dt_s * authority / 2));
  if (std::abs(rate.x) < 1e-7F) rate.x = 0;
  rate.y = weathercock(rate.y, path_rate.y, attack - wanted_attack, figures.pitch_frequency_radps * authority, dt_s);
  rate.z = weathercock(rate.z, path_rate.z, surfaces.z * figures.max_slip_rad - slip,
                       figures.yaw_frequency_radps * authority, dt_s);

  const Vec3f gained_mps = rotate(aircraft.orientation, acceleration) * dt_s;
  aircraft.position += Vec3d((aircraft.velocity_mps + gained_mps / 2) * dt_s);
  aircraft.velocity_mps += gained_mps;
  if (speed_mps > max_speed_mps * 0.8F)
    aircraft.velocity_mps = aircraft.velocity_mps * (max_speed_mps * 0.8F * per_speed);
  aircraft.orientation = turned(aircraft.orientation, rate, dt_s);
  if (aircraft.position.z <= surroundings.ground_z_m) {
    aircraft.position.z = surroundings.ground_z_m;
    aircraft.velocity_mps = rate = {};
  }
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
