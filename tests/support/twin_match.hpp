// One match, played through the C++ and the C API in lockstep, over a lossy and delayed link.
#pragma once

#include "support/c_range.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {

enum class TwinWork : std::uint8_t { server_tick, client_frame };

template <typename Input>
struct TwinPlayer {
  Client cpp;
  Owned<fairshot_client> c;
  ClientId id = no_client;
  EntityId pawn;
  Path up{.delay_s = 0.06, .jitter_s = 0.01, .loss = 0.1}, down = up;
  Input input{};
  std::vector<Packet> arrived;
};

/// `Games` holds one game twice, as `cpp_game` and `c_game`. It places each player's pawn, and steers it.
template <typename Games>
class BasicTwinMatch : public Games {
 public:
  using Player = TwinPlayer<typename Games::Input>;

  /// `prepare` may change either game first.
  explicit BasicTwinMatch(int player_count, const ServerConfig& config = {}, const fairshot_server_def* def = nullptr,
                          const std::function<void(Games&)>& prepare = {})
      : cpp(prepared(prepare, config)),
        c(made(fairshot_server_create, fairshot_server_destroy, this->c_game.game(), def)) {
    for (int index = 0; index < player_count; ++index) {
      Player& player = join();
      player.pawn = spawn(0, Games::pawn(index), player.id);
    }
  }

  /// Adds a client with no entity.
  Player& join() {
    auto c_client = made(fairshot_client_create, fairshot_client_destroy, this->c_game.game(), nullptr);
    Player& player = players.emplace_back(Player{*Client::create(this->cpp_game), std::move(c_client)});
    must(fairshot_server_add_client, c.get(), &player.id);
    cpp.add_client();
    return player;
  }

  template <typename State>
  EntityId spawn(TypeId type, const State& state, ClientId owner = no_client) {
    must(fairshot_world_spawn, fairshot_server_get_world(c.get()), type, &state, sizeof state, owner, nullptr);
    return cpp.world().spawn(type, &state, owner);
  }

  /// `run(work, through_cpp, through_c)` must call each of its two functions once.
  template <typename Run>
  void play_tick(Run run) {
    now_s += 1.0 / 60;
    for (Player& player : players) collect(player.up, player);
    run(
        TwinWork::server_tick, [&] { cpp_server_tick(); }, [&] { c_server_tick(); });
    const auto packets = listed(fairshot_server_get_outgoing, c.get());
    same_packets &= std::ranges::equal(cpp.outgoing(), packets, [](const auto& a, const auto& b) {
      return a.client == b.client && std::ranges::equal(a.bytes, bytes_of(b.bytes));
    });
    for (const OutgoingPacket& packet : cpp.outgoing()) players[packet.client].down.send(packet.bytes, now_s, random_);
    hit_count += cpp.hits().size();

    for (Player& player : players) {
      collect(player.down, player);
      this->steer(player, now_s, random_);
      run(
          TwinWork::client_frame, [&] { cpp_client_frame(player); }, [&] { c_client_frame(player); });
      fairshot_bytes packet{};
      packet.data = fairshot_client_get_outgoing(player.c.get(), &packet.size);
      same_packets &= std::ranges::equal(player.cpp.outgoing(), bytes_of(packet));
      if (packet.size > 0) player.up.send(bytes_of(packet), now_s, random_);
    }
  }

  void play(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      play_tick([](TwinWork /*work*/, auto through_cpp, auto through_c) { through_cpp(), through_c(); });
    }
  }

  Server cpp;
  Owned<fairshot_server> c;
  std::deque<Player> players;
  double now_s = 0;
  bool receives_in_batches = false;
  bool same_packets = true;
  std::size_t hit_count = 0;
  std::size_t cpp_results = 0, c_results = 0;  ///< Of every kind that a game reads each tick or frame.

 private:
  Server prepared(const std::function<void(Games&)>& prepare, const ServerConfig& config) {
    if (prepare) prepare(*this);
    return *Server::create(this->cpp_game, config);
  }

  void collect(Path& path, Player& player) const {
    player.arrived.clear();
    path.deliver(now_s, [&](Packet& packet) { player.arrived.push_back(std::move(packet)); });
  }

  // Not inlined, so that a profile shows the four apart.

  [[gnu::noinline]] void cpp_server_tick() {
    for (const Player& player : players) {
      for (const Packet& packet : player.arrived) {
        receives_in_batches ? cpp_batch_.push_back({player.id, packet}) : cpp.receive(player.id, packet, now_s);
      }
    }
    if (receives_in_batches) cpp.receive(cpp_batch_, now_s);
    cpp_batch_.clear();
    cpp.update(now_s);
    cpp_results += cpp.outgoing().size() + cpp.hits().size() + cpp.messages().size();
  }

  [[gnu::noinline]] void c_server_tick() {
    fairshot_server* server = c.get();
    for (const Player& player : players) {
      for (const Packet& packet : player.arrived) {
        receives_in_batches ? c_batch_.push_back({player.id, {packet.data(), packet.size()}})
                            : must(fairshot_server_receive, server, player.id, packet.data(), packet.size(), now_s);
      }
    }
    if (receives_in_batches) must(fairshot_server_receive_batch, server, c_batch_.data(), c_batch_.size(), now_s);
    c_batch_.clear();
    must(fairshot_server_update, server, now_s, nullptr);
    c_results += listed(fairshot_server_get_outgoing, server).size() + listed(fairshot_server_get_hits, server).size() +
                 listed(fairshot_server_get_messages, server).size();
  }

  [[gnu::noinline]] void cpp_client_frame(Player& player) {
    Client& client = player.cpp;
    for (const Packet& packet : player.arrived) client.receive(packet, now_s);
    client.update(now_s, &player.input);
    cpp_results += client.outgoing().size() + client.frame().size() + client.hits().size() + client.effects().size() +
                   client.messages().size() + client.received().size() + client.corrections().size();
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
                 listed(fairshot_client_get_messages, client).size() +
                 listed(fairshot_client_get_received, client).size() +
                 listed(fairshot_client_get_corrections, client).size();
  }

  Random random_{1};
  std::vector<IncomingPacket> cpp_batch_;
  std::vector<fairshot_client_bytes> c_batch_;
};

struct TwinRanges {
  using Input = PawnInput;

  TwinRanges() { cpp_game.wall = c_game.range.wall = Vec3d{300, -1e6, 0}; }

  /// Two rows face each other.
  static Pawn pawn(int index) {
    const int file = index / 2;
    return {.position = {index % 2 * 200.0, file * 12.0, 0}};
  }

  /// Weaves, and holds the trigger on the pawn across from it.
  static void steer(TwinPlayer<PawnInput>& player, double now_s, Random& random) {
    PawnInput& input = player.input;
    input.push = std::cos(now_s * 3 + player.id) > 0 ? 6 : -6;
    input.turret_radps = 1;
    input.crouch = std::sin(now_s * 2) > 0.5;
    input.trigger = true;
    input.fire = random.chance(0.05) ? 1 : 0;
    input.weapon = input.fire > 0 ? static_cast<Weapon>(random.below(3)) : bullet;
    Vec3d line;
    for (const Drawn& drawn : player.cpp.frame()) {
      if (drawn.id == player.pawn) line -= drawn.pose.position;
      if (drawn.owner == (player.id ^ 1)) line += drawn.pose.position;
    }
    if (line != Vec3d{}) input.aim = Vec3f(normalised(line));
  }

  ShootingRange cpp_game;
  CRange c_game;
};

using TwinMatch = BasicTwinMatch<TwinRanges>;

}  // namespace fairshot::testing
