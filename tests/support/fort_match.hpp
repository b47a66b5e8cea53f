// The fort in C and in C++, played in lockstep.
#pragma once

#include "support/fort.hpp"
#include "support/twin_match.hpp"

namespace fairshot::testing {

struct CFort {
  const fairshot_game* game() {
    fairshot_game* created = nullptr;
    if (!handle && create_c_fort(playback_s, &created, &error) != FAIRSHOT_OK) throw std::runtime_error(error.message);
    if (!handle) handle.reset(created);
    return handle.get();
  }

  double playback_s = 0;
  fairshot_error error{};
  Owned<fairshot_game> handle{nullptr, fairshot_game_destroy};
};

struct TwinForts {
  using Input = Fort::Input;

  static void keep_playbacks(TwinForts& games) { games.cpp_game = Fort(games.c_game.playback_s = 2); }

  /// Two rows face each other, in towns of ten that are 500 m apart.
  static Fort::Runner pawn(int index) {
    const int town = index / 10, file = index % 10 / 2;
    return {.position = {index % 2 * 8.0, town * 500.0 + file * 12.0, 0}};
  }

  /// When busy, a player weaves, makes every move at the runner across from it, and sends an order every two seconds.
  void steer(TwinPlayer<Input>& player, double now_s, Random& random) const {
    Input& input = player.input;
    if (!is_busy) return;
    input.run = std::cos(now_s * 3 + player.id) > 0 ? 1 : -1;
    input.turn_rad = 1.0F / 64;
    input.blocks = std::sin(now_s * 2 + player.id) > 0.5;
    input.presses = random.chance(0.2) ? 1 : 0;
    input.move = static_cast<std::uint8_t>(random.below(FORT_RIDE + 1));
    Vec3d line;
    EntityId lift;
    for (const Drawn& drawn : player.cpp.frame()) {
      if (drawn.type == FORT_LIFT) lift = drawn.id;
      if (drawn.id == player.pawn) line -= drawn.pose.position;
      if (drawn.type == FORT_RUNNER && drawn.owner == (player.id ^ 1))
        line += drawn.pose.position, input.target = drawn.id;
    }
    input.aim = Vec3f(normalised(line));
    if (input.move == FORT_RIDE) input.target = player.id % 10 == 0 && input.blocks ? lift : EntityId{};
    if (!random.chance(1.0 / 120)) return;
    const Fort::Order order{"busy"};
    player.cpp.send(FORT_ORDERS, message_of(order));
    must(fairshot_client_send, player.c.get(), FORT_ORDERS, &order, sizeof order);
  }

  Fort cpp_game{0};
  CFort c_game;
  bool is_busy = false;
};

struct FortMatch : BasicTwinMatch<TwinForts> {
  using BasicTwinMatch::BasicTwinMatch;

  /// Gives each town a lift, a ball and a door, scatters items over 8 km, and makes the players busy.
  void furnish(int item_count) {
    is_busy = true;
    spawn(FORT_BOARD, Fort::Board{});
    for (std::size_t first = 0; first < players.size(); first += 10) {
      const Vec3d town = pawn(static_cast<int>(first)).position;
      spawn(FORT_LIFT, Fort::Prop{town, {0, 0, 0.01F}});
      spawn(FORT_BALL, Fort::Prop{town + Vec3d{0, 14, 0}});
      spawn(FORT_DOOR, Fort::Prop{town + Vec3d{4, 24, 0}});
    }
    Random random({Random::key("items")});
    for (int item = 0; item < item_count; ++item) {
      const Vec3d place{8000 * (random.uniform() - 0.5), 8000 * random.uniform() - 1000, 0};
      spawn(FORT_ITEM, Fort::Prop{.position = place, .is_hidden = item % 4 == 0});
    }
  }
};

}  // namespace fairshot::testing
