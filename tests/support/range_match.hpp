// A server and its clients on the shooting range, over paths that a test scripts, in small steps of virtual time.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "fairshot/cheats.hpp"
#include "fairshot/server.hpp"
#include "support/shooting_range.hpp"

namespace fairshot::testing {

using Packet = std::vector<std::byte>;

struct Path {
  double delay_s = 0, jitter_s = 0, loss = 0;
  int drop_next = 0;
  double held_until_s = 0;  ///< Nothing arrives before this.
  double bytes_per_s = HUGE_VAL, max_queue_s = HUGE_VAL, busy_until_s = 0;
  std::function<void(Packet&)> tamper;
  std::multimap<double, Packet> in_flight;

  void send(Bytes bytes, double now_s, Random& random) {
    const bool dropped = drop_next > 0;
    drop_next -= dropped ? 1 : 0;
    if (dropped || random.chance(loss)) return;
    if (busy_until_s - now_s > max_queue_s) return;
    busy_until_s =
        std::max(busy_until_s, now_s) + static_cast<double>(bytes.size() + packet_overhead_bytes) / bytes_per_s;
    Packet packet(bytes.begin(), bytes.end());
    if (tamper) tamper(packet);
    in_flight.emplace(busy_until_s + std::max(0.0, delay_s + jitter_s * random.normal()), std::move(packet));
  }
  template <typename Receive>
  void deliver(double now_s, Receive receive) {
    while (now_s >= held_until_s && !in_flight.empty() && in_flight.begin()->first <= now_s) {
      receive(in_flight.extract(in_flight.begin()).mapped());
    }
  }
};

template <typename Range>
struct BasicRangePlayer {
  explicit BasicRangePlayer(ClientConfig config) : client(*Client::create(game, std::move(config))) {}

  const Drawn* drawn(EntityId entity) const {
    const auto frame = client.frame();
    const auto found = std::find_if(frame.begin(), frame.end(), [&](const Drawn& each) { return each.id == entity; });
    return found == frame.end() ? nullptr : &*found;
  }
  void aim_at(Vec3d point) { input.aim = Vec3f(normalised(point - drawn(pawn)->pose.position)); }
  int count(Verdict verdict) const {
    return static_cast<int>(std::count_if(hits.begin(), hits.end(), [&](auto& hit) { return hit.verdict == verdict; }));
  }

  Range game;
  Client client;
  Cheater cheater{game, Cheat::none};
  ClientId id = no_client;
  EntityId pawn;
  Path up, down;
  PawnInput input;
  double frame_s = 1.0 / 60, next_frame_s = 0;
  double clock_origin_s = 5000, clock_rate = 1;
  std::function<void()> before_frame, after_frame;

  std::vector<FiredRound> fired;
  std::vector<HitEvent> hits;
  std::vector<EffectEvent> effects;
  std::vector<Packet> messages;
  std::map<ChannelId, std::vector<Packet>> received;
  std::uint32_t rounds_seen = 0;
};

/// `Range` is `ShootingRange`, or a game derived from it.
template <typename Range>
class BasicRangeMatch {
 public:
  using RangePlayer = BasicRangePlayer<Range>;

  explicit BasicRangeMatch(const ServerConfig& config = {}) : server(*Server::create(game, config)) {}

  RangePlayer& join(const Pawn& pawn, double rtt_s = 0, ClientConfig config = {}) {
    RangePlayer& player = players.emplace_back(std::move(config));
    player.id = server.add_client();
    player.pawn = server.world().spawn(0, &pawn, player.id);
    player.up.delay_s = player.down.delay_s = rtt_s / 2;
    player.next_frame_s = now_s + 0.003 * player.id;
    return player;
  }
  EntityId place(const Pawn& pawn) { return server.world().spawn(0, &pawn); }
  const Pawn& truth(EntityId entity) { return server.world().find(entity)->as<Pawn>(); }

  void play(double duration_s) {
    for (const double end_s = now_s + duration_s; now_s < end_s;) {
      now_s += step_s;
      for (RangePlayer& player : players) {
        player.up.deliver(now_s, [&](Bytes packet) { server.receive(player.id, packet, server_s()); });
      }
      run_server();
      for (RangePlayer& player : players) run_client(player);
    }
  }

  Range game;
  Server server;
  std::deque<RangePlayer> players;
  double now_s = 0, step_s = 0.001, server_stalled_until_s = 0;
  double server_clock_origin_s = 0;
  Random random{1};
  std::vector<FiredRound> fired;
  std::vector<Hit> hits;
  std::vector<Clamp> clamps;
  std::vector<Packet> messages;
  std::size_t largest_packet_bytes = 0;
  std::function<void()> after_update;  ///< Of the server.

 private:
  template <typename T>
  static void append(std::vector<T>& all, std::span<const T> more) {
    all.insert(all.end(), more.begin(), more.end());
  }

  double server_s() const { return server_clock_origin_s + now_s; }

  void run_server() {
    if (now_s < server_stalled_until_s) return;
    server.update(server_s());
    if (after_update) after_update();
    append(fired, server.fired());
    append(hits, server.hits());
    append(clamps, server.clamps());
    for (const ClientMessage& message : server.messages())
      messages.emplace_back(message.bytes.begin(), message.bytes.end());
    for (const OutgoingPacket& packet : server.outgoing()) {
      largest_packet_bytes = std::max(largest_packet_bytes, packet.bytes.size());
      for (RangePlayer& player : players) {
        if (player.id == packet.client) player.down.send(packet.bytes, now_s, random);
      }
    }
  }

  void run_client(RangePlayer& player) {
    const double local_s = player.clock_origin_s + now_s * player.clock_rate;
    Client& client = player.client;
    player.down.deliver(now_s, [&](Bytes packet) { player.cheater.receive(client, packet, local_s); });
    if (now_s < player.next_frame_s) return;
    player.next_frame_s = std::max(player.next_frame_s + player.frame_s, now_s);
    if (player.before_frame && player.drawn(player.pawn) != nullptr) player.before_frame();
    client.update(local_s, &player.input);
    player.input.fire = 0;
    for (const Bytes packet : player.cheater.forge(client, local_s)) player.up.send(packet, now_s, random);
    append(player.fired, client.fired());
    append(player.hits, client.hits());
    append(player.effects, client.effects());
    for (const Bytes message : client.messages()) player.messages.emplace_back(message.begin(), message.end());
    for (const Message& message : client.received())
      player.received[message.channel].emplace_back(message.bytes.begin(), message.bytes.end());
    for (const FiringEvent& firing : client.firings()) player.rounds_seen += firing.rounds;
    if (player.after_frame && player.drawn(player.pawn) != nullptr) player.after_frame();
  }
};

using RangePlayer = BasicRangePlayer<ShootingRange>;
using RangeMatch = BasicRangeMatch<ShootingRange>;

}  // namespace fairshot::testing
