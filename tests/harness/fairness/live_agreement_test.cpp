// What a server measures by itself, against the scorer, which shares none of its code.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "describe/scenario/scenario.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "infantry/playable/playable_infantry.hpp"
#include "play/match/observer.hpp"
#include "play/recording/flight_conversion.hpp"
#include "score/logs/log_results.hpp"
#include "score/scoring/round_record.hpp"
#include "skirmish/playable/playable_skirmish.hpp"

namespace fairshot::harness {
namespace {

template <typename BuiltIn>
std::unique_ptr<Playable> make_built_in(const MatchSetup& setup, Options& world) {
  return std::make_unique<BuiltIn>(setup, world);
}

const std::array<GameMaker, 3> live_games = {{{"dogfight", make_built_in<sim::PlayableDogfight>},
                                              {"infantry", make_built_in<sim::PlayableInfantry>},
                                              {"skirmish", make_built_in<sim::PlayableSkirmish>}}};

struct Agreement {
  double percent() const { return 100.0 * agreed / contested; }

  int contested = 0, agreed = 0;
};

/// Both accounts of the rounds of the same ticks. The match goes on after those, so that the server hears of them all.
class TwoAccounts final : public MatchObserver {
 public:
  static constexpr Tick first_tick = 300;

  explicit TwoAccounts(Tick last_tick) : last_tick_(last_tick) {}

  void round_scored(const RoundRecord& round, const ShotRow& row) override {
    if (!is_compared(round.key) || !row.contested()) return;
    ++scored.contested;
    scored.agreed += row.agrees() ? 1 : 0;
    if (row.ghost_m) scored_ghost_m += *row.ghost_m;
  }

  void server_updated(const Playable& /*game*/, Server& server, double /*now_s*/) override {
    const Bytes rows = server.shot_rows(1, log.empty());
    log.append(reinterpret_cast<const char*>(rows.data()), rows.size());
    for (const ContestedHit& hit : server.contested()) {
      const bool agrees = hit.seen == hit.registered;
      if (!is_compared(hit.round)) continue;
      unreported += hit.reported ? 0 : 1;
      if (!hit.reported || hit.overkill || (agrees && (!hit.seen || hit.on_scenery))) continue;
      ++live.contested;
      live.agreed += agrees ? 1 : 0;
      live_ghost_m += hit.ghost_m;
    }
    totals = {};
    for (ClientId client = 0; client < 8; ++client) {
      const PlayerFairness fairness = server.fairness(client);
      totals.contested += static_cast<int>(fairness.reported.contested);
      totals.agreed += static_cast<int>(fairness.reported.agreed);
      ASSERT_EQ(fairness.evidence.false_reports, 0);
    }
    for (const FlightPiece& piece : server.flight_pieces()) {
      if (piece.save == 1) flight.append(reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size());
    }
    if (server.tick() == 2 * first_tick) server.save_flight();
  }

  Agreement scored, live, totals;
  int unreported = 0;
  double scored_ghost_m = 0, live_ghost_m = 0;
  std::string log, flight;

 private:
  bool is_compared(const Key& round) const { return round.tick >= first_tick && round.tick <= last_tick_; }

  Tick last_tick_;
};

struct LiveCase {
  const char *game, *keys;
  bool lethal;
  int loss_percent;
  double most_agreement;  ///< So that a server which always said 100 would fail.
};

class LiveAgreement : public ::testing::TestWithParam<LiveCase> {};
INSTANTIATE_TEST_SUITE_P(
    At200Ms, LiveAgreement,
    ::testing::Values(
        LiveCase{"dogfight", "", false, 0, 100}, LiveCase{"dogfight", "", true, 20, 100},
        LiveCase{"dogfight", "", true, 50, 100}, LiveCase{"dogfight", "netcode.policy = 'none'", false, 50, 50},
        LiveCase{"dogfight", "netcode.policy = 'extrapolate'", true, 20, 95}, LiveCase{"infantry", "", true, 0, 100},
        LiveCase{"infantry", "", false, 20, 100}, LiveCase{"infantry", "", true, 50, 97},
        LiveCase{"infantry", "netcode.policy = 'none'", true, 20, 80},
        LiveCase{"infantry", "netcode.late_window_ms = 0", false, 50, 90}, LiveCase{"skirmish", "", true, 0, 100},
        LiveCase{"skirmish", "", true, 50, 95}, LiveCase{"skirmish", "world.feature = 'grenade'", true, 20, 100},
        LiveCase{"skirmish", "world.feature = 'wallbang'", false, 50, 100},
        LiveCase{"skirmish", "netcode.policy = 'none'", false, 20, 90}));

TEST_P(LiveAgreement, IsWithinAPointOfTheScorers) {
  const LiveCase& played = GetParam();
  constexpr int compared_s = 25, after_s = 8;
  const std::string scenario = fmt::format(
      "game = '{}'\nduration_s = {}\nlethal = {}\n{}\n[[clients]]\ncount = 8\n"
      "link = {{ rtt_ms = 200, jitter_ms = 10, loss = {} }}",
      played.game, compared_s + after_s, played.lethal, played.keys, played.loss_percent / 100.0);
  TwoAccounts accounts(60 * compared_s);
  const MatchSpec spec = parse_cases(scenario, "live", {.games = live_games}).at(0).match;
  play_match(spec, 1, {.observers = {&accounts}, .flight_s = 5});
  fmt::print("agreement: {} {} | lethal {} | {}% | {} contested | scorer {:.2f} | server {:.2f}\n", played.game,
             played.keys, played.lethal, played.loss_percent, accounts.scored.contested, accounts.scored.percent(),
             accounts.live.percent());
  EXPECT_GT(accounts.scored.contested, 100);
  EXPECT_LE(accounts.scored.percent(), played.most_agreement);
  EXPECT_NEAR(accounts.live.percent(), accounts.scored.percent(), 1);
  EXPECT_NEAR(accounts.live.contested, accounts.scored.contested, 2 + 0.01 * accounts.scored.contested);
  EXPECT_EQ(accounts.unreported, 0);
  if (spec.settings.policy == Policy::reconstruct) {
    EXPECT_NEAR(accounts.live_ghost_m, accounts.scored_ghost_m, 0.15 * accounts.scored_ghost_m);
  }

  ShotLog log(std::nullopt);
  std::istringstream file(accounts.log);
  log.read(file, "server.csv");
  log.finish();
  std::vector<std::string> notes;
  const CaseSummary logged = score_log(log, {}, notes).cases.at(0);
  EXPECT_EQ(logged.metrics.at("contested"), accounts.totals.contested);
  EXPECT_NEAR(100 * logged.metrics.at("agreement"), accounts.totals.percent(), 0.01);
  EXPECT_TRUE(logged.metrics.contains("score"));

  // With no briefing, a game is made with its default options.
  const bool is_default_world = !std::string_view(played.keys).starts_with("world.");
  const std::vector<std::string> notices = convert_flight(accounts.flight, "server.fsflight", live_games).notices;
  EXPECT_EQ(std::ranges::count_if(notices, [](auto& each) { return each.find("scenery") != each.npos; }),
            is_default_world ? 0 : 1);
}

}  // namespace
}  // namespace fairshot::harness
