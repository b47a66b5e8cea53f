// Grenades, blinks, riders and a ball, each worked out on paper.
#include <nlohmann/json.hpp>

#include "alley.hpp"
#include "compare/results/case_totals.hpp"

namespace fairshot::harness::alley {
namespace {

/// Thrown in step 5, it lies at x = 20 from `first` until it bursts, and is removed, in step 20. Ann is 2 m from it.
Script throwing(Tick first = 5, const std::function<void(Tick, Bodies&)>& change = {}) {
  return [=](Tick tick) {
    Bodies bodies{{me, {}, soldier, 0}, {ann, {{20, 2, 0}}, soldier, 1}};
    if (tick >= first && tick < 20) bodies.push_back({thing, {{tick == first ? 0.0 : 20.0, 0, 0}}, grenade, 0});
    if (change) change(tick, bodies);
    return bodies;
  };
}

class Grenade : public AlleyMatch {
 protected:
  Grenade() {
    kind() = {.name = "blast", .lifetime_s = 0, .blast_radius_m = 3};
    rounds = {{{.origin = {20, 0, 0}}, {thing, 20, 0}, 0}};
    drawn = throwing();
  }
};

TEST_F(Grenade, ItsThrowerIsWhomTheVictimMustHaveSeen) {
  play();
  EXPECT_EQ(metric("score"), 100);
  EXPECT_EQ(metric("unseen_hits"), 0);
  watcher_drew = throwing(5, [](Tick, Bodies& bodies) { bodies.erase(bodies.begin()); });
  play();
  EXPECT_EQ(metric("unseen_hits"), 1);
  EXPECT_EQ(rows[0].cause, Cause::unseen_shooter);
}

TEST_F(Grenade, ThatTheServerNeverThrewIsBlamedOnTheThrow) {
  server_fires = false;
  award = [](std::vector<Hit>& hits) { hits.clear(); };
  truth = throwing(99);
  const auto cause = [&] { return play(), rows.at(0).cause; };
  EXPECT_EQ(cause(), Cause::not_fired);
  truth = throwing(99, [](Tick tick, Bodies& bodies) { bodies[0].state.alive = tick != 5; });
  EXPECT_EQ(cause(), Cause::shooter_dead);
  lost_input = 5;
  EXPECT_EQ(cause(), Cause::input_lost);
}

TEST_F(Grenade, OnAVictimThatItsThrowerHadShotDeadIsOverkill) {
  game.described.rounds.push_back({.name = "ray", .instant_range_m = 100});
  rounds.push_back({{.kind = 1, .velocity_mps = {10, 1, 0}}, {me, 19, 0}, 0});
  truth = throwing(5, [](Tick tick, Bodies& bodies) { bodies[1].state.alive = tick < 19; });
  award = [](std::vector<Hit>& hits) { hits.pop_back(); };
  play();
  EXPECT_EQ(metric("overkill"), 1);
  EXPECT_EQ(metric("contested"), 1);

  // A blink that the victim's own client predicted ends no life, so the refused blast is not excused.
  truth = watcher_drew = throwing(5, [](Tick tick, Bodies& bodies) { bodies[1].teleports = tick >= 19; });
  play();
  EXPECT_EQ(metric("overkill"), 0);
  EXPECT_EQ(metric("contested"), 2);
  watcher_drew = throwing(5, [](Tick tick, Bodies& bodies) { bodies[1].teleports = tick >= 21; });
  play();
  EXPECT_EQ(metric("overkill"), 1) << "that was a respawn";
}

TEST_F(Grenade, AnswersThePressWhenItIsFirstDrawn) {
  add_to_frame = [](Tick tick, FrameReport& report) { report.pressed = tick == 5; };
  truth = throwing();
  play();
  EXPECT_EQ(metric("response_p95_ms"), 0);
  drawn = throwing(9);
  play();
  EXPECT_NEAR(metric("response_p95_ms"), 400, 4);
}

TEST(Spawns, WhatOutlastsTenSecondsIsItsOwnShooter) {
  const Alley game;
  const ScoringRules rules(game, {.tick_hz = 10});
  const AlleyState here, far{{50, 0, 0}};
  const std::vector<EntityView> entities{
      {ann, soldier, 0, 0, &far}, {me, soldier, 0, 0, &here}, {thing, grenade, 0, 0, &here}};
  SceneHistory scenes(rules);
  scenes.add(4, std::span(entities).first(2));
  Spawns spawns;
  spawns.add(rules, scenes.add(5, entities), 0);
  EXPECT_EQ(spawns.author_of(rules, {thing, 105}).entity, me);
  EXPECT_EQ(spawns.author_of(rules, {thing, 106}).entity, thing);
}

using PredictedThings = AlleyMatch;

TEST_F(PredictedThings, BoardingAndBlinkingAnswerAPress) {
  rounds.clear();
  add_to_frame = [](Tick tick, FrameReport& report) { report.pressed = tick == 5; };
  const auto boards_at = [](Tick first) {
    return [=](Tick tick) { return Bodies{{me, {.parent = tick >= first ? thing : EntityId{}}, soldier, 0}}; };
  };
  truth = boards_at(5);
  drawn = boards_at(6);
  play();
  EXPECT_NEAR(metric("response_p95_ms"), 100, 1);
  drawn = truth = [](Tick tick) { return Bodies{{me, {}, soldier, 0, tick >= 5}}; };
  play();
  EXPECT_EQ(metric("response_p95_ms"), 0);
}

TEST_F(PredictedThings, ABallAnswersWhenItGivesWay) {
  // The two are within 1.5 m, their half widths, from tick 9.
  const auto rolls_at = [](Tick first) {
    return [=](Tick tick) {
      return Bodies{{me, {{0.1 * tick, 0, 0}, {1, 0, 0}}, soldier, 0},
                    {thing, {{2.35, 0, 0}, {tick >= first ? 2.0F : 0.0F, 0, 0}}, ball}};
    };
  };
  rounds.clear();
  drawn = rolls_at(9);
  play();
  EXPECT_EQ(metric("response_p95_ms"), 0);
  drawn = rolls_at(12);
  play();
  EXPECT_NEAR(metric("response_p95_ms"), 300, 3);
}

TEST_F(PredictedThings, ARidersErrorIsItsErrorOnItsParent) {
  const auto riding = [](double parent_x, double local_x) {
    return [=](Tick) {
      return Bodies{{me,
                     {.position = {parent_x + local_x, 0, 0}, .parent = thing, .local_position = {local_x, 0, 0}},
                     soldier,
                     0}};
    };
  };
  rounds.clear();
  drawn = riding(5, 1);
  truth = riding(7, 1.25);
  add_to_frame = [](Tick tick, FrameReport& report) { report.corrections = tick >= 25 ? 1 : 0; };
  play();
  EXPECT_NEAR(metric("correction_p95_m"), 0.25, 0.003);
}

TEST_F(PredictedThings, CorrectionsAreSummedByTypeAndFieldAndKeptInTheResults) {
  // Tick 1 is not scored.
  const std::vector<Correction> told{{me, soldier, 1, 0, 9},
                                     {thing, ball, 20, 1, 2},
                                     {thing, ball, 21, 1, 0.5},
                                     {thing, grenade, 21, Correction::existence, 1}};
  add_to_frame = [&](Tick tick, FrameReport& report) {
    report.corrections = 0;
    if (tick == 25) report.corrected = told;
  };
  play();
  CaseTotals totals({"all"});
  const SeedTally stored = nlohmann::ordered_json(SeedTally{1, {{0, tally}}});
  totals.add(stored);
  totals.add({2, {{0, tally}}});
  Summary summary = new_summary();
  totals.describe(summary.cases.emplace_back());
  const auto fields = parse_summary(summary_json(summary), "summary").cases.at(0).corrections;
  ASSERT_EQ(fields.size(), 2U);
  EXPECT_EQ(std::tie(fields[0].type, fields[0].field, fields[0].unit), std::tuple("ball", "velocity", "m/s"));
  EXPECT_EQ(std::tie(fields[0].count, fields[0].mean_size, fields[0].largest_size), std::tuple(4U, 1.25, 2));
  EXPECT_NEAR(fields[0].per_min, 2 * 60 / 3.8, 1e-9);
  EXPECT_EQ(fields[1].field, "(existence)");
}

}  // namespace
}  // namespace fairshot::harness::alley
