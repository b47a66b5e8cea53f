// How a person plays a soldier.
#include "infantry/playable/playable_infantry.hpp"

namespace fairshot::sim {

void PlayableInfantry::describe_controls(TypeId /*type*/, ControlScheme& scheme) const {
  using Source = ControlScheme::Source;
  scheme.look = ControlScheme::Look::direction;
  scheme.cameras = {ControlScheme::Camera::eye, ControlScheme::Camera::chase};
  scheme.eye_follows_look = true;
  scheme.forward_label = "Run";
  scheme.side_label = "Strafe";
  scheme.look_label = "Aim";
  scheme.axes = {{"run_x", Source::run_x}, {"run_y", Source::run_y}, {"yaw", Source::yaw}, {"pitch", Source::pitch}};
  scheme.buttons = {fire_button({"fire", "trigger"}),
                    {"Sights", {"Mouse2", "ShiftLeft"}, {"sights"}, ControlScheme::left_trigger},
                    {"Reload", {"KeyR"}, {"reload"}, ControlScheme::west},
                    {"Crouch", {"KeyC"}, {"crouch"}, ControlScheme::east}};
}

void PlayableInfantry::describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const {
  if (self.type != Infantry::soldier_type_id) return;
  constexpr float sights_zoom = 1.6F;
  const auto& soldier = self.as<Soldier>();
  const InfantryWeapon& weapon = game().weapons()[soldier.weapon];
  hud.gauges = {{"Health", std::max<double>(soldier.hit_points, 0), static_cast<double>(game().figures().hit_points)}};
  hud.weapons = {{.kind = soldier.weapon,
                  .label = weapon.name,
                  .rounds = weapon.magazine - soldier.rounds_spent,
                  .capacity = weapon.magazine,
                  .ready = soldier.reloading_s > 0 ? std::max(0.0F, 1 - soldier.reloading_s / weapon.reload_s) : 1}};
  const float before_tick_s = (1 - client.fraction()) / static_cast<float>(client.settings().tick_hz);
  const ShownRecoil recoil = shown_recoil(soldier, weapon, before_tick_s);
  hud.view_kick = {recoil.view.yaw_rad, recoil.view.pitch_rad};
  hud.gun_kick = {recoil.gun.yaw_rad, recoil.gun.pitch_rad};
  hud.weapon_back_m = recoil.weapon_back_m;
  hud.spread_rad = soldier.sights ? 0 : weapon.recoil.hip_spread_rad;
  hud.zoom = soldier.sights ? sights_zoom : 1;
}

void PlayableInfantry::describe_entity(const EntityView& entity, EntityBadge& badge) const {
  if (entity.type != Infantry::soldier_type_id) return;
  badge.model = 1 + entity.as<Soldier>().weapon;
  badge.team = entity.as<Soldier>().team;
}

}  // namespace fairshot::sim
