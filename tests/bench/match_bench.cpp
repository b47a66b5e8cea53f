// The server's tick and a client's frame, through the public API, in a dogfight where every ace holds the trigger.
#include <benchmark/benchmark.h>

#include <chrono>
#include <deque>

#include "fairshot/server.hpp"
#include "harness/links/link.hpp"
#include "harness/match/bot_client.hpp"
#include "sim/dogfight/dogfight.hpp"

namespace fairshot {
namespace {

using harness::Direction;

struct BenchPlayer {
  BenchPlayer(Options& options, std::uint64_t index, const harness::LinkSpec& spec)
      : game({.lethal = false}, options),
        bot(game.make_bot(0, options, Random({index}))),
        client(harness::value_or_throw(Client::create(game))),
        link(spec, 1, index) {}

  sim::Dogfight game;
  std::unique_ptr<Bot> bot;
  Client client;
  harness::Link link;
  sim::PilotInput input;
};

template <typename Work>
double microseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double percentile_of(std::vector<double>& values, double share) {
  std::sort(values.begin(), values.end());
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

void dogfight_match(benchmark::State& state) {
  constexpr int warm_up_ticks = 240;
  const auto count = static_cast<int>(state.range(0));
  DefaultOptions options;
  sim::Dogfight game({.lethal = false}, options);
  Server server = harness::value_or_throw(Server::create(game));
  harness::LinkSpec spec;
  spec.up.delay_ms = spec.down.delay_ms = 100;
  spec.up.jitter_ms = spec.down.jitter_ms = 10;
  std::deque<BenchPlayer> players;
  for (int index = 0; index < count; ++index) {
    players.emplace_back(options, index, spec);
    game.seat(server.world(), {.client = server.add_client(), .index = index, .expected = count});
  }

  std::vector<double> tick_us, frame_us;
  int tick = 0;
  const auto play_tick = [&] {
    const double now_s = tick++ / 60.0;
    tick_us.push_back(microseconds_of([&] {
      for (ClientId seat = 0; seat < count; ++seat) {
        while (const auto packet = players[seat].link.receive(Direction::up, now_s))
          server.receive(seat, packet->bytes, packet->at_s);
      }
      server.update(now_s);
    }));
    for (const OutgoingPacket& packet : server.outgoing())
      players[packet.client].link.send(Direction::down, now_s, packet.bytes);
    for (BenchPlayer& player : players) {
      if (player.client.status() == Client::Status::playing) player.bot->play(player.client, now_s, &player.input);
      player.input.trigger = true;
      frame_us.push_back(microseconds_of([&] {
        while (const auto packet = player.link.receive(Direction::down, now_s))
          player.client.receive(packet->bytes, packet->at_s);
        player.client.update(now_s, &player.input);
      }));
      if (!player.client.outgoing().empty()) player.link.send(Direction::up, now_s, player.client.outgoing());
    }
  };
  while (tick < warm_up_ticks) play_tick();
  tick_us.clear();
  frame_us.clear();
  for ([[maybe_unused]] auto pass : state) play_tick();

  // Percentiles, because a mean would count the time that other processes took.
  state.counters["tick_p50_us"] = percentile_of(tick_us, 0.5);
  state.counters["tick_p90_us"] = percentile_of(tick_us, 0.9);
  state.counters["frame_p50_us"] = percentile_of(frame_us, 0.5);
  state.counters["frame_p90_us"] = percentile_of(frame_us, 0.9);
}
BENCHMARK(dogfight_match)->Arg(8)->Arg(64)->Iterations(600);

}  // namespace
}  // namespace fairshot
