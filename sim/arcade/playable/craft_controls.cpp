// How a person plays an arcade game.
#include "arcade/playable/playable_arcade.hpp"

namespace fairshot::sim {
namespace {

/// A tank can turn 600 degrees a second, at which nobody could aim it with a key.
constexpr float key_turn_radps = 3;

/// Keys turn the course, and a stick under the camera from above sets it.
struct TankSteering {
  void operator()(const PlayerIntent& intent, const Client& /*client*/, const Drawn& self, void* controls) {
    auto& input = *static_cast<CraftInput*>(controls);
    input.name = player_name(intent.name);
    input.course = {};
    if (intent.course) {
      input.course = normalised(*intent.course);
      input.thrust = length(*intent.course);
    }
    if (intent.course || intent.left == 0 || self.teleported) return heading.reset();
    heading =
        turned(heading.value_or(self.as<Craft>().orientation), up_axis * (intent.left * key_turn_radps), intent.dt_s);
    input.course = rotate(*heading, forward_axis);
  }

  std::optional<Quat> heading;
};

}  // namespace

void PlayableArcade::describe_controls(TypeId /*type*/, ControlScheme& scheme) const {
  using enum ControlScheme::Camera;
  using Source = ControlScheme::Source;
  scheme.side_label = "Turn";
  scheme.axes = {{"thrust", Source::forward}};
  scheme.buttons = {fire_button({"fire"})};
  if (game().figures().flat()) {
    scheme.cameras = {top, chase};
    scheme.forward_label = "Drive";
    scheme.steer = TankSteering();
    return;
  }
  scheme.look = ControlScheme::Look::stick;
  scheme.cameras = {chase, eye};
  scheme.forward_label = "Thrust";
  scheme.look_label = "Pitch";
  scheme.axes.insert(scheme.axes.end(), {{"yaw", Source::left}, {"pitch", Source::pitch}});
  scheme.steer = [](const PlayerIntent& intent, const Client& /*client*/, const Drawn& /*self*/, void* input) {
    static_cast<CraftInput*>(input)->name = player_name(intent.name);
  };
}

void PlayableArcade::describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const {
  if (self.type != craft_type) return;
  const auto& craft = self.as<Craft>();
  const ArcadeFigures& figures = game().figures();
  const float reload_s = static_cast<float>(craft.reload_ticks) / static_cast<float>(client.settings().tick_hz);
  hud.gauges = {{"Lives", static_cast<double>(craft.lives)}};
  hud.weapons = {{.label = "Gun", .ready = std::max(0.0F, 1 - reload_s / figures.reload_s)}};
  hud.sight = sight_point(game(), {craft.position, craft.orientation}, figures.shot_speed_mps / 2);
  if (craft.lives == 0) hud.notice = "Out of lives";
}

void PlayableArcade::describe_entity(const EntityView& entity, EntityBadge& badge) const {
  if (entity.type != craft_type) return;
  const auto& craft = entity.as<Craft>();
  if (badge.name.empty()) badge.name.assign(craft.name.begin(), std::ranges::find(craft.name, 0));
  badge.model = craft.model;
  badge.team = craft.team;
}

void PlayableArcade::describe_room_bots(RoomBotOptions& options) const {
  const RoomSettings& room = game().requested_settings();
  options = {"room_bots", room.bots, max_room_bots, "room_bot_speed_percent", room.bot_speed_percent};
}

std::optional<EntityId> PlayableArcade::winner(const World& world) const {
  for (const EntityView& room : world.entities_of(room_type)) {
    if (room.as<Room>().phase != Room::Phase::playing) return room.as<Room>().winner;
  }
  return std::nullopt;
}

}  // namespace fairshot::sim
