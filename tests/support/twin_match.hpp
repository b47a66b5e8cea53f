// One match on the shooting range, played through the C++ and the C API in lockstep, over a lossy and delayed link.
#pragma once

#include "support/c_range.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {

class TwinMatch {
 public:
  enum class Work : std::uint8_t { server_tick, client_frame };

  struct Player {
    Client cpp;
    Owned<fairshot_client> c;
    ClientId id = no_client;
    EntityId pawn;
    Path up{.delay_s = 0.06, .jitter_s = 0.01, .loss = 0.1}, down = up;
    PawnInput input;
    std::vector<Packet> arrived;
  };

  /// `prepare` may change either game first.
  explicit TwinMatch(int player_count, const ServerConfig& config = {}, const fairshot_server_def* def = nullptr,
                     const std::function<void(TwinMatch&)>& prepare = {})
      : cpp(prepared(prepare, config)), c(c_game.server(def)) {
    for (int index = 0; index < player_count; ++index) {
      Player& player = players.emplace_back(Player{*Client::create(cpp_game), c_game.client()});
      // Two rows face each other.
      const int file = index / 2;
      const Pawn pawn{.position = {index % 2 * 200.0, file * 12.0, 0}};
      must(fairshot_server_add_client, c.get(), &player.id);
      must(fairshot_world_spawn, fairshot_server_get_world(c.get()), 0, &pawn, sizeof pawn, player.id, nullptr);
      player.pawn = cpp.world().spawn(0, &pawn, cpp.add_client());
    }
  }

  /// `run(work, through_cpp, through_c)` must call each of its two functions once.
  template <typename Run>
  void play_tick(Run run) {
    now_s += 1.0 / 60;
    for (Player& player : players) collect(player.up, player);
    run(
        Work::server_tick, [&] { cpp_server_tick(); }, [&] { c_server_tick(); });
    const auto packets = listed(fairshot_server_get_outgoing, c.get());
    same_packets &= std::ranges::equal(cpp.outgoing(), packets, [](const auto& a, const auto& b) {
      return a.client == b.client && std::ranges::equal(a.bytes, bytes_of(b.bytes));
    });
    for (const OutgoingPacket& packet : cpp.outgoing()) players[packet.client].down.send(packet.bytes, now_s, random_);
    hit_count += cpp.hits().size();

    for (Player& player : players) {
      collect(player.down, player);
      steer(player);
      run(
          Work::client_frame, [&] { cpp_client_frame(player); }, [&] { c_client_frame(player); });
      fairshot_bytes packet{};
      packet.data = fairshot_client_get_outgoing(player.c.get(), &packet.size);
      same_packets &= std::ranges::equal(player.cpp.outgoing(), bytes_of(packet));
      if (packet.size > 0) player.up.send(bytes_of(packet), now_s, random_);
    }
  }

  void play_tick() {
    play_tick([](Work /*work*/, auto through_cpp, auto through_c) { through_cpp(), through_c(); });
  }

  ShootingRange cpp_game;
  CRange c_game;
  Server cpp;
  Owned<fairshot_server> c;
  std::deque<Player> players;
  double now_s = 0;
  bool same_packets = true;
  std::size_t hit_count = 0;
  std::size_t cpp_results = 0, c_results = 0;  ///< Of every kind that a game reads each tick or frame.

 private:
  Server prepared(const std::function<void(TwinMatch&)>& prepare, const ServerConfig& config) {
    cpp_game.wall = c_game.range.wall = Vec3d{300, -1e6, 0};
    if (prepare) prepare(*this);
    return *Server::create(cpp_game, config);
  }

  void collect(Path& path, Player& player) const {
    player.arrived.clear();
    path.deliver(now_s, [&](Packet& packet) { player.arrived.push_back(std::move(packet)); });
  }

  /// Weaves, and holds the trigger on the pawn across from it.
  void steer(Player& player) {
    PawnInput& input = player.input;
    input.push = std::cos(now_s * 3 + player.id) > 0 ? 6 : -6;
    input.turret_radps = 1;
    input.crouch = std::sin(now_s * 2) > 0.5;
    input.trigger = true;
    input.fire = random_.chance(0.05) ? 1 : 0;
    input.weapon = input.fire > 0 ? static_cast<Weapon>(random_.below(3)) : bullet;
    Vec3d line;
    for (const Drawn& drawn : player.cpp.frame()) {
      if (drawn.id == player.pawn) line -= drawn.pose.position;
      if (drawn.owner == (player.id ^ 1)) line += drawn.pose.position;
    }
    if (line != Vec3d{}) input.aim = Vec3f(normalised(line));
  }

  // Not inlined, so that a profile shows the four apart.

  [[gnu::noinline]] void cpp_server_tick() {
    for (const Player& player : players) {
      for (const Packet& packet : player.arrived) cpp.receive(player.id, packet, now_s);
    }
    cpp.update(now_s);
    cpp_results += cpp.outgoing().size() + cpp.hits().size() + cpp.messages().size();
  }

  [[gnu::noinline]] void c_server_tick() {
    fairshot_server* server = c.get();
    for (const Player& player : players) {
      for (const Packet& packet : player.arrived) {
        must(fairshot_server_receive, server, player.id, packet.data(), packet.size(), now_s);
      }
    }
    must(fairshot_server_update, server, now_s, nullptr);
    c_results += listed(fairshot_server_get_outgoing, server).size() + listed(fairshot_server_get_hits, server).size() +
                 listed(fairshot_server_get_messages, server).size();
  }

  [[gnu::noinline]] void cpp_client_frame(Player& player) {
    Client& client = player.cpp;
    for (const Packet& packet : player.arrived) client.receive(packet, now_s);
    client.update(now_s, &player.input);
    cpp_results += client.outgoing().size() + client.frame().size() + client.hits().size() + client.effects().size() +
                   client.messages().size();
  }

  [[gnu::noinline]] void c_client_frame(Player& player) {
    fairshot_client* client = player.c.get();
    for (const Packet& packet : player.arrived)
      must(fairshot_client_receive, client, packet.data(), packet.size(), now_s);
    must(fairshot_client_update, client, now_s, &player.input, sizeof player.input, nullptr);
    std::size_t packet_bytes = 0;
    fairshot_client_get_outgoing(client, &packet_bytes);
    c_results += packet_bytes + listed(fairshot_client_get_frame, client).size() +
                 listed(fairshot_client_get_hits, client).size() + listed(fairshot_client_get_effects, client).size() +
                 listed(fairshot_client_get_messages, client).size();
  }

  Random random_{1};
};

}  // namespace fairshot::testing
