#include "arcade/entities.hpp"

#include <algorithm>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

template <typename State>
Field arcade_position(const ArcadeFigures& figures) {
  const double limit_m = std::max({figures.half_size_m.x, figures.half_size_m.y, figures.half_size_m.z});
  return field("position", &State::position).as(Role::position).range(-limit_m, limit_m).precision(1.0 / 16);
}

template <typename Holder>
std::vector<Field> with_craft_controls(const ArcadeFigures& figures, std::vector<Field> fields) {
  fields.push_back(field("thrust", &Holder::thrust).range(figures.flat() ? -1 : 0, 1).precision(1.0 / 31).snapped());
  const auto add_axis = [&](Field axis) {
    fields.push_back(std::move(axis).range(-1, 1).precision(1.0 / 127).snapped());
  };
  if (figures.flat()) {
    add_axis(field("course", &Holder::course));
  } else {
    add_axis(field("yaw", &Holder::yaw));
    add_axis(field("pitch", &Holder::pitch));
  }
  fields.push_back(field("name", &Holder::name));
  return fields;
}

EntityType describe_craft(const ArcadeFigures& figures) {
  const double top_mps = figures.top_speed_mps;
  // A tank's hit shape is a circle, which turning does not move, so the library is not told that it turns.
  const Role turning = figures.flat() ? Role::none : Role::orientation;
  const std::vector<Field> fields = {
      arcade_position<Craft>(figures),
      field("orientation", &Craft::orientation).as(turning).precision(1.0 / 2048),
      field("velocity", &Craft::velocity_mps).as(Role::velocity).range(-top_mps, top_mps).precision(0.5),
      field("reload_ticks", &Craft::reload_ticks).only_for(Audience::owner),
      field("team", &Craft::team),
      field("alive", &Craft::alive).as(Role::alive),
      field("bot_fires", &Craft::bot_fires).only_for(Audience::server),
      field("speed_percent", &Craft::speed_percent).range(1, 100),
      field("model", &Craft::model),
      field("lives", &Craft::lives).counted(),
  };
  EntityType type = entity_type<Craft>(figures.flat() ? "tank" : "ship", with_craft_controls<Craft>(figures, fields),
                                       {Part::sphere(0, {}, figures.radius_m)});
  // Past this, a craft as drawn would not even touch its true self.
  type.view_bound_m = 2 * figures.radius_m;
  // A craft is predicted well over any usual link, so the delay serves mainly to even a duel between near and far.
  type.view_delay_ms = 60;
  type.view_lead_ms = figures.flat() ? 250 : 1000;
  return type;
}

}  // namespace

PlayerName player_name(std::string_view text) {
  PlayerName name{};
  std::size_t size = std::min(text.size(), name.size());
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  std::copy_n(text.begin(), size, name.begin());
  return name;
}

Description describe_arcade(const ArcadeFigures& figures) {
  Description game{.name = figures.name};
  game.input =
      record<CraftInput>(with_craft_controls<CraftInput>(figures, {field("fire", &CraftInput::fire).as(Role::action)}));
  game.types = {
      describe_craft(figures),
      entity_type<Room>("room", {arcade_position<Room>(figures), field("phase", &Room::phase).range(0, 2),
                                 field("winner", &Room::winner), field("players", &Room::players),
                                 field("bots", &Room::bots), field("bot_speed_percent", &Room::bot_speed_percent)}),
      entity_type<Prop>("extra life", {arcade_position<Prop>(figures)}),
  };
  for (const AsteroidFigures::Size& size : figures.asteroids.sizes) {
    game.types.push_back(
        entity_type<Prop>("asteroid " + std::to_string(game.types.size() - first_asteroid_type + 1),
                          {arcade_position<Prop>(figures), field("hits_left", &Prop::hits_left).counted()},
                          {Part::sphere(0, {}, size.radius_m)}));
  }
  for (std::size_t type = room_type; type < game.types.size(); ++type) game.types[type].priority = 0.25F;
  game.rounds = {{.name = "shot", .lifetime_s = figures.shot_life_s, .announced = true}};
  return game;
}

void hold_controls(Craft& craft, const CraftInput& input) {
  craft.thrust = input.thrust;
  craft.yaw = input.yaw;
  craft.pitch = input.pitch;
  craft.course = input.course;
  craft.name = input.name;
}

void move_craft(Craft& craft, const ArcadeFigures& figures, float dt_s) {
  const float share = static_cast<float>(craft.speed_percent) / 100;
  const bool has_inertia = figures.settling_per_s > 0;
  float speed_mps = craft.thrust * figures.full_thrust_mps * share;
  if (has_inertia) {
    const float last_mps = dot(craft.velocity_mps, rotate(craft.orientation, forward_axis));
    speed_mps += (last_mps - speed_mps) * std::exp(-figures.settling_per_s * dt_s);
    if (std::abs(speed_mps) < 1e-6F) speed_mps = 0;
  }
  speed_mps = std::clamp(speed_mps, -figures.top_speed_mps * share, figures.top_speed_mps * share);

  const float full_turn_rad = figures.turn_radps * dt_s;
  Vec3f turn{0, -craft.pitch, craft.yaw};
  if (figures.flat()) {
    const Vec3f wanted = rotate(inverse(craft.orientation), craft.course);
    const bool steered = wanted.x != 0 || wanted.y != 0;
    turn = {0, 0, steered ? std::clamp(std::atan2(wanted.y, wanted.x) / full_turn_rad, -1.0F, 1.0F) : 0};
  }
  if (const float size = length(turn); size > 1e-6F) {
    craft.orientation = normalised(craft.orientation * Quat::about(turn / size, size * full_turn_rad));
  }
  craft.velocity_mps = rotate(craft.orientation, forward_axis) * speed_mps;
  const Vec3d from = craft.position;
  const Vec3d unhindered = from + Vec3d(craft.velocity_mps * dt_s);
  craft.position = figures.inside(unhindered);
  if (!has_inertia && craft.position != unhindered) craft.velocity_mps = Vec3f(craft.position - from) / dt_s;
}

}  // namespace fairshot::sim
