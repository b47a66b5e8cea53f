#include "infantry/recoil.hpp"

#include <algorithm>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

/// x'' = a - b x' from x0 and v0, while a and b hold.
struct KickPhase {
  double x0, v0, a, b;

  double angle(double t) const { return x0 + a * t / b - (v0 / b - a / (b * b)) * std::expm1(-b * t); }
  double speed(double t) const { return a / b + (v0 - a / b) * std::exp(-b * t); }
  /// Of a swing away from the centre.
  double turning_time() const { return std::log1p(-v0 * b / a) / b; }
  /// Of a return that has passed the centre by `past_s`. Its speed only rises or only falls, so Newton's method closes
  /// in from one side.
  double centre_time(double past_s) const {
    double t = std::abs(v0) > std::abs(a / b) ? 0 : past_s;
    for (int pass = 0; pass < 40 && std::abs(angle(t)) > 1e-10; ++pass) t -= angle(t) / speed(t);
    return t;
  }
};

TurnRange read_turn_range(const Table& table, const std::string& unit, double limit) {
  const auto axis = [&](const std::string& key) {
    const Table range = table.table(key);
    const float min = range.number("min", -limit, limit);
    return std::pair(radians(min), radians(range.number("max", min, limit)));
  };
  const auto pitch = axis("pitch_" + unit), yaw = axis("yaw_" + unit);
  return {{pitch.first, yaw.first}, {pitch.second, yaw.second}};
}

}  // namespace

Vec3f direction_of(Turn aim) {
  const float level = std::cos(aim.pitch_rad);
  return {level * std::cos(aim.yaw_rad), level * std::sin(aim.yaw_rad), std::sin(aim.pitch_rad)};
}

Turn aim_along(Vec3f direction) {
  return {std::atan2(direction.z, std::hypot(direction.x, direction.y)), std::atan2(direction.y, direction.x)};
}

Turn TurnRange::draw(Random& random) const {
  return {static_cast<float>(random.uniform(min.pitch_rad, max.pitch_rad)),
          static_cast<float>(random.uniform(min.yaw_rad, max.yaw_rad))};
}

Swing GunKick::after(Swing swing, float time_s, float stop_s) const {
  // Swings shorten as they shrink, and one that outlasts this many is too small to matter.
  constexpr int most_phases = 64;
  double x = swing.angle_rad, v = swing.speed_radps, elapsed_s = 0;
  for (int count = 0; count < most_phases && (x != 0 || v != 0); ++count) {
    const double side = std::copysign(1.0, x != 0 ? x : v);
    const bool away = v * side > 0;
    const KickPhase phase{x, v, -side * centring_radps2, away ? speed_decay_per_s : static_decay_per_s};
    const double left_s = time_s - elapsed_s;
    if (away ? phase.speed(left_s) * side >= 0 : phase.angle(left_s) * side >= 0) {
      return {static_cast<float>(phase.angle(left_s)), static_cast<float>(phase.speed(left_s))};
    }
    const double lasted_s = away ? phase.turning_time() : phase.centre_time(left_s);
    elapsed_s += lasted_s;
    x = away ? phase.angle(lasted_s) : 0;
    v = away || elapsed_s >= stop_s ? 0 : phase.speed(lasted_s);
  }
  return {};
}

Turn ViewKick::after(Turn kick, float time_s) const {
  const float size_rad = length(kick), returned_rad = centre_speed_radps * time_s;
  return size_rad > returned_rad ? kick * (1 - returned_rad / size_rad) : Turn{};
}

RecoilFigures RecoilFigures::read(const Table& weapon, float fire_stops_s) {
  const Table gun = weapon.table("gun_kick"), view = weapon.table("view_kick"), visual = weapon.table("visual_recoil");
  return {.hip_spread_rad = radians(weapon.number("hip_spread_deg", 0, 30)),
          .gun_kick = {read_turn_range(gun, "deg_per_s", 500), radians(gun.number("centring_deg_per_s2", 10, 1e5)),
                       gun.number("speed_decay_per_s", 0.01, 1000), gun.number("static_decay_per_s", 0.01, 1000),
                       gun.whole("reduced_shots", 0, 200), gun.number("reduced_by_percent", 0, 100) / 100},
          .view_kick = {read_turn_range(view, "deg", 20), radians(view.number("centre_speed_deg_per_s", 0.1, 1000))},
          .visual_back_m = visual.number("back_m", 0, 1),
          .visual_return_s = visual.number("return_s", 0.001, 10),
          .fire_stops_s = fire_stops_s};
}

Turn RecoilFigures::gun_kick_at(const Recoil& recoil, float since_shot_s) const {
  const auto axis = [&](int i) {
    return gun_kick.after({recoil.gun_rad[i], recoil.gun_radps[i]}, since_shot_s, fire_stops_s).angle_rad;
  };
  return {axis(0), axis(1)};
}

Turn RecoilFigures::view_kick_at(const Recoil& recoil, float since_shot_s) const {
  return view_kick.after({recoil.view_rad[0], recoil.view_rad[1]}, since_shot_s);
}

float RecoilFigures::visual_recoil_m(float since_shot_s) const {
  return visual_back_m * std::max(0.0F, 1 - since_shot_s / visual_return_s);
}

Turn RecoilFigures::fire(Recoil& recoil, float since_shot_s, bool down_sights, Random random) const {
  if (since_shot_s > fire_stops_s) recoil.burst_shots = 0;
  const float share = recoil.burst_shots < gun_kick.reduced_shots ? 1 - gun_kick.reduced_by : 1;
  if (recoil.burst_shots < 255) ++recoil.burst_shots;

  const Turn added = gun_kick.speed_per_s.draw(random) * share;
  for (int axis = 0; axis < 2; ++axis) {
    const Swing swing = gun_kick.after({recoil.gun_rad[axis], recoil.gun_radps[axis]}, since_shot_s, fire_stops_s);
    recoil.gun_rad[axis] = swing.angle_rad;
    recoil.gun_radps[axis] = swing.speed_radps + (axis == 0 ? added.pitch_rad : added.yaw_rad);
  }
  const Turn view = view_kick_at(recoil, since_shot_s);
  const Turn kicked = view + view_kick.jump.draw(random);
  recoil.view_rad = {kicked.pitch_rad, kicked.yaw_rad};

  const Turn barrel = view + Turn{recoil.gun_rad[0], recoil.gun_rad[1]};
  if (down_sights) return barrel;
  const auto off_rad = hip_spread_rad * static_cast<float>(std::sqrt(random.uniform()));
  const auto round_rad = static_cast<float>(random.uniform(-pi, pi));
  return barrel + Turn{std::sin(round_rad), std::cos(round_rad)} * off_rad;
}

}  // namespace fairshot::sim
