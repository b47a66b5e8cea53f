#include "infantry/soldier.hpp"

#include <algorithm>
#include <tuple>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

template <typename Holder>
std::vector<Field> with_run_and_aim(double aim_precision_rad, std::vector<Field> fields) {
  fields.push_back(field("run_x", &Holder::run_x).range(-1, 1).precision(1.0 / 31).snapped());
  fields.push_back(field("run_y", &Holder::run_y).range(-1, 1).precision(1.0 / 31).snapped());
  fields.push_back(field("pitch", &Holder::pitch_rad).range(-1.5, 1.5).precision(aim_precision_rad));
  fields.push_back(field("yaw", &Holder::yaw_rad).angle().precision(aim_precision_rad));
  fields.push_back(field("sights", &Holder::sights));
  return fields;
}

}  // namespace

Vec3d eye_of(const Soldier& soldier, const SoldierFigures& figures) {
  return soldier.position + Vec3d{0, 0, figures.eye_height_m(soldier.crouch)};
}

Vec3d last_eye_move(const Soldier& soldier, float dt_s) {
  return Vec3d(soldier.velocity_mps * dt_s + Vec3f{0, 0, soldier.eye_rise_m});
}

Record soldier_input_record() {
  return record<SoldierInput>(with_run_and_aim<SoldierInput>(
      1.0 / 16384,
      {field("crouch", &SoldierInput::crouch), field("trigger", &SoldierInput::trigger),
       field("fire", &SoldierInput::fire).as(Role::action), field("reload", &SoldierInput::reload).as(Role::action)}));
}

EntityType soldier_type(const SoldierFigures& figures, const InfantryMap& map) {
  const double limit_m = std::max(map.half_x_m, map.half_y_m), top_mps = figures.run_mps;
  const auto own = [](Field described) { return std::move(described).snapped().only_for(Audience::owner); };
  const std::vector<Field> fields = {
      field("position", &Soldier::position).as(Role::position).range(-limit_m, limit_m).precision(1.0 / 512),
      field("velocity", &Soldier::velocity_mps).as(Role::velocity).range(-top_mps, top_mps).precision(1.0 / 32),
      field("crouch", &Soldier::crouch).range(0, 1).precision(1.0 / 128),
      field("crouching", &Soldier::crouching),
      field("alive", &Soldier::alive).as(Role::alive),
      field("weapon", &Soldier::weapon),
      field("team", &Soldier::team),
      field("hit_points", &Soldier::hit_points).counted().only_for(Audience::owner),
      own(field("rounds_spent", &Soldier::rounds_spent)),
      own(field("reloading", &Soldier::reloading_s)),
      own(field("since_shot", &Soldier::since_shot_s)),
      own(field("eye_rise", &Soldier::eye_rise_m)),
      own(field("gun_kick", &Soldier::gun_rad)),
      own(field("gun_kick_speed", &Soldier::gun_radps)),
      own(field("view_kick", &Soldier::view_rad)),
      own(field("burst_shots", &Soldier::burst_shots)),
  };
  // Every hit shape is round about the vertical, so turning moves none, and the library is not told of it.
  const std::array<Part, 3> hull = figures.hull(0);
  EntityType type =
      entity_type<Soldier>("soldier", with_run_and_aim<Soldier>(1.0 / 128, fields), {hull.begin(), hull.end()});
  type.articulated_radius_m = figures.standing_m + figures.torso_radius_m;
  // These were tuned by sweeping scenarios/games/infantry.toml. docs/guides/interpolation.md gives the reasons.
  type.view_delay_ms = 100;
  type.view_lead_ms = 150;
  type.correction_mps = 1.5F * figures.run_mps;
  type.view_bound_m = 2;
  return type;
}

void hold_controls(Soldier& soldier, const SoldierInput& input) {
  soldier.run_x = input.run_x;
  soldier.run_y = input.run_y;
  soldier.pitch_rad = input.pitch_rad;
  soldier.yaw_rad = input.yaw_rad;
  soldier.crouching = input.crouch;
  soldier.sights = input.sights;
}

void move_crouch(Soldier& soldier, const SoldierFigures& figures, float dt_s) {
  const float eye_was_m = figures.eye_height_m(soldier.crouch);
  soldier.crouch = std::clamp(soldier.crouch + (soldier.crouching ? dt_s : -dt_s) / figures.crouch_s, 0.0F, 1.0F);
  soldier.eye_rise_m = figures.eye_height_m(soldier.crouch) - eye_was_m;
}

void move_soldier(Soldier& soldier, const SoldierFigures& figures, const InfantryMap& map, float dt_s) {
  move_crouch(soldier, figures, dt_s);
  const auto at_most = [](Vec3f vector, float size) {
    return length(vector) > size ? normalised(vector) * size : vector;
  };
  const float speed_mps = figures.run_mps * std::lerp(1.0F, figures.crouched_speed_share, soldier.crouch) *
                          (soldier.sights ? figures.sights_speed_share : 1);
  const Vec3f wanted_mps = at_most({soldier.run_x, soldier.run_y, 0}, 1) * speed_mps;
  soldier.velocity_mps += at_most(wanted_mps - soldier.velocity_mps, figures.acceleration_mps2 * dt_s);

  // In strides shorter than its radius, so that no tick rate lets it through a thin wall.
  const Vec3d from = soldier.position, path(soldier.velocity_mps * dt_s);
  const int strides = 1 + static_cast<int>(length(path) / figures.torso_radius_m);
  bool hindered = false;
  for (int stride = 0; stride < strides; ++stride) {
    const Vec3d unhindered = soldier.position + path / static_cast<double>(strides);
    soldier.position = map.standing_room(unhindered, figures.torso_radius_m);
    hindered |= soldier.position != unhindered;
  }
  if (hindered) soldier.velocity_mps = at_most(Vec3f(soldier.position - from) / dt_s, figures.run_mps);
}

bool work_weapon(const StepItem& item, const Soldier& before, const SoldierFigures& figures,
                 const InfantryWeapon& weapon, Step& step, bool may_reload) {
  auto& soldier = item.as<Soldier>();
  const auto& input = *item.input_as<SoldierInput>();
  if (soldier.reloading_s > 0) {
    soldier.reloading_s -= step.dt_s;
    if (soldier.reloading_s <= 0) soldier.reloading_s = soldier.rounds_spent = 0;
  }

  // Times are in steps from this one's start. The input was made on a frame of the step before, so that is the step in
  // which a hitscan weapon fires: from that frame's eye, with its recoil, at its targets.
  const float opens = weapon.hitscan() ? -1 : 0;
  const Vec3d eye = eye_of(before, figures);
  const Vec3d eye_step = weapon.hitscan() ? last_eye_move(before, step.dt_s) : eye_of(soldier, figures) - eye;
  const bool held = input.trigger && weapon.automatic;
  const float pulled = opens + (input.fire > 0 ? item.press_fraction : 0);
  float last_shot = -soldier.since_shot_s / step.dt_s;
  for (int index = 0; (held || (input.fire > 0 && index == 0)) && soldier.reloading_s == 0; ++index) {
    const float at = std::max(pulled, last_shot + weapon.interval_s / step.dt_s);
    if (at >= opens + 1 || soldier.rounds_spent >= weapon.magazine) break;
    Recoil recoil = soldier.recoil();
    const Turn off = weapon.recoil.fire(recoil, (at - last_shot) * step.dt_s, input.sights, step.random(item, index));
    std::tie(soldier.gun_rad, soldier.gun_radps, soldier.view_rad, soldier.burst_shots) =
        std::tie(recoil.gun_rad, recoil.gun_radps, recoil.view_rad, recoil.burst_shots);
    const Vec3f direction = direction_of(Turn{input.pitch_rad, input.yaw_rad} + off);
    step.fire(item, {soldier.weapon, at, eye + eye_step * double{at},
                     weapon.hitscan() ? direction : direction * weapon.muzzle_speed_mps});
    last_shot = at;
    ++soldier.rounds_spent;
  }
  soldier.since_shot_s = std::min((1 - last_shot) * step.dt_s, Soldier::long_ago_s);

  const bool wants_reload = soldier.rounds_spent >= weapon.magazine || (input.reload > 0 && soldier.rounds_spent > 0);
  if (!wants_reload || !may_reload || soldier.reloading_s != 0) return false;
  soldier.reloading_s = std::max(weapon.reload_s, step.dt_s);
  return true;
}

ShownRecoil shown_recoil(const Soldier& soldier, const InfantryWeapon& weapon, float before_tick_s) {
  const float since_s = std::max(soldier.since_shot_s - before_tick_s, 0.0F);
  return {weapon.recoil.view_kick_at(soldier.recoil(), since_s), weapon.recoil.gun_kick_at(soldier.recoil(), since_s),
          weapon.recoil.visual_recoil_m(since_s)};
}

}  // namespace fairshot::sim
