// What a person can do as a trooper, beyond what a soldier can.
#include "skirmish/playable/playable_skirmish.hpp"
#include "skirmish/trooper.hpp"

namespace fairshot::sim {
namespace {

/// With `Extra::mouse`, it sends the turn that brings the trooper's look to the player's.
struct TurnToLook {
  void operator()(const PlayerIntent& intent, const Client& client, const Drawn& self, void* input) {
    if (self.type != skirmish_type::trooper) return;
    // What earlier frames sent is not in the state until the next tick.
    if (std::exchange(tick, client.tick()) != client.tick()) sent_rad = self.as<Trooper>().look_rad;
    static_cast<TrooperInput*>(input)->turn_rad = {intent.pitch_rad - sent_rad[0],
                                                   std::remainder(intent.yaw_rad - sent_rad[1], 2 * pi)};
    sent_rad = {intent.pitch_rad, intent.yaw_rad};
  }

  Tick tick = -1;
  std::array<float, 2> sent_rad{};
};

}  // namespace

void PlayableSkirmish::describe_controls(TypeId type, ControlScheme& scheme) const {
  PlayableInfantry::describe_controls(type, scheme);
  const SkirmishRules& rules = skirmish().rules();
  const auto offer = [&](bool is_in_play, ControlScheme::Button button) {
    if (is_in_play) scheme.buttons.push_back(std::move(button));
  };
  offer(rules.has(Feature::jeep) || rules.has(Feature::doors), {"Use", {"KeyE"}, {"use"}, ControlScheme::south});
  offer(rules.has(Feature::grenade), {"Grenade", {"KeyG"}, {"grenade"}, ControlScheme::right_bumper});
  offer(rules.has(Feature::missile), {"Missile", {"Digit1"}, {"missile"}, ControlScheme::up, false});
  offer(rules.has(Feature::missile), {"Rocket", {"Digit2"}, {"rocket"}, ControlScheme::down, false});
  offer(rules.has(Feature::melee), {"Swing", {"KeyF"}, {"swing"}, ControlScheme::right_stick, false});
  offer(rules.has(Feature::blink), {"Blink", {"KeyQ"}, {"blink"}, ControlScheme::north, false});
  offer(rules.has(Feature::doors), {"Shield", {"KeyX"}, {"shield"}, ControlScheme::left_bumper, false});
  if (!rules.has(Extra::mouse)) return;
  std::erase_if(scheme.axes,
                [](const ControlScheme::Axis& axis) { return axis.field == "yaw" || axis.field == "pitch"; });
  scheme.steer = TurnToLook();
}

void PlayableSkirmish::describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const {
  PlayableInfantry::describe_hud(client, self, hud);
  if (self.type != skirmish_type::trooper) return;
  const auto& trooper = self.as<Trooper>();
  const SkirmishRules& rules = skirmish().rules();
  const SkirmishFigures& figures = rules.figures;
  const auto show = [&](Feature feature, Ability ability, Ordnance ordnance, std::string label, float interval_s) {
    if (!rules.has(feature)) return;
    const float left_s = trooper.ready_in_s[static_cast<std::size_t>(ability)];
    hud.weapons.push_back({.kind = rules.kind_of(ordnance),
                           .label = std::move(label),
                           .selected = false,
                           .ready = left_s > 0 ? 1 - left_s / interval_s : 1});
  };
  show(Feature::grenade, Ability::grenade, Ordnance::grenade, "grenade", figures.grenade.interval_s);
  show(Feature::missile, Ability::missile, Ordnance::missile, "missile", figures.missile.interval_s);
  show(Feature::missile, Ability::rocket, Ordnance::rocket_blast, "rocket", figures.rocket.interval_s);
  if (trooper.seat == Seat::driver) hud.notice = "Driving";
}

}  // namespace fairshot::sim
