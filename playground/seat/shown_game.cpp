#include "seat/shown_game.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "protocol/frame_message.hpp"
#include "seat/control_mapper.hpp"
#include "seat/default_controls.hpp"

namespace fairshot::playground {
namespace {

Json type_json(const EntityType& type, const Scenery::Look& look) {
  Json hull = Json::array();
  for (const Part& part : type.hull) {
    const std::size_t place = hull.size();
    hull.push_back(
        {{"name", place < look.part_names.size() ? look.part_names[place] : "part " + std::to_string(part.id)},
         {"shape", part.shape},
         {"placing", placing_of(part)},
         {"carrier", 0}});
  }
  return {{"name", type.name},
          {"hull", std::move(hull)},
          {"innards", Json::array()},
          {"markerRadius", look.marker_radius_m},
          {"eye", point_json(look.eye_m)},
          {"canopy", look.canopy ? int{*look.canopy} : -1}};
}

Json controls_json(const ControlScheme& scheme) {
  constexpr std::array looks = {"none", "direction", "stick"}, camera_names = {"eye", "chase", "top"};
  Json cameras = Json::array(), buttons = Json::array();
  for (const auto camera : scheme.cameras) cameras.push_back(camera_names.at(static_cast<std::size_t>(camera)));
  for (const ControlScheme::Button& button : scheme.buttons) {
    buttons.push_back(
        {{"label", button.label}, {"keys", button.keys}, {"pad", button.pad}, {"touch", button.on_touch_screen}});
  }
  return {{"look", looks.at(static_cast<std::size_t>(scheme.look))},
          {"maxPitch", scheme.max_pitch_rad},
          {"cameras", std::move(cameras)},
          {"eyeFollowsLook", scheme.eye_follows_look},
          {"forwardLabel", scheme.forward_label},
          {"sideLabel", scheme.side_label},
          {"lookLabel", scheme.look_label},
          {"buttons", std::move(buttons)}};
}

Json weapon_json(const Playable& game, RoundKindId kind) {
  const RoundKind& round = game.description().rounds[kind];
  RoundSheet sheet{round.name};
  game.describe_round(kind, sheet);
  Json icons = Json::array();
  for (const RoundSheet::Icon& icon : sheet.icons) {
    icons.push_back({{"name", icon.name}, {"grade", icon.grade}, {"figures", icon.figures}});
  }
  return {{"name", round.name},
          {"instant", round.is_instant()},
          {"blastRadius", round.blast_radius_m},
          {"swing", round.swing_half_angle_rad > 0},
          {"icons", std::move(icons)}};
}

/// The items of a JSON list. A large world has so many that a tree of them would hold up every match.
std::string blocks_text(std::span<const Scenery::Block> blocks) {
  const auto rounded = [](auto numbers) {
    constexpr double steps = 1e5;
    for (double& number : numbers) number = std::isfinite(number * steps) ? std::round(number * steps) / steps : 0;
    return numbers;
  };
  std::string text;
  for (const auto& [pose, half_m] : blocks) {
    fmt::format_to(std::back_inserter(text), R"({}{{"pose":[{}],"halfSize":[{}]}})", text.empty() ? "" : ",",
                   fmt::join(rounded(numbers_of(pose)), ","),
                   fmt::join(rounded(std::array<double, 3>{half_m.x, half_m.y, half_m.z}), ","));
  }
  return text;
}

}  // namespace

ShownGame::ShownGame(std::unique_ptr<const Playable> instance)
    : game(std::move(instance)), description(game->description()) {
  scenery.looks.resize(description.types.size());
  game->describe_scenery(scenery);
  scenery.looks.resize(description.types.size());
  for (const EntityType& type : description.types) {
    roles.emplace_back(type);
    turns_.push_back(std::ranges::count(type.fields, Role::orientation, &Field::role) > 0);
  }
}

ControlScheme ShownGame::controls(TypeId type) const {
  ControlScheme scheme;
  game->describe_controls(type, scheme);
  if (scheme.axes.empty() && scheme.buttons.empty() && !scheme.steer) {
    scheme = default_controls(description.input, turns(type));
  }
  check_controls(scheme, description);
  return scheme;
}

Pose ShownGame::eye(const EntityView& entity) const {
  const Scenery::Look& look = scenery.looks[entity.type];
  return look.eye ? look.eye(entity.state) : Pose{Vec3d(look.eye_m)};
}

const Drawn* ShownGame::body_of(ClientId client, std::span<const Drawn> frame) const {
  const Drawn* body = nullptr;
  for (const Drawn& entity : frame) {
    if (entity.owner != client || client == no_client || !roles[entity.type].has_position()) continue;
    if (body == nullptr || entity.type < body->type) body = &entity;
  }
  return body;
}

Json ShownGame::header(const std::string& name) const {
  Json types = Json::array();
  for (const EntityType& type : description.types) types.push_back(type_json(type, scenery.looks[types.size()]));
  return {{"game", name},
          {"policy", ""},
          {"tickHz", Settings().tick_hz},
          {"clients", Json::array()},
          {"types", std::move(types)},
          {"blocks", Json::array()},
          {"fieldHalfSize", scenery.field_half_size_m ? point_json(scenery.field_half_size_m) : Json::array()}};
}

std::string ShownGame::world_message(const std::string& name, const Json& match) const {
  Json weapons = Json::array(), schemes = Json::array();
  while (weapons.size() < description.rounds.size()) {
    weapons.push_back(weapon_json(*game, static_cast<RoundKindId>(weapons.size())));
  }
  while (schemes.size() < description.types.size()) {
    schemes.push_back(controls_json(controls(static_cast<TypeId>(schemes.size()))));
  }
  Json world = {{"type", "world"},
                {"header", header(name)},
                {"vehicles", game->vehicles()},
                {"outcomes", scenery.outcome_names},
                {"weapons", std::move(weapons)},
                {"controls", std::move(schemes)}};
  if (const auto& ground = scenery.ground) {
    world["header"]["ground"] = {
        {"cell", ground->cell_m}, {"columns", ground->columns}, {"heights", ground->heights_m}};
  }
  world.merge_patch(match);
  // The key cannot be inside a string, where its quotes would be escaped.
  constexpr std::string_view blocks_key = R"("blocks":[)";
  std::string text = json_text(world);
  return text.insert(text.find(blocks_key) + blocks_key.size(), blocks_text(scenery.blocks));
}

}  // namespace fairshot::playground
