// The lobby, with bots that run, rename themselves and fill their bags, and a scoreboard that lists them.
#pragma once

#include "fairshot/playable_of.hpp"
#include "support/lobby.hpp"

namespace fairshot::testing {

class PlayableLobby final : public PlayableOf<Lobby> {
 public:
  explicit PlayableLobby(float ping_ms) : PlayableOf(std::make_unique<Lobby>()), ping_ms_(ping_ms) {}

  std::vector<std::string> vehicles() const override { return {"guest"}; }
  std::vector<std::string> bots() const override { return {"ace"}; }
  std::unique_ptr<Bot> make_bot(std::size_t, Options&, Random) const override { return std::make_unique<Runner>(); }
  void seat(World& world, const Player& player) override {
    const Rules rules{2};
    const Board board;
    const Bag bag;
    if (!board_) board_ = world.spawn(board_type, &board), rules_ = world.spawn(rules_type, &rules);
    world.spawn(bag_type, &bag, player.client);
    const Guest guest{.rules = rules_};
    const BoardRow row{.guest = world.spawn(guest_type, &guest, player.client), .name = "new", .ping_ms = ping_ms_};
    world.edit_as<Board>(board_)->rows.push_back(row);
  }

 private:
  class Runner final : public Bot {
    void play(const Client& client, double /*now_s*/, void* input) override {
      *static_cast<LobbyInput*>(input) = {std::to_string(client.tick() / 20), true, client.tick() % 30 == 0};
    }
  };

  float ping_ms_;
  EntityId board_, rules_;
};

inline GameMaker lobby_game(float ping_ms = 20) {
  return {"lobby", [=](const MatchSetup&, Options&) { return std::make_unique<PlayableLobby>(ping_ms); }};
}

}  // namespace fairshot::testing
