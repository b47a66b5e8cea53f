// What a large world costs, against a small one.
#include "bench/sealed_costs.hpp"
#include "bench/table/rows.hpp"
#include "common/thread_pool.hpp"
#include "support/fort_match.hpp"

namespace fairshot {
namespace {

void royale_match(benchmark::State& state) {
  testing::SealedPlan plan = bench::aces_of("royale", state.range(0));
  plan.world.set("items", {.content = state.range(1)});
  plan.link = testing::jittery_link(60);
  harness::ThreadPool threads(2);
  bench::time_match(state, plan, state.range(0) >= 1000 ? threads.if_parallel() : nullptr);
}
BENCHMARK(royale_match)->Args({100, 0})->Args({100, 50000})->Args({1000, 50000})->Iterations(1);

/// A hundred players join a furnished world at once. Each is timed from its seat until it draws all that is near.
void royale_joiners(benchmark::State& state) {
  constexpr int count = 100;
  constexpr double near_m = 50, step_s = 1.0 / 120, start_s = 0.1;
  struct Joiner {
    Client client;
    testing::Path up{.delay_s = 0.03}, down = up;
    double done_s = HUGE_VAL;
  };
  const std::unique_ptr<Playable> game = bench::aces_of("royale", count).make_game();
  const Description& description = game->description();
  Server server = *Server::create(*game);
  server.update(0), server.update(start_s);
  std::vector<Joiner> joiners;
  joiners.reserve(count);
  for (int index = 0; index < count; ++index) {
    game->seat(server.world(), {.client = server.add_client(), .index = index, .expected = count});
    joiners.push_back({*Client::create(*game)});
  }
  std::size_t most_near = 0;
  const auto has_surroundings = [&](const Client& client) {
    const auto own = std::ranges::find(client.frame(), client.id(), &Drawn::owner);
    if (own == client.frame().end()) return false;
    std::size_t near = 0;
    for (std::size_t type = 0; type < description.types.size(); ++type) {
      for (const EntityView& each :
           server.world().entities_near(static_cast<TypeId>(type), own->pose.position, near_m)) {
        if (std::ranges::count(client.frame(), each.id, &Drawn::id) == 0) return false;
        ++near;
      }
    }
    most_near = std::max(most_near, near);
    return true;
  };
  Random random({1});
  for ([[maybe_unused]] auto pass : state) {
    for (int frame = 1; frame * step_s < 3; ++frame) {
      const double now_s = start_s + frame * step_s;
      server.update(now_s);
      for (const OutgoingPacket& packet : server.outgoing())
        joiners[packet.client].down.send(packet.bytes, now_s, random);
      for (Joiner& each : joiners) {
        each.up.deliver(now_s, [&](Bytes packet) { server.receive(each.client.id(), packet, now_s); });
        each.down.deliver(now_s, [&](Bytes packet) { each.client.receive(packet, now_s); });
        each.client.update(now_s, description.input.initial_state.data());
        if (!each.client.outgoing().empty()) each.up.send(each.client.outgoing(), now_s, random);
        if (std::isinf(each.done_s) && has_surroundings(each.client)) each.done_s = now_s - start_s;
      }
    }
  }
  state.counters["worst_s"] = std::ranges::max_element(joiners, {}, &Joiner::done_s)->done_s;
  state.counters["most_near"] = static_cast<double>(most_near);
}
BENCHMARK(royale_joiners)->Iterations(1);

struct PiledForts : testing::TwinForts {
  static testing::Fort::Runner pawn(int index) {
    const int file = index / 8;
    return {.position = {index % 8 * 3.0, file * 3.0, 0}};
  }
};

/// All the players stand among the balls, and then none of their inputs arrives for most of the late window.
void pile_after_stall(benchmark::State& state) {
  testing::BasicTwinMatch<PiledForts> match(static_cast<int>(state.range(0)));
  match.is_busy = true;
  for (auto& player : match.players) player.up = player.down = {.delay_s = 0.1, .jitter_s = 0.01, .loss = 0.2};
  for (int ball = 0; ball < 200; ++ball) {
    const int file = ball / 15;
    match.spawn(FORT_BALL, testing::Fort::Prop{{ball % 15 * 1.5, file * 1.5, 0}});
  }
  testing::Costs costs;
  const auto play = [&](int ticks) {
    while (ticks-- > 0) {
      match.play_tick([&](testing::TwinWork work, auto through_cpp, auto through_c) {
        work == testing::TwinWork::server_tick ? costs.measure(through_cpp) : through_cpp();
        through_c();
      });
    }
  };
  for ([[maybe_unused]] auto pass : state) {
    play(60);
    costs.end_warm_up();
    play(60);
    bench::report_times(state, "tick", costs.cpu_us);
    for (auto& player : match.players) player.up.held_until_s = match.now_s + 0.7;
    play(60);
    state.counters["worst_us"] = std::ranges::max(costs.cpu_us);
  }
}
BENCHMARK(pile_after_stall)->Arg(8)->Arg(64)->Iterations(1);

bench::Figure royale_ms(const char* size, const char* counter) {
  return {std::string("royale_match/") + size, counter, 1e-3};
}

const bench::Rows large_server_rows(
    bench::Topic::server,
    {{"Server tick, royale, 100 players and 50,000 items: mean",
      "ms",
      royale_ms("100/50000", "tick_mean_us"),
      {{"no items", royale_ms("100/0", "tick_mean_us")}},
      bench::ratio_at_most(1.5)},
     {"Server tick, royale, 1,000 players and 50,000 items: mean",
      "ms",
      royale_ms("1000/50000", "tick_mean_us"),
      {{"100 players", royale_ms("100/50000", "tick_mean_us")}},
      bench::ratio_at_most(12)},
     {"The same: p99",
      "ms",
      royale_ms("1000/50000", "tick_p99_us"),
      {{"the tick", 1000.0 / 60}},
      bench::ratio_at_most(0.5)},
     {"The same on 1 thread: mean by the wall clock",
      "ms",
      royale_ms("1000/50000", "wall_mean_us"),
      {{"2 threads, with the same packets", royale_ms("1000/50000", "jobs_mean_us")}},
      bench::ratio_at_least(1.7)},
     {"Server tick, 8 players in a pile of 200 shared bodies: mean",
      "ms",
      {"pile_after_stall/8", "tick_mean_us", 1e-3},
      {{"the tick", 1000.0 / 60}},
      bench::ratio_at_most(1)},
     {"The same: the worst tick after all inputs stall for 0.7 s",
      "ms",
      {"pile_after_stall/8", "worst_us", 1e-3},
      {{"the tick", 1000.0 / 60}},
      bench::ratio_at_most(1)},
     {"Server tick, 64 players in that pile: mean", "ms", {"pile_after_stall/64", "tick_mean_us", 1e-3}},
     {"The same: the worst tick after that stall", "ms", {"pile_after_stall/64", "worst_us", 1e-3}}});
const bench::Rows large_client_rows(bench::Topic::client,
                                    {{"Client frame, royale, 100 players and 50,000 items: mean",
                                      "ms",
                                      royale_ms("100/50000", "frame_mean_us"),
                                      {{"no items", royale_ms("100/0", "frame_mean_us")}},
                                      bench::ratio_at_most(1.5)},
                                     {"Client frame, royale, 1,000 players and 50,000 items: mean", "ms",
                                      royale_ms("1000/50000", "frame_mean_us")}});
const bench::Rows joiner_rows(bench::Topic::bandwidth,
                              {{"The slowest of 100 joiners of a royale at 60 ms, until it draws all within 50 m",
                                "s",
                                {"royale_joiners", "worst_s"},
                                {},
                                bench::at_most(0.5)},
                               {"The most entities within that distance", "", {"royale_joiners", "most_near"}}});
const bench::Rows large_memory_rows(bench::Topic::memory, {{"Server's heap, royale, 1,000 players and 50,000 items",
                                                            "MB",
                                                            {"royale_match/1000/50000", "server_mb"},
                                                            {},
                                                            bench::at_most(256)}});

}  // namespace
}  // namespace fairshot
