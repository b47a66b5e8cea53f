// A dogfight in which every ace holds the trigger, through sealed sessions at 200 ms, with its costs measured.
#pragma once

#include <ctime>
#include <deque>

#include "dogfight/playable/playable_dogfight.hpp"
#include "fairshot/session.hpp"
#include "messages/errors.hpp"
#include "network/links/link.hpp"
#include "play/match/bot_client.hpp"
#include "support/heap_count.hpp"
#include "support/memory_transport.hpp"

namespace fairshot::testing {

/// Time for all to connect, and for two lifetimes of a round.
inline constexpr std::size_t furball_warm_up_ticks = 360;

inline double thread_cpu_s() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// What each run of some work took.
struct Costs {
  template <typename Work>
  void measure(Work work) {
    const HeapCount before = heap_count();
    const double start_s = thread_cpu_s();
    work();
    const double taken_s = thread_cpu_s() - start_s;
    allocations += heap_count().allocations - before.allocations;
    heap_bytes += heap_count().live_bytes - before.live_bytes;
    cpu_us.push_back(taken_s * 1e6);
  }
  void end_warm_up() { cpu_us.clear(), allocations = 0; }

  std::vector<double> cpu_us;
  std::int64_t allocations = 0;
  std::int64_t heap_bytes = 0;  ///< Held now, of all that it took from the start.
};

/// The server, its host, and a seated session for each player. Hits run the damage chain but harm nobody, so that all
/// go on firing.
class FurballHost {
 public:
  explicit FurballHost(int players) {
    const SecretKey key = random_key();
    costs.measure([&] {
      room_ = std::make_unique<DogfightRoom>(players);
      host_.emplace(value_or_throw(SessionHost::create(transport_, {.key = key})));
      host_->open_room("furball", *room_);
    });
    for (int index = 0; index < players; ++index) {
      MemoryTransport::join(transport_, player_transports_.emplace_back());
      const JoinConfig join{.token = value_or_throw(mint_token(key, {"furball", 0, 1})),
                            .game_fingerprint = room_->game_fingerprint()};
      SessionClient& session =
          sessions.emplace_back(value_or_throw(SessionClient::create(player_transports_.back(), join)));
      // One at a time, so that each gets the same seat in every match.
      for (now_s += 0.002; session.status() == SessionClient::Status::connecting; session.receive(now_s)) {
        session.flush(now_s);
        costs.measure([&] { host_->receive(now_s, 0); });
      }
    }
  }

  void tick() {
    now_s += 1.0 / 60;
    costs.measure([&] {
      host_->receive(now_s, 0);
      room_->server.update(now_s);
      host_->send(*room_, room_->server.outgoing());
      host_->flush(now_s);
    });
    rounds += room_->server.fired().size();
    for (const Hit& hit : room_->server.hits()) hits.emplace_back(hit.round, hit.target, hit.part_id, hit.outcome);
  }
  void end_warm_up() { costs.end_warm_up(), rounds = 0, hits.clear(); }

 private:
  struct DogfightServer {
    DefaultOptions options;
    sim::PlayableDogfight game{{.lethal = false}, options};
    Server server = value_or_throw(Server::create(game));
  };
  struct DogfightRoom : DogfightServer, ServerRoom {
    explicit DogfightRoom(int players) : ServerRoom(server, game), expected(players) {}
    ClientId seat(std::uint64_t user) override {
      const ClientId client = ServerRoom::seat(user);
      game.seat(server.world(), {.client = client, .index = client, .expected = expected});
      return client;
    }
    int expected;
  };

  MemoryTransport transport_;
  std::deque<MemoryTransport> player_transports_;
  std::unique_ptr<DogfightRoom> room_;
  std::optional<SessionHost> host_;

 public:
  std::vector<SessionClient> sessions;
  double now_s = 0;
  Costs costs;
  std::size_t rounds = 0;
  std::vector<std::tuple<Key, EntityId, std::uint16_t, std::uint8_t>> hits;
};

/// The packets that reached the server before one tick.
using Arrivals = std::vector<std::pair<ClientId, std::vector<std::byte>>>;

/// Seals the packets, ticks, and passes on each packet that the server sent.
template <typename Deliver>
void serve_tick(FurballHost& host, const Arrivals& arrivals, Deliver deliver) {
  for (const auto& [client, bytes] : arrivals) host.sessions[client].send(bytes);
  host.tick();
  for (std::size_t client = 0; client < host.sessions.size(); ++client) {
    while (const auto packet = host.sessions[client].receive(host.now_s)) deliver(client, *packet);
  }
}

inline harness::LinkSpec furball_link() {
  harness::LinkSpec spec;
  spec.up.delay_ms = spec.down.delay_ms = 100;
  spec.up.jitter_ms = spec.down.jitter_ms = 10;
  return spec;
}

class FurballPlayers {
 public:
  explicit FurballPlayers(FurballHost& host) : host_(host) {
    while (aces_.size() < host.sessions.size()) aces_.emplace_back(options_, aces_.size(), furball_link());
  }

  /// Plays a tick of the server and a frame of each client. Returns what the server was given.
  Arrivals play_tick() {
    using harness::Direction;
    Arrivals arrivals;
    for (std::size_t client = 0; client < aces_.size(); ++client) {
      while (const auto packet = aces_[client].link.receive(Direction::up, host_.now_s + 1.0 / 60))
        arrivals.emplace_back(client, std::vector(packet->bytes.begin(), packet->bytes.end()));
    }
    serve_tick(host_, arrivals, [&](std::size_t client, Bytes packet) {
      aces_[client].link.send(Direction::down, host_.now_s, packet);
    });
    for (Ace& ace : aces_) play_frame(ace, host_.now_s);
    return arrivals;
  }

  Costs costs;  ///< Of a frame: reading packets and the update, without the bot.

 private:
  struct Ace {
    Ace(Options& options, std::uint64_t index, const harness::LinkSpec& spec)
        : game({.lethal = false}, options),
          bot(game.make_bot(0, options, Random({index}))),
          client(value_or_throw(Client::create(game))),
          link(spec, 1, index) {}

    sim::PlayableDogfight game;
    std::unique_ptr<Bot> bot;
    Client client;
    harness::Link link;
    sim::PilotInput input;
  };

  void play_frame(Ace& ace, double now_s) {
    using harness::Direction;
    if (ace.client.status() == Client::Status::playing) ace.bot->play(ace.client, now_s, &ace.input);
    ace.input.trigger = true;
    std::vector<std::pair<double, std::vector<std::byte>>> arrived;
    while (const auto packet = ace.link.receive(Direction::down, now_s))
      arrived.emplace_back(packet->at_s, std::vector(packet->bytes.begin(), packet->bytes.end()));
    costs.measure([&] {
      for (const auto& [at_s, bytes] : arrived) ace.client.receive(bytes, at_s);
      ace.client.update(now_s, &ace.input);
    });
    if (!ace.client.outgoing().empty()) ace.link.send(Direction::up, now_s, ace.client.outgoing());
  }

  FurballHost& host_;
  DefaultOptions options_;
  std::deque<Ace> aces_;
};

}  // namespace fairshot::testing
