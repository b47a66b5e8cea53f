#include "infantry/playable/marksman.hpp"

#include "bots/lead.hpp"

namespace fairshot::sim {

Marksman::Marksman(const Infantry& game, const Skill& skill, Random random)
    : game_(game),
      reaction_s_(skill.reaction_s),
      tracker_(skill.reaction_s, Tracker::Path::straight),
      aim_error_(skill.aim_error_rad, Random({random.next()})),
      random_(random) {}

Vec3d Marksman::eye_of(const Soldier& soldier) const { return sim::eye_of(soldier, game_.figures()); }

std::optional<float> Marksman::exposed_height_m(Vec3d eye, const Soldier& other) const {
  const float head_m = game_.figures().eye_height_m(other.crouch);
  for (const float height_m : {0.78F * head_m, head_m}) {
    if (game_.has_line_of_fire(eye, other.position + Vec3d{0, 0, height_m})) return height_m;
  }
  return std::nullopt;
}

Turn Marksman::kick_of(const Soldier& self, const InfantryWeapon& weapon) {
  if (self.since_shot_s >= steady_from_s_) return {};
  const ShownRecoil shown = shown_recoil(self, weapon, 0);
  const bool is_steady = self.since_shot_s > weapon.recoil.fire_stops_s && length(shown.view) + length(shown.gun) == 0;
  steady_from_s_ = is_steady ? self.since_shot_s : HUGE_VALF;
  return shown.view + shown.gun;
}

void Marksman::act(const Sight& sight, const Drawn* target, SoldierInput& input) {
  constexpr float pulled_share = 0.8F, pull_lag_s = 0.1F;
  const auto& self = sight.self.as<Soldier>();
  const InfantryWeapon& weapon = game_.weapons()[self.weapon];
  pull_ = pull_ + (kick_of(self, weapon) * pulled_share - pull_) * (sight.dt_s / (pull_lag_s + sight.dt_s));
  if (target == nullptr || !self.alive) return work_trigger(sight, in_view_ = noticed_ = false, input);

  if (std::exchange(target_, target->id) != target->id || target->teleported) in_view_ = noticed_ = false;
  const auto& enemy = target->as<Soldier>();
  const Vec3d eye = eye_of(self);
  const std::optional<float> exposed_m = exposed_height_m(eye, enemy);
  if (std::exchange(in_view_, exposed_m.has_value()) != in_view_) view_changed_s_ = sight.now_s;
  if (sight.now_s - view_changed_s_ >= reaction_s_) noticed_ = in_view_;
  if (exposed_m)
    aim_height_m_ += (*exposed_m - aim_height_m_) * sight.dt_s / static_cast<float>(reaction_s_ + 1e-3 + sight.dt_s);

  Motion motion = tracker_.watch(*target, enemy.velocity_mps, sight.now_s).value_or(Motion{enemy.position});
  motion.position.z = std::max(motion.position.z, 0.0) + aim_height_m_;
  const Vec3f line = weapon.hitscan()
                         ? normalised(Vec3f(motion.position - eye))
                         : ballistic_lead({eye}, weapon.muzzle_speed_mps, weapon.drag, {}, motion).direction;
  Turn turn = aim_along(aim_error_.applied_to(line, sight.now_s)) - pull_ - Turn{input.pitch_rad, input.yaw_rad};
  turn.yaw_rad = std::remainder(turn.yaw_rad, 2 * pi);
  const float reach_rad = fastest_turn_radps * sight.dt_s;
  const bool arrives = length(turn) <= reach_rad;
  if (!arrives) turn = turn * (reach_rad / length(turn));
  input.pitch_rad += turn.pitch_rad;
  input.yaw_rad = std::remainder(input.yaw_rad + turn.yaw_rad, 2 * pi);
  work_trigger(sight, arrives && noticed_ && length(enemy.position - eye) < weapon.reach_m(), input);
}

void Marksman::work_trigger(const Sight& sight, bool on_target, SoldierInput& input) {
  const auto& self = sight.self.as<Soldier>();
  const InfantryWeapon& weapon = game_.weapons()[self.weapon];
  const bool ready = self.reloading_s == 0 && self.since_shot_s >= weapon.interval_s + sight.dt_s;
  if (on_target && ready && sight.now_s >= next_burst_s_) {
    input.fire = 1;
    burst_ends_s_ = sight.now_s + (weapon.automatic ? random_.uniform(0.25, 0.8) : 0.05);
    next_burst_s_ = burst_ends_s_ + random_.uniform(0.1, 0.25);
  }
  input.trigger = on_target && sight.now_s < burst_ends_s_;
  input.reload = !noticed_ && !in_view_ && self.reloading_s == 0 && 3 * self.rounds_spent > 2 * weapon.magazine ? 1 : 0;
}

}  // namespace fairshot::sim
