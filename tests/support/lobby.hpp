// A game of text, lists and state with no position: players with names, a bag for each, a scoreboard and the rules.
#pragma once

#include "fairshot/game.hpp"

namespace fairshot::testing {

enum LobbyType : TypeId { guest_type, bag_type, board_type, rules_type };

struct Guest {
  Vec3d position;
  Text<32> name;
  std::int32_t neighbours = 0;
  EntityId rules;
};
struct Bag {
  List<std::uint16_t, 24> items;
};
struct BoardRow {
  EntityId guest;
  Text<32> name;
  std::int16_t kills = 0, deaths = 0;
  float ping_ms = 0;
  bool is_ready = false;

  bool operator==(const BoardRow&) const = default;
};
struct Board {
  List<BoardRow, 16> rows;
};
struct Rules {
  float speed_mps = 0;
};
struct LobbyInput {
  Text<32> name;
  bool run = false;
  std::uint8_t pick_up = 0;
};

class Lobby : public Game {
 public:
  Lobby() {
    described.input = record<LobbyInput>({field("name", &LobbyInput::name), field("run", &LobbyInput::run),
                                          field("pick_up", &LobbyInput::pick_up).as(Role::action)});
    described.types = {
        entity_type<Guest>("guest",
                           {field("position", &Guest::position).as(Role::position), field("name", &Guest::name),
                            field("neighbours", &Guest::neighbours), field("rules", &Guest::rules)}),
        entity_type<Bag>("bag", {field("items", &Bag::items).range(0, 999).only_for(Audience::owner)}),
        entity_type<Board>("board", {field("rows", &Board::rows,
                                           {field("guest", &BoardRow::guest), field("name", &BoardRow::name),
                                            field("kills", &BoardRow::kills), field("deaths", &BoardRow::deaths),
                                            field("ping", &BoardRow::ping_ms).range(0, 1000).precision(1),
                                            field("ready", &BoardRow::is_ready)})}),
        entity_type<Rules>("rules", {field("speed", &Rules::speed_mps).snapped()})};
    described.types[guest_type].interaction = Interaction::neighbour;
  }
  const Description& description() const override { return described; }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      const auto* input = item.input_as<LobbyInput>();
      if (input == nullptr) continue;
      if (type == bag_type && input->pick_up > 0) item.as<Bag>().items.push_back(step.tick % 1000);
      if (type != guest_type) continue;
      auto& guest = item.as<Guest>();
      if (!input->name.empty()) guest.name = input->name;
      guest.neighbours = static_cast<std::int32_t>(step.neighbours(item, 1000).size());
      if (const std::optional<EntityView> rules = step.find(item, guest.rules); rules && input->run)
        guest.position.x += rules->as<Rules>().speed_mps * step.dt_s;
    }
  }

  Description described;
};

}  // namespace fairshot::testing
