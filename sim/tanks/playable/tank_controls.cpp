// How a person commands a tank.
#include "dogfight/playable/playable_dogfight.hpp"
#include "tanks/playable/playable_tanks.hpp"

namespace fairshot::sim {

void PlayableTanks::describe_controls(TypeId type, ControlScheme& scheme) const {
  if (!game().is_tank(type)) return describe_pilot_controls(game().sky(), scheme);
  using Source = ControlScheme::Source;
  scheme.look = ControlScheme::Look::direction;
  scheme.max_pitch_rad = 0.6F;
  scheme.cameras = {ControlScheme::Camera::chase, ControlScheme::Camera::eye};
  scheme.forward_label = "Drive";
  scheme.side_label = "Steer";
  scheme.look_label = "Aim";
  scheme.axes = {{"drive", Source::forward}, {"steer", Source::left}, {"aim", Source::look}};
  scheme.buttons = {{"Fire", {"Mouse0"}, {"fire"}, ControlScheme::right_trigger},
                    {"Machine gun", {"Mouse2", "Space"}, {"coaxial"}, ControlScheme::right_bumper}};
  const std::vector<const Round*>& loads = game().tank_types()[type].loads;
  for (std::size_t load = 0; load < loads.size(); ++load) {
    scheme.buttons.push_back({"Load " + loads[load]->name,
                              {"Digit" + std::to_string(load + 1)},
                              {"load"},
                              static_cast<ControlScheme::Pad>(ControlScheme::up + load),
                              false,
                              ControlScheme::Button::Mode::select,
                              static_cast<double>(load)});
  }
  add_crew_buttons("tank ", scheme);
}

void PlayableTanks::describe_hud(const Client& /*client*/, const Drawn& self, HudReadout& hud) const {
  if (!game().is_tank(self.type)) return describe_pilot_hud(game().sky(), self, hud);
  constexpr std::array<std::string_view, 6> systems = {"Engine",       "Left track", "Right track",
                                                       "Turret drive", "Gun",        "Loader"};
  constexpr float sight_range_m = 500;
  const auto& tank = self.as<Tank>();
  const TankType& type = game().tank_types()[self.type];
  describe_vehicle_hud(tank, systems, hud);

  // Each type adds its machine gun's kind of round, and then its loads.
  std::size_t coaxial = 0;
  for (const TankType& earlier : std::span(game().tank_types()).first(self.type)) coaxial += 1 + earlier.loads.size();
  const float ready = std::max(0.0F, 1 - tank.reload_s * type.main.gun->rounds_per_minute / 60);
  for (std::size_t load = 0; load < type.loads.size(); ++load) {
    const bool is_loaded = load == tank.loaded;
    hud.weapons.push_back({.kind = static_cast<RoundKindId>(coaxial + 1 + load),
                           .label = type.loads[load]->name,
                           .selected = is_loaded,
                           .ready = is_loaded ? ready : 1});
  }
  hud.weapons.push_back({static_cast<RoundKindId>(coaxial), type.coaxial.gun->name, false});
  hud.sight = sight_point(game(), barrel_pose(tank, *type.layout, type.main.muzzle_m), sight_range_m);
}

}  // namespace fairshot::sim
