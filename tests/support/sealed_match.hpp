// A match of bots through sealed sessions, with the costs of the server's ticks and the clients' frames measured.
#pragma once

#include <chrono>
#include <ctime>
#include <deque>

#include "fairshot/record.hpp"
#include "fairshot/session.hpp"
#include "messages/errors.hpp"
#include "network/links/link.hpp"
#include "play/match/bot_client.hpp"
#include "support/heap_count.hpp"
#include "support/memory_transport.hpp"

namespace fairshot::testing {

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
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::micro> passed = std::chrono::steady_clock::now() - start;
    const double taken_s = thread_cpu_s() - start_s;
    allocations += heap_count().allocations - before.allocations;
    heap_bytes += heap_count().live_bytes - before.live_bytes;
    cpu_us.push_back(taken_s * 1e6);
    wall_us.push_back(passed.count());
  }
  void end_warm_up() { cpu_us.clear(), wall_us.clear(), allocations = 0; }

  std::vector<double> cpu_us, wall_us;
  std::int64_t allocations = 0;
  std::int64_t heap_bytes = 0;  ///< Held now, of all that it took from the start.
};

inline harness::LinkSpec jittery_link(double rtt_ms) {
  harness::LinkSpec spec;
  spec.up.delay_ms = spec.down.delay_ms = rtt_ms / 2;
  spec.up.jitter_ms = spec.down.jitter_ms = rtt_ms / 20;
  return spec;
}

struct SealedPlan {
  /// Time for all to connect, and for two lifetimes of a round.
  static constexpr std::size_t warm_up_ticks = 360;

  std::unique_ptr<Playable> make_game() const {
    harness::TableOptions options(world, "world");
    std::unique_ptr<Playable> game = make({.lethal = lethal}, options);
    options.finish();
    return game;
  }

  decltype(GameMaker::make) make;
  int players = 8;
  harness::OptionTable world;
  bool lethal = true;
  harness::LinkSpec link = jittery_link(200);
  void (*hold)(void* input) = nullptr;  ///< Holds controls down, whatever the bots do.
  RecordWriter* records = nullptr;      ///< With one, the server has a flight recorder and writes shot logs.
};

/// The server, its host, and a seated session for each player.
class SealedHost {
 public:
  explicit SealedHost(const SealedPlan& plan, JobSystem* jobs = nullptr) {
    const SecretKey key = random_key();
    costs.measure([&] {
      room_ = std::make_unique<PlayedRoom>(plan, jobs);
      host_.emplace(value_or_throw(SessionHost::create(transport_, {.key = key, .jobs = jobs})));
      host_->open_room("sealed", *room_);
    });
    for (int index = 0; index < plan.players; ++index) {
      MemoryTransport::join(transport_, player_transports_.emplace_back());
      const JoinConfig join{.token = value_or_throw(mint_token(key, {"sealed", 0, 1})),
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
      server().update(now_s);
      if (room_->recorder) room_->recorder->after_update();
      host_->send(*room_, server().outgoing());
      host_->flush(now_s);
    });
    rounds += server().fired().size(), hits += server().hits().size();
    for (const OutgoingPacket& packet : server().outgoing()) {
      const std::string_view bytes(reinterpret_cast<const char*>(packet.bytes.data()), packet.bytes.size());
      packet_hash = Random({packet_hash, packet.client, std::hash<std::string_view>()(bytes)}).next();
    }
  }
  Server& server() { return room_->server; }
  void end_warm_up() { costs.end_warm_up(), rounds = hits = 0; }

 private:
  struct PlayedServer {
    std::unique_ptr<Playable> game;
    ServerConfig config;
    Server server = value_or_throw(Server::create(*game, config));
  };
  struct PlayedRoom : PlayedServer, ServerRoom {
    PlayedRoom(const SealedPlan& plan, JobSystem* job_system)
        : PlayedServer{plan.make_game(), {.jobs = job_system, .flight_s = plan.records != nullptr ? 30.0 : 0}},
          ServerRoom(server, *game),
          expected(plan.players) {
      if (plan.records != nullptr) recorder.emplace(*plan.records, server, game->description(), "sealed");
    }
    ClientId seat(std::uint64_t user) override {
      const ClientId client = ServerRoom::seat(user);
      game->seat(server.world(), {.client = client, .index = client, .expected = expected});
      return client;
    }
    int expected;
    std::optional<RoomRecorder> recorder;
  };

  MemoryTransport transport_;
  std::deque<MemoryTransport> player_transports_;
  std::unique_ptr<PlayedRoom> room_;
  std::optional<SessionHost> host_;

 public:
  std::vector<SessionClient> sessions;
  double now_s = 0;
  Costs costs;
  std::size_t rounds = 0, hits = 0;
  std::uint64_t packet_hash = 0;  ///< Of all that the server has sent, in order.
};

/// The packets that reached the server before one tick.
using Arrivals = std::vector<std::pair<ClientId, std::vector<std::byte>>>;

/// Seals the packets, ticks, and passes on each packet that the server sent.
template <typename Deliver>
void serve_tick(SealedHost& host, const Arrivals& arrivals, Deliver deliver) {
  for (const auto& [client, bytes] : arrivals) host.sessions[client].send(bytes);
  host.tick();
  for (std::size_t client = 0; client < host.sessions.size(); ++client) {
    while (const auto packet = host.sessions[client].receive(host.now_s)) deliver(client, *packet);
  }
}

/// Gives a fresh server the packets of a match again, with no client on its core.
inline void serve_again(SealedHost& host, std::span<const Arrivals> recording) {
  for (std::size_t tick = 0; tick < recording.size(); ++tick) {
    if (tick == SealedPlan::warm_up_ticks) host.end_warm_up();
    serve_tick(host, recording[tick], [](std::size_t, Bytes) {});
  }
}

class SealedPlayers {
 public:
  SealedPlayers(const SealedPlan& plan, SealedHost& host) : host_(host), hold_(plan.hold), game_(plan.make_game()) {
    while (aces_.size() < host.sessions.size()) aces_.emplace_back(*game_, options_, aces_.size(), plan.link);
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

  /// Plays the warm-up, whose costs are dropped, and then `ticks` more. Returns all that the server was given.
  std::vector<Arrivals> play(std::size_t ticks) {
    std::vector<Arrivals> recording;
    while (recording.size() < SealedPlan::warm_up_ticks) recording.push_back(play_tick());
    host_.end_warm_up(), costs.end_warm_up();
    while (ticks-- > 0) recording.push_back(play_tick());
    return recording;
  }

  Costs costs;  ///< Of a frame: reading packets and the update, without the bot.

 private:
  struct Ace {
    Ace(const Playable& game, Options& options, std::uint64_t index, const harness::LinkSpec& spec)
        : bot(game.make_bot(0, options, Random({index}))),
          client(value_or_throw(Client::create(game))),
          link(spec, 1, index),
          input(game.description().input.initial_state) {}

    std::unique_ptr<Bot> bot;
    Client client;
    harness::Link link;
    std::vector<std::byte> input;
  };

  void play_frame(Ace& ace, double now_s) {
    using harness::Direction;
    if (ace.client.status() == Client::Status::playing) ace.bot->play(ace.client, now_s, ace.input.data());
    if (hold_ != nullptr) hold_(ace.input.data());
    std::vector<std::pair<double, std::vector<std::byte>>> arrived;
    while (const auto packet = ace.link.receive(Direction::down, now_s))
      arrived.emplace_back(packet->at_s, std::vector(packet->bytes.begin(), packet->bytes.end()));
    costs.measure([&] {
      for (const auto& [at_s, bytes] : arrived) ace.client.receive(bytes, at_s);
      ace.client.update(now_s, ace.input.data());
    });
    ace.bot->exchange_messages(ace.client, now_s);
    harness::release_actions(game_->description().input, ace.input);
    if (!ace.client.outgoing().empty()) ace.link.send(Direction::up, now_s, ace.client.outgoing());
  }

  SealedHost& host_;
  void (*hold_)(void* input);
  std::unique_ptr<Playable> game_;
  DefaultOptions options_;
  std::deque<Ace> aces_;
};

}  // namespace fairshot::testing
