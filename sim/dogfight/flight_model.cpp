// How aircraft fly. Extrapolating them is most of a client's work, so four go at once.
#include "ballistics/atmosphere.hpp"
#include "dogfight/aircraft.hpp"
#include "dogfight/four.hpp"

namespace fairshot::sim {
namespace {

/// The acceleration for each unit of an aerodynamic coefficient.
template <typename Number>
Number pressure_mps2(const FlightFigures& figures, Number density_ratio, Number speed_mps) {
  return sea_level_density_kgpm3 / 2 * figures.wing_area_m2 / figures.mass_kg * density_ratio * speed_mps * speed_mps;
}

/// The nose swings like a damped weathercock to a wanted angle from the flight path. Damping is implicit and the
/// frequency is capped, which keeps long steps stable.
Four weathercock(Four rate_radps, Four path_rate_radps, Four error_rad, Four frequency_radps, float dt_s) {
  constexpr float damping_ratio = 0.7F;
  const Four frequency = min(frequency_radps, 14);
  const Four damping = 2 * damping_ratio * frequency * dt_s;
  return (rate_radps + frequency * frequency * dt_s * error_rad + damping * path_rate_radps) / (1 + damping);
}

/// What damage makes of each aircraft's figures.
struct Handicaps {
  void set(int lane, const ShownDamage& damage) {
    const float left = damage.fitness(Aircraft::left_wing), right = damage.fitness(Aircraft::right_wing);
    thrust.lanes[lane] = damage.fitness(Aircraft::engine);
    lift.lanes[lane] = 0.7F + 0.15F * (left + right);
    added_drag.lanes[lane] = 0.01F * (2 - left - right);
    added_roll.lanes[lane] = 0.3F * (left - right);
    control.lanes[lane] = 0.4F + 0.6F * damage.fitness(Aircraft::controls);
  }

  Four thrust = 1, lift = 1, control = 1;
  Four added_drag = 0;
  Four added_roll = 0;  ///< In stick, towards the worse wing.
};

}  // namespace

float stall_load_g(const FlightFigures& figures, float airspeed_mps, float altitude_m) {
  return figures.stall_lift * pressure_mps2(figures, air_ratio(density_series, altitude_m), airspeed_mps) /
         gravity_mps2;
}

[[gnu::flatten]] void fly_aircraft(std::span<const Flier> fliers, const FlightFigures& figures, Vec3f wind_mps,
                                   float dt_s) {
  // Spare lanes repeat the last aircraft.
  std::array<const Aircraft*, max_fliers> lanes{};
  Handicaps handicap;
  for (int i = 0; i < static_cast<int>(max_fliers); ++i) {
    lanes[i] = fliers[std::min<std::size_t>(i, fliers.size() - 1)].aircraft;
    if (lanes[i]->damage.any()) handicap.set(i, lanes[i]->damage);
  }
  const auto numbers = [&](auto member) { return Four::of([&](int i) { return lanes[i]->*member; }); };
  const auto vectors = [&](auto member) {
    return four_vectors([&](int i) -> const auto& { return lanes[i]->*member; });
  };

  const FourVectors stick = vectors(&Aircraft::stick);
  FourVectors moved =
      lerp(vectors(&Aircraft::surfaces), stick, std::min(1.0F, dt_s / (figures.control_lag_s + dt_s / 2)));
  // A surface comes to rest, instead of creeping through numbers so small that they slow the processor.
  const Four::Bits rests = dot(stick - moved, stick - moved) < 1e-10F;
  moved = {choose(rests, stick.x, moved.x), choose(rests, stick.y, moved.y), choose(rests, stick.z, moved.z)};
  const float flap_step = dt_s / figures.flap_travel_s;
  const Four flaps = clamp(
      numbers(&Aircraft::flaps) + Four::of([&](int i) { return lanes[i]->flaps_wanted ? flap_step : -flap_step; }), 0,
      1);

  // In body axes. Sines stand for the angles of attack and slip, and attack counts from that of no lift.
  const FourTurns to_world{vectors(&Aircraft::orientation), Four::of([&](int i) { return lanes[i]->orientation.w; })};
  const FourTurns to_body = to_world.inverse();
  const FourVectors velocity_mps = vectors(&Aircraft::velocity_mps);
  const FourVectors air_mps = to_body.rotate(velocity_mps - FourVectors(wind_mps));
  const Four speed_mps = max(sqrt(dot(air_mps, air_mps)), 1);
  const Four per_speed = 1 / speed_mps;
  const FourVectors path = air_mps * per_speed;
  const Four attack = -path.z;
  const Four slip = -path.y;
  const Four density =
      air_ratio(density_series, Four::of([&](int i) { return static_cast<float>(lanes[i]->position.z); }));
  const Four pressure = pressure_mps2(figures, density, speed_mps);

  // Past the stall the flow separates: lift falls to 60% of its peak, and drag rises to a flat plate's.
  const Four attached_lift = figures.lift_slope_per_rad * attack;
  const Four separation = clamp((abs(attached_lift) - figures.stall_lift) * 2, 0, 1);
  const Four flap_lift = figures.flap_lift * flaps;
  const Four lift =
      clamp(attached_lift, -figures.stall_lift, figures.stall_lift) * (1 - 0.4F * separation) * handicap.lift +
      flap_lift;
  const Four drag = figures.zero_lift_drag + figures.flap_drag * flaps + figures.induced_drag * lift * lift +
                    1.3F * separation * attack * attack + handicap.added_drag;
  constexpr float side_force_per_rad = 0.7F;
  // The supercharger makes up for half of the thinner air.
  const Four thrust_n = numbers(&Aircraft::throttle) * handicap.thrust *
                        min(figures.static_thrust_n, figures.thrust_power_w * per_speed) * (1 + density) / 2;
  const FourVectors acceleration =
      (FourVectors{attack, 0, path.x} * lift - path * drag + FourVectors{0, side_force_per_rad * slip, 0}) * pressure +
      FourVectors{thrust_n / figures.mass_kg, 0, 0} + to_body.rotate({0, 0, -gravity_mps2});

  // The stick asks for a load, as stick force does in a real aircraft. When slow, a full pull stalls the wing.
  const FourVectors surfaces = moved * handicap.control + FourVectors{handicap.added_roll, 0, 0};
  const Four load_g = 1 + surfaces.y * choose(0 < surfaces.y, figures.max_g - 1, 1 - figures.min_g);
  const Four elevator_limit = figures.stall_lift * (0.95F + 0.35F * surfaces.y * surfaces.y);
  const Four wanted_attack =
      clamp(load_g * gravity_mps2 / pressure - flap_lift, -elevator_limit, elevator_limit) / figures.lift_slope_per_rad;
  const Four authority = max(speed_mps * sqrt(density) / figures.handling_speed_mps, 0.2F);
  const FourVectors path_rate = cross(path, acceleration) * per_speed;
  const Four wanted_roll = surfaces.x * figures.roll_rate_radps * min(authority, 1) * (1 - 0.7F * separation);
  FourVectors rate = vectors(&Aircraft::rate_radps);
  rate.x = rate.x + (wanted_roll - rate.x) * min(1, dt_s * authority / (figures.roll_lag_s + dt_s * authority / 2));
  rate.x = choose(abs(rate.x) < 1e-7F, 0, rate.x);
  rate.y = weathercock(rate.y, path_rate.y, attack - wanted_attack, figures.pitch_frequency_radps * authority, dt_s);
  rate.z = weathercock(rate.z, path_rate.z, surfaces.z * figures.max_slip_rad - slip,
                       figures.yaw_frequency_radps * authority, dt_s);

  const FourVectors gained_mps = to_world.rotate(acceleration) * dt_s;
  const FourVectors travel_m = (velocity_mps + gained_mps / 2) * dt_s;
  constexpr float top_speed_mps = max_aircraft_speed_mps * 0.8F;
  const FourVectors new_velocity_mps =
      (velocity_mps + gained_mps) * choose(top_speed_mps < speed_mps, top_speed_mps * per_speed, 1);
  const FourTurns orientation = to_world.turned(rate, dt_s);
  for (std::size_t i = 0; i < fliers.size(); ++i) {
    Aircraft& aircraft = *fliers[i].aircraft;
    aircraft.surfaces = lane_of(moved, i);
    aircraft.flaps = flaps.lanes[i];
    aircraft.rate_radps = lane_of(rate, i);
    aircraft.position += Vec3d(lane_of(travel_m, i));
    aircraft.velocity_mps = lane_of(new_velocity_mps, i);
    aircraft.orientation = orientation.lane(i);
    if (aircraft.position.z <= fliers[i].ground_z_m) {
      aircraft.position.z = fliers[i].ground_z_m;
      aircraft.velocity_mps = aircraft.rate_radps = {};
    }
  }
}

}  // namespace fairshot::sim
