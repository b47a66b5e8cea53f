// Cases worked out on paper. At 10 Hz, a round leaves the origin in step 5 at 100 m/s along x, and so is at x = 10 at
// tick 5. The target is a 2 m cube at x = 26, whose face the round reaches half way through step 7.
#include "score/scoring/scorer.hpp"

#include <gtest/gtest.h>

#include "crates.hpp"
#include "support/row_observer.hpp"

namespace fairshot::harness::paper {
namespace {

class ScorerOnPaper : public ::testing::Test {
 protected:
  /// Plays ticks 1 to 20, of which 3 to 12 are scored. The truth is final two ticks later.
  void play() {
    testing::RowObserver rows([&](const ShotRow& scored) {
      row = scored;
      true_target = scored.truth.target;
    });
    Scorer scorer(game, settings, {&rows});
    ClientScorer& client = scorer.add_client({});
    scorer.assign_seat(0, client);
    client.score_ticks(3, 12);
    for (Tick tick = 1; tick <= 20; ++tick) {
      const auto at = [tick](Tick due, const auto& event) { return std::span(&*event, tick == due ? 1 : 0); };
      const auto maybe = [&](Tick due, const auto& event) { return event ? at(due, event) : decltype(at(0, event)){}; };
      const auto entities = world(drawn, tick);
      std::vector<Drawn> frame;
      frame.reserve(entities.size());
      for (const EntityView& entity : entities) frame.push_back({entity, {entity.as<Crate>().position}});
      const std::optional confirmation = HitEvent{.verdict = Verdict::confirmed, .round = round_key};
      client.drew_tick(tick, entities);
      client.drew_frame({0, 100 + tick * 0.1, 1, frame, maybe(5, client_round), at(confirmed_at, confirmation)});

      const std::optional input = SettledInput{0, tick, tick != lost_input};
      scorer.server_updated({maybe(5, server_round), maybe(7, hit), at(tick, input), maybe(7, clamp)});
      if (hit_twice && tick == 7) scorer.server_updated({.hits = at(7, std::as_const(hit))});
      scorer.finalise(tick - 2, world(truth, tick - 2));
    }
    EXPECT_EQ(client.settled(), confirmed_at != 0);
    tally = client.finish();
  }

  std::vector<EntityView> world(const Track& track, Tick tick) {
    std::vector<EntityView> entities{{shooter, 0, 0, 0, &shooter_crate}};
    if (const auto placed = track(tick)) {
      target_crate = placed->crate;
      entities.push_back({target, 0, 1, placed->teleports, &target_crate});
    }
    return entities;
  }

  double metric(std::string_view name) const { return find_metric(name)->value(tally).value_or(-1); }
  void aim(Shot shot) { client_round = server_round = {shot, round_key, 0}; }

  Range game;
  Settings settings{.tick_hz = 10};
  Crate shooter_crate, target_crate;
  Track drawn = standing(0), truth = standing(0);
  std::optional<FiredRound> client_round = FiredRound{{.velocity_mps = {100, 0, 0}}, round_key, 0};
  std::optional<FiredRound> server_round = client_round;
  std::optional<Hit> hit =
      Hit{round_key, 0, 0, target, 10, 7, 0.5F, {{26, 0, 0}}, {25, 0, 0}, {-1, 0, 0}, {100, 0, 0}, 1};
  std::optional<Clamp> clamp;
  Tick lost_input = 0, confirmed_at = 9;
  bool hit_twice = false;

  ShotRow row;
  std::string true_target;
  Tally tally;
};

/// A holder at the origin, and a peeker at x = 26 who runs along -y from behind the wall. The line between them clears
/// once the peeker's y is 0 or less: on its own screen at tick 10, and on the holder's `lag` ticks later.
Tally peek_on_paper(Tick lag, float holder_mps) {
  Range game;
  game.wall_from_y = 0.01;
  Scorer scorer(game, {.tick_hz = 10});
  const std::array clients{&scorer.add_client({}), &scorer.add_client({})};
  for (ClientScorer* client : clients) client->score_ticks(3, 25);
  for (Tick tick = 1; tick <= 25; ++tick) {
    const double now_s = 0.1 * tick;
    for (const ClientId seat : {0, 1}) {
      const Crate holder{{}, {0, 0, holder_mps}}, peeker{{26, 10.0 - tick + (seat == 0 ? lag : 0), 0}, {0, -10, 0}};
      clients[seat]->drew_tick(tick, std::vector<EntityView>{{shooter, 0, 0, 0, &holder}, {target, 0, 1, 0, &peeker}});
      clients[seat]->drew_frame({.client = seat, .now_s = now_s + 500 * seat, .fraction = 1, .match_s = now_s});
    }
    const Hit by_peeker{.client = 1, .target = shooter}, by_holder{.client = 0, .target = target};
    if (tick == 12 || tick == 14) scorer.server_updated({.hits = {&by_peeker, 1}, .match_s = now_s});
    if (tick == 17) scorer.server_updated({.hits = {&by_holder, 1}, .match_s = now_s});
  }
  EXPECT_EQ(clients[0]->finish().peeks, 0U);
  return clients[1]->finish();
}

TEST(PeekOnPaper, TheAdvantageIsTheTimeBetweenTheTwoScreens) {
  const Metric &sight = *find_metric("peek_advantage_ms"), &hit = *find_metric("peek_hit_advantage_ms");
  EXPECT_NEAR(sight.value(peek_on_paper(3, 0)).value(), 300, 1e-6);
  EXPECT_NEAR(sight.value(peek_on_paper(-1, 0)).value(), -100, 1e-6);
  EXPECT_NEAR(hit.value(peek_on_paper(3, 0)).value(), 500, 1e-6);
  EXPECT_FALSE(sight.value(peek_on_paper(3, 1)));
}

/// The client runs to tick `ahead_to` while the server is at tick 2, firing the usual round in step 5. Its clock then
/// goes back, and both sides play ticks 3 to 20.
struct ResyncOnPaper {
  Tick ahead_to = 9;
  bool client_fires_again = true, server_fires = true;
  std::vector<std::tuple<std::uint64_t, bool, std::optional<Cause>>> rows;  ///< Number, contested and cause.

  Tally play() {
    Range game;
    testing::RowObserver observer(
        [&](const ShotRow& row) { rows.emplace_back(row.round, row.contested(), row.cause); });
    Scorer scorer(game, {.tick_hz = 10}, {&observer});
    ClientScorer& client = scorer.add_client({});
    scorer.assign_seat(0, client);
    client.score_ticks(3, 12);
    const Crate own, other{{26, 0, 0}};
    const std::vector<EntityView> entities{{shooter, 0, 0, 0, &own}, {target, 0, 1, 0, &other}};
    const FiredRound round{{.velocity_mps = {100, 0, 0}}, round_key, 0};
    const Hit hit{round_key, 0, 0, target, 10, 7, 0.5F, {{26, 0, 0}}, {25, 0, 0}, {-1, 0, 0}, {100, 0, 0}, 1};
    const HitEvent confirmation{.verdict = Verdict::confirmed, .round = round_key};
    const auto only_if = [](bool is_due, const auto& event) { return std::span(&event, is_due ? 1 : 0); };
    double now_s = 0;
    const auto draw = [&](Tick tick, bool fires, bool is_confirmed) {
      client.drew_tick(tick, entities);
      client.drew_frame(
          {0, now_s += 0.1, 1, {}, only_if(fires && tick == 5, round), only_if(is_confirmed, confirmation)});
    };
    for (Tick tick = 1; tick <= ahead_to; ++tick) draw(tick, true, false);
    for (Tick tick = 3; tick <= 20; ++tick) {
      draw(tick, client_fires_again, server_fires && tick == 9);
      scorer.server_updated({only_if(server_fires && tick == 5, round), only_if(server_fires && tick == 7, hit)});
      scorer.finalise(tick - 2, entities);
    }
    EXPECT_TRUE(client.settled());
    return client.finish();
  }
};

TEST(ResyncOnPaper, AnAbandonedHitIsLostAndTheRoundThatTakesItsKeyIsFair) {
  ResyncOnPaper paper;
  const Tally tally = paper.play();
  const std::uint64_t number = round_key.number();
  EXPECT_EQ(paper.rows,
            (decltype(paper.rows){{number, true, std::nullopt}, {number + (1ULL << 40), true, Cause::input_lost}}));
  EXPECT_EQ(find_metric("score")->value(tally), 50);
  EXPECT_EQ(tally.viewed_us, 1'000'000U) << "each of the ten scored ticks is judged once";
}

TEST(ResyncOnPaper, AnAbandonedRoundHasOneRowWhetherOrNotTheServerFiresIt) {
  for (const bool server_fires : {false, true}) {
    ResyncOnPaper paper{.client_fires_again = false, .server_fires = server_fires};
    paper.play();
    const auto cause = server_fires ? std::nullopt : std::optional(Cause::input_lost);
    EXPECT_EQ(paper.rows, (decltype(paper.rows){{round_key.number(), true, cause}}));
  }
}

TEST(ResyncOnPaper, ARoundThatWasStillInFlightHitsNothing) {
  ResyncOnPaper paper{.ahead_to = 6, .client_fires_again = false, .server_fires = false};
  paper.play();
  EXPECT_EQ(paper.rows, (decltype(paper.rows){{round_key.number(), false, std::nullopt}}));
}

TEST_F(ScorerOnPaper, AFairHitScoresFullMarks) {
  play();
  EXPECT_EQ(metric("rounds"), 1);
  EXPECT_EQ(metric("score"), 100);
  for (const char* name : {"agreement", "true_agreement", "part_agreement", "outcome_agreement", "inputs_applied"}) {
    EXPECT_EQ(metric(name), 1) << name;
  }
  EXPECT_EQ(metric("ghost_p95_m"), 0);
  EXPECT_NEAR(*row.confirm_ms, 250, 1e-3);  // From tick 6.5 to tick 9.
  EXPECT_EQ(tally.of_weapon("bullet").shots, tally.shots);
  EXPECT_EQ(tally.inputs, 10U);
}

TEST_F(ScorerOnPaper, ADoubleMissIsNotContestedAndGivesNoScore) {
  drawn = truth = standing(1.001);
  hit.reset();
  play();
  EXPECT_EQ(metric("rounds"), 1);
  EXPECT_EQ(metric("contested"), 0);
  EXPECT_EQ(metric("score"), -1);
}

TEST_F(ScorerOnPaper, CatchesAHitAwardedToTheWrongTarget) {
  hit->target = bystander;
  play();
  EXPECT_EQ(metric("score"), 0);
  EXPECT_EQ(metric("agreement"), 0);
  EXPECT_EQ(metric("true_agreement"), 0);
}

TEST_F(ScorerOnPaper, CatchesAHitThatWasNeverSeen) {
  drawn = standing(1.5);
  play();
  EXPECT_EQ(metric("agreement"), 0);
  EXPECT_EQ(metric("true_agreement"), 1);
  EXPECT_EQ(row.cause, Cause::view_error);
  EXPECT_NEAR(metric("view_error_p95_m"), 1.5, 0.015);
}

TEST_F(ScorerOnPaper, MeasuresTheGhostItselfAtTheMomentOfImpact) {
  // Truly at y = 1 at tick 6, and y = 2 at tick 7. The server's own account of the point is wrong, and is not used.
  truth = [](Tick tick) { return Placed{{{26, tick - 5.0, 0}}}; };
  hit->point.y = 1.5;
  play();
  EXPECT_NEAR(*row.ghost_m, 1.5, 1e-6);
  EXPECT_EQ(metric("agreement"), 1);
  EXPECT_EQ(metric("score"), 0);
  EXPECT_EQ(row.cause, Cause::ghost_too_far);
  EXPECT_EQ(true_target, "");
}

TEST_F(ScorerOnPaper, MeasuresTheGhostOnThePartAsItWasPosed) {
  aim({.origin = {0, 0, 3}, .velocity_mps = {100, 0, 0}});
  drawn = [](Tick) { return Placed{{.position = {26, 0, 0}, .lid_m = 3}}; };
  truth = [](Tick) { return Placed{{.position = {26, 0, 0}, .lid_m = 2.25}}; };
  play();
  EXPECT_NEAR(*row.ghost_m, 0.75, 1e-6);
  EXPECT_EQ(metric("score"), 100);
  EXPECT_EQ(metric("part_agreement"), 0);
}

TEST_F(ScorerOnPaper, AsksTheGameWhatTheSeenHitWouldHaveDone) {
  drawn = truth = standing(0.5);
  play();
  EXPECT_EQ(metric("part_agreement"), 1);
  EXPECT_EQ(metric("outcome_agreement"), 0);
}

TEST_F(ScorerOnPaper, AGameThatGivesNoOutcomeHasNoOutcomeAgreement) {
  game.knows_outcomes = false;
  play();
  EXPECT_EQ(metric("score"), 100);
  EXPECT_EQ(metric("outcome_agreement"), -1);
}

TEST_F(ScorerOnPaper, ScoresAtOtherFairDistancesToo) {
  using Scores = std::array<double, 4>;
  const auto scores = [&](double ghost_m) {
    truth = standing(ghost_m);
    play();
    return Scores{metric("score_quarter"), metric("score_half"), metric("score"), metric("score_double")};
  };
  EXPECT_EQ(scores(0.24), (Scores{100, 100, 100, 100}));
  EXPECT_EQ(scores(0.26), (Scores{0, 100, 100, 100}));
  EXPECT_EQ(scores(0.51), (Scores{0, 0, 100, 100}));
  EXPECT_EQ(scores(1.99), (Scores{0, 0, 0, 100}));
  EXPECT_EQ(scores(2.01), (Scores{0, 0, 0, 0}));
  game.wall_from_y = 0.5;
  EXPECT_EQ(scores(1.5), (Scores{0, 0, 0, 0})) << "no distance excuses a hit behind cover";
}

TEST_F(ScorerOnPaper, CatchesAVictimBehindCover) {
  // The line to the true point (25, 0.75) passes the wall at y = 0.54.
  truth = standing(0.75);
  game.wall_from_y = 0.5;
  play();
  EXPECT_EQ(metric("behind_cover"), 1);
  EXPECT_EQ(metric("score"), 0);
  EXPECT_EQ(row.cause, Cause::behind_cover);
  EXPECT_EQ(metric("uncovered_agreement"), -1);

  game.wall_from_y = 0.7;
  play();
  EXPECT_EQ(metric("score"), 100);
}

TEST_F(ScorerOnPaper, AWallStopsTheRound) {
  game.wall_from_y = -1;
  hit.reset();
  play();
  EXPECT_EQ(metric("contested"), 0);
  EXPECT_EQ(true_target, "");
}

TEST_F(ScorerOnPaper, ARoundThatNeverReachedTheServerCounts) {
  server_round.reset();
  hit.reset();
  play();
  EXPECT_EQ(row.cause, Cause::not_fired);
  shooter_crate.alive = false;
  play();
  EXPECT_EQ(row.cause, Cause::shooter_dead);
  lost_input = 5;
  play();
  EXPECT_EQ(row.cause, Cause::input_lost);
  EXPECT_EQ(metric("score"), 0);
  EXPECT_EQ(metric("true_agreement"), 0);
  EXPECT_EQ(metric("inputs_applied"), 0.9);
}

TEST_F(ScorerOnPaper, ARoundRefusedForItsLatenessIsStillUnfair) {
  hit.reset();
  clamp = {0, 7, target, Clamp::Cause::unseen};
  play();
  EXPECT_EQ(row.cause, Cause::late_round);
  server_round.reset();
  clamp = {0, 5, shooter, Clamp::Cause::late};
  play();
  EXPECT_EQ(row.cause, Cause::late_round);
  EXPECT_EQ(metric("score"), 0);
  clamp->tick = 6;
  play();
  EXPECT_EQ(row.cause, Cause::not_fired);
}

TEST_F(ScorerOnPaper, ARoundThatOnlyTheServerFiredCounts) {
  client_round.reset();
  play();
  EXPECT_EQ(metric("score"), 0);
  EXPECT_EQ(row.cause, Cause::server_only);
}

TEST_F(ScorerOnPaper, ARoundThatHitsTwiceIsUnfair) {
  hit_twice = true;
  play();
  EXPECT_EQ(row.cause, Cause::repeated);
}

TEST_F(ScorerOnPaper, NamesWhyASeenHitWasRefused) {
  hit.reset();
  const auto cause = [&] { return play(), row.cause; };
  EXPECT_EQ(cause(), Cause::view_error);
  server_round->velocity_mps.y = 8;  // 2 m off after 0.25 s.
  EXPECT_EQ(cause(), Cause::muzzle_mismatch);
  server_round = client_round;
  drawn = standing(0.9999);
  EXPECT_EQ(cause(), Cause::graze);
  clamp = {0, 7, target, Clamp::Cause::distance};
  EXPECT_EQ(cause(), Cause::clamped);
  server_round->velocity_mps.y = 40;  // 10 m off, which is more than any clamp could have moved the target.
  EXPECT_EQ(cause(), Cause::muzzle_mismatch);
  server_round->velocity_mps.y = 0.4F;
  EXPECT_EQ(cause(), Cause::clamped);
  server_round = client_round;
  lost_input = 7;
  EXPECT_EQ(cause(), Cause::view_guessed);
  clamp->cause = Clamp::Cause::cover;
  EXPECT_EQ(cause(), Cause::victim_covered);
  truth = [](Tick tick) { return Placed{{.position = {26, 0, 0}, .alive = tick < 6}}; };
  EXPECT_EQ(cause(), Cause::target_dead);
  EXPECT_EQ(metric("score"), 0);
}

TEST_F(ScorerOnPaper, TheHitThatEndsItsTargetIsStillTrueAndFair) {
  const Track removed = [](Tick tick) { return tick < 7 ? standing(0)(tick) : std::nullopt; };
  const Track respawned = [](Tick tick) { return tick < 7 ? Placed{{{26, 0, 0}}} : Placed{{{500, 0, 0}}, 1}; };
  const Track killed = [](Tick tick) { return Placed{{.position = {26, 0, 0}, .alive = tick < 7}}; };
  for (const Track& end : {removed, respawned, killed}) {
    truth = end;
    play();
    EXPECT_EQ(metric("score"), 100);
    EXPECT_EQ(metric("true_agreement"), 1);
  }
}

TEST_F(ScorerOnPaper, NothingIsHitBetweenTheEndsOfATeleport) {
  hit.reset();
  std::uint8_t jumps = 0;
  drawn = [&](Tick tick) { return tick < 7 ? Placed{{{26, -5, 0}}} : Placed{{{26, 5, 0}}, jumps}; };
  play();
  EXPECT_EQ(metric("contested"), 1);
  EXPECT_NEAR(metric("pop_p99_m"), 10, 0.1);
  jumps = 1;
  play();
  EXPECT_EQ(metric("contested"), 0);
  EXPECT_EQ(metric("pop_p99_m"), 0);
}

TEST_F(ScorerOnPaper, SteadyAccelerationIsNoPop) {
  drawn = [](Tick tick) { return Placed{{{26, 0.05 * tick * tick, 0}, {0, static_cast<float>(tick), 0}}}; };
  play();
  EXPECT_EQ(tally.pop_m.count(), 10U);
  EXPECT_EQ(metric("pop_p99_m"), 0);
}

TEST_F(ScorerOnPaper, ARoundFliesFromItsFractionForItsLifetimeAndNoLonger) {
  // Five steps, less the first half of the first: 45 m.
  aim({.fraction = 0.5F, .velocity_mps = {100, 0, 0}});
  hit.reset();
  for (const double face_x : {44.99, 45.01}) {
    drawn = [&](Tick) { return Placed{{{face_x + 1, 0, 0}}}; };
    play();
    EXPECT_EQ(metric("contested"), face_x < 45 ? 1 : 0);
  }
}

TEST_F(ScorerOnPaper, ARayWithANegativeFractionStrikesInTheStepBefore) {
  // The target crosses y = 0 at tick 3.75.
  drawn = [](Tick tick) { return Placed{{{26, 10 * (tick - 3.75), 0}}}; };
  hit.reset();
  for (const float fraction : {-0.25F, 0.75F, -0.5F}) {
    aim({.kind = 1, .fraction = fraction, .velocity_mps = {1, 0, 0}});
    play();
    EXPECT_EQ(metric("contested"), fraction == -0.25F ? 1 : 0);
  }
}

TEST_F(ScorerOnPaper, AConfirmationThatNeverComesCountsAsTheTimeWaited) {
  confirmed_at = 0;
  play();
  EXPECT_NEAR(*row.confirm_ms, 1350, 1e-3);
}

}  // namespace
}  // namespace fairshot::harness::paper
