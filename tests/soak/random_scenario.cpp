#include "random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "built_in_games.hpp"
#include "skirmish/rules.hpp"

namespace fairshot::soak {
namespace {

class ScenarioWriter {
 public:
  ScenarioWriter(std::uint64_t seed, std::optional<double> hours)
      : random_({seed, Random::key("soak")}), is_long_(hours.has_value()) {
    cycle_.storm_s = is_long_ ? 50 : random_.uniform(3, 10);
    const GameMaker& maker = cli::built_in_games()[seed % cli::built_in_games().size()];
    line("name = \"soak-{}\"\ngame = \"{}\"\nseed = {}\nseeds = 1\nwarmup_s = 0", seed, maker.name, seed);
    line("duration_s = {:.3f}\nlethal = {}", hours ? *hours * 3600 : cycle_.length_s(), is_long_ || chance(0.7));
    // The soak validates the whole world at every tick.
    if (maker.name == "royale") line("world = {{ map = \"islet\", items = 300, players_per_town = 4 }}");
    if (maker.name == "skirmish") write_skirmish();
    write_settings();
    DefaultOptions options;
    const std::unique_ptr<Playable> game = maker.make({}, options);
    const int groups = is_long_ ? 4 : one_of({2, 2, 3, 4});
    for (int group = 0; group < groups; ++group) write_group(*game, group);
  }

  RandomScenario finish() && { return {std::move(text_), cycle_}; }

 private:
  template <typename... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }
  bool chance(double share) { return random_.uniform() < share; }
  template <typename List>
  auto any_of(const List& list) {
    return *(list.begin() + static_cast<std::ptrdiff_t>(random_.uniform() * static_cast<double>(list.size())));
  }
  template <typename T>
  T one_of(std::initializer_list<T> values) {
    return any_of(values);
  }
  void maybe(double share, std::string_view key, double low, double high) {
    if (chance(share)) line("{} = {:.4f}", key, random_.uniform(low, high));
  }
  void maybe(double share, std::string_view key, std::initializer_list<int> values) {
    if (chance(share)) line("{} = {}", key, any_of(values));
  }

  /// Storms keep real time and the checks keep the game's, so timeouts would move a long match's checks into its
  /// storms.
  void write_skirmish() {
    line("world.feature = \"{}\"", chance(0.5) ? "all" : any_of(sim::feature_names));
    line("world.extra = \"{}\"", is_long_ ? one_of({"mouse", "radio", "kill-cam"}) : "all");
  }

  /// A long match keeps the defaults, which are what a real server runs for days.
  void write_settings() {
    if (is_long_) return;
    line("[netcode]\npolicy = \"{}\"", chance(0.5) ? "reconstruct" : any_of(policy_names));
    maybe(0.6, "tick_hz", {20, 30, 45, 64, 128, 256});
    maybe(0.6, "snapshot_hz", {10, 15, 20, 50, 60, 128});
    maybe(0.2, "snapshot_bytes", {200, 400, 1200});
    maybe(0.2, "input_copies", {1, 2, 5});
    maybe(0.2, "late_window_ms", {0, 50, 300, 1000});
    maybe(0.2, "fade_ms", {0, 30, 500});
    maybe(0.1, "max_extrapolation_ms", {400, 2000});
    maybe(0.1, "boost_loss", {0, 1});
    if (chance(0.2)) line("kill_trades = false");
  }

  /// The first two groups stay throughout, so that there is always someone to converge on.
  void write_group(const Playable& game, int group) {
    line("[[clients]]\ncount = {}", is_long_ ? 1 : one_of({1, 1, 1, 2, 3}));
    if (group >= 2 && chance(0.2)) {
      line("spectator = true");
    } else {
      line("vehicle = \"{}\"", any_of(game.vehicles()));
      std::vector<std::string> bots = game.bots();
      std::erase(bots, "recorded");  // It needs a file.
      if (!is_long_ && chance(0.2)) line("bot = \"{}\"", any_of(bots));
    }
    maybe(0.4, "frame_hz", {20, 30, 75, 144});
    maybe(0.5, "clock_drift_ppm", -500, 500);
    const double join_s = chance(0.3) ? random_.uniform(0, cycle_.storm_s) : 0;
    line("join_s = {:.3f}", join_s);
    if (group >= 2 && !is_long_) maybe(0.5, "leave_s", join_s + 0.01, cycle_.storm_s + 0.02);
    if (chance(0.3)) {
      line("[[clients.hitches]]");
      const double for_s = write_start(one_of({0.1, 0.5, 3.0}));
      line("duration_ms = {:.1f}", 1000 * for_s);
    }
    // A rate limit's queue would otherwise hold packets long after the storm.
    line("[clients.link]\nqueue_ms = 1000\nrtt_ms = {}", one_of({0, 10, 40, 100, 200}));
    line("jitter_shape = \"{}\"", one_of({"normal", "pareto", "uniform"}));
    maybe(0.5, "jitter_ms", 0, 5);
    for (int phases = is_long_ ? 6 : one_of({0, 1, 2, 3, 4}); phases > 0; --phases) write_phase();
  }

  /// Places something of up to `longest_s` inside each storm, and returns its length.
  double write_start(double longest_s) {
    const double for_s = random_.uniform(0.01, std::min(longest_s, cycle_.storm_s));
    line("at_s = {:.3f}", random_.uniform(0, cycle_.storm_s - for_s));
    if (is_long_) line("every_s = {}", cycle_.length_s());
    return for_s;
  }

  void write_phase() {
    line("[[clients.link.phases]]");
    const bool is_outage = chance(0.3);
    line("for_s = {:.3f}", write_start(is_outage ? one_of({0.3, 1.5, 8.0}) : 20));
    const std::string side = one_of({"", "", "up.", "down."});
    if (is_outage) return line("{}loss = 1", side);
    maybe(0.6, side + "loss", 0.01, 0.7);
    maybe(0.5, side.empty() ? "extra_rtt_ms" : side + "extra_delay_ms", 0, one_of({100, 400, 1200}));
    maybe(0.2, side + "overtake", 0, 0.3);
    maybe(0.2, side + "duplicate", 0, 0.5);
    maybe(0.2, side + "corrupt", 0, 0.2);
    maybe(0.2, side + "rate_kbps", {32, 64, 256});
    line("{}jitter_ms = {:.1f}", side, random_.uniform(0, one_of({5, 30, 100})));
  }

  Random random_;
  bool is_long_;
  Cycle cycle_;
  std::string text_;
};

}  // namespace

RandomScenario random_scenario(std::uint64_t seed, std::optional<double> hours) {
  return ScenarioWriter(seed, hours).finish();
}

}  // namespace fairshot::soak
