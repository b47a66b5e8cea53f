// How a person flies a fighter.
#include "dogfight/playable/pilots.hpp"
#include "dogfight/playable/playable_dogfight.hpp"

namespace fairshot::sim {

void describe_pilot_controls(const Sky& sky, ControlScheme& scheme) {
  scheme.look = ControlScheme::Look::direction;
  scheme.cameras = {ControlScheme::Camera::chase, ControlScheme::Camera::eye};
  scheme.forward_label = "Throttle";
  scheme.side_label = "Roll";
  scheme.look_label = "Fly";
  scheme.axes = {{"throttle", ControlScheme::Source::lever}};
  scheme.buttons = {fire_button({"trigger"}),
                    {"Flaps", {"KeyF"}, {"flaps"}, ControlScheme::east, false, ControlScheme::Button::Mode::toggle}};
  add_crew_buttons("", scheme);
  scheme.steer = [&sky](const PlayerIntent& intent, const Client& /*client*/, const Drawn& self, void* input) {
    Vec3f& stick = static_cast<PilotInput*>(input)->stick = stick_toward(sky, self, intent.look());
    stick.x = std::lerp(stick.x, std::copysign(1.0F, -intent.left), std::abs(intent.left));
  };
}

void describe_pilot_hud(const Sky& sky, const Drawn& self, HudReadout& hud) {
  constexpr std::array<std::string_view, 4> systems = {"Engine", "Left wing", "Right wing", "Controls"};
  constexpr float sight_range_m = 400;
  const auto& aircraft = self.as<Aircraft>();
  const Airframe& airframe = sky.airframe(self.type);
  const auto altitude_m = static_cast<float>(self.pose.position.z);
  describe_vehicle_hud(aircraft, systems, hud);
  hud.gauges.push_back({"Altitude", std::round(altitude_m), 0, "m"});
  hud.gauges.push_back({"Throttle", std::round(100 * aircraft.throttle), 100, "%"});
  const float airspeed_mps = length(aircraft.velocity_mps - sky.battle.surroundings().wind_mps);
  if (hud.notice.empty() && aircraft.alive && stall_load_g(airframe.flight, airspeed_mps, altitude_m) < 1) {
    hud.notice = "Stall";
  }
  // The fighters' kinds of round are the last, in the order of their types.
  const Description& description = sky.battle.description();
  const auto kind = static_cast<RoundKindId>(description.rounds.size() - (description.types.size() - self.type));
  hud.weapons = {{kind, airframe.gun->name}};
  hud.sight = self.pose.to_world({sight_range_m, 0, 0});
}

void PlayableDogfight::describe_controls(TypeId /*type*/, ControlScheme& scheme) const {
  describe_pilot_controls(game().sky(), scheme);
}

void PlayableDogfight::describe_hud(const Client& /*client*/, const Drawn& self, HudReadout& hud) const {
  describe_pilot_hud(game().sky(), self, hud);
}

}  // namespace fairshot::sim
