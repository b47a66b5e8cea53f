#include <gmock/gmock.h>

#include "support/armoury.hpp"

namespace fairshot::testing {
namespace {

TEST(Cover, ThatTheShooterHasNotHeardOfProtectsFromEveryKindOfHit) {
  for (const Arm arm : {rifle, piercer, dart, blast, sword}) {
    for (const bool protects : {true, false}) {
      ArmouryMatch match({.settings = {.protect_cover = protects}});
      ArmouryPlayer& shooter = match.join({}, 0.3);
      match.dummy({2, 0, 0});
      match.play(2);
      match.put(door_type, {.position = {1, 0, 0}});
      match.fire(shooter, arm);
      SCOPED_TRACE(static_cast<int>(arm));
      EXPECT_EQ(shooter.count(Verdict::predicted), 1);
      EXPECT_EQ(match.hits.size(), protects ? 0 : 1);
      EXPECT_EQ(match.count(Clamp::Cause::cover), protects ? 1 : 0);
      EXPECT_EQ(shooter.count(Verdict::cancelled), protects ? 1 : 0);
    }
  }
}

TEST(Cover, ThatHasBrokenOrGoneRefusesNothing) {
  for (const bool is_removed : {true, false}) {
    ArmouryMatch match;
    ArmouryPlayer& shooter = match.join({}, 0.2);
    const EntityId victim = match.dummy({9, 0, 0}), door = match.put(door_type, {.position = {5, 0, 0}});
    match.play(2);
    if (is_removed) match.server.world().remove(door);
    if (!is_removed) match.server.world().edit_as<Pawn>(door)->alive = false;
    match.play(0.4);
    match.fire(shooter, rifle);
    EXPECT_EQ(match.victims(), std::vector{victim});
    EXPECT_EQ(match.count(Clamp::Cause::cover), 0);
  }
}

TEST(Cover, HidesAShooterThatHoldsItsInputsBack) {
  for (const double hold_s : {0.0, 0.7}) {
    ArmouryMatch match;
    ArmouryPlayer& peeker = match.join({.position = {0, 0.1, 0}}, 0.03);
    const EntityId holder = match.join({.position = {60, 0, 0}}, 0.03).pawn;
    match.put(door_type, {.position = {5, 2, 0}});
    match.play(2);
    peeker.up.held_until_s = match.now_s + hold_s;
    int frame = 0;
    peeker.before_frame = [&] {
      const int quarter = frame++ / 8;
      peeker.input.push = quarter > 3 ? 0.0F : quarter == 1 || quarter == 2 ? 50 : -50;
      peeker.input.trigger = quarter <= 3;
      peeker.aim_at({60, 0, 0});
    };
    match.play(3);
    EXPECT_EQ(std::ranges::count(match.hits, holder, &Hit::target) == 0, hold_s > 0);
  }
}

/// A shooter holds its trigger on a guard, both at 200 ms.
struct Duel {
  Duel() { match.play(2), shooter.input.trigger = true; }

  ArmouryMatch match;
  ArmouryPlayer& shooter = match.join({}, 0.2);
  std::map<Tick, bool> was_up;  ///< As the guard's own client predicted it.
  ArmouryPlayer& guard = match.join({.position = {3, 0, 0}}, 0.2, {.on_tick = [this](const Client& client) {
                                      for (const EntityView& each : client.tick_entities()) {
                                        if (each.owner == client.id()) was_up[client.tick()] = each.as<Pawn>().crouched;
                                      }
                                    }});
};

TEST(Defence, NoHitGoesThroughAShieldThatWasUpAndNoneIsLostWhileItIsDown) {
  for (const double loss : {0.0, 0.2, 0.5}) {
    for (const Arm arm : {rifle, dart, blast}) {
      Duel duel;
      for (ArmouryPlayer& each : duel.match.players) each.up.loss = each.down.loss = loss;
      duel.shooter.input.weapon = arm;
      duel.guard.before_frame = [&] { duel.guard.input.crouch = std::fmod(duel.match.now_s, 0.9) < 0.45; };
      duel.match.play(20);
      duel.shooter.input.trigger = false;
      duel.match.play(2);
      SCOPED_TRACE(::testing::Message() << "loss " << loss << ", arm " << static_cast<int>(arm));
      int body_hits = 0;
      for (const Hit& hit : duel.match.hits) {
        if (hit.part_id == shield_part) continue;
        ++body_hits;
        EXPECT_FALSE(duel.was_up.at(hit.tick));
      }
      EXPECT_GT(body_hits, 200);
      EXPECT_GT(duel.match.count(Clamp::Cause::defence), 150);
      for (const Clamp& clamp : duel.match.clamps)
        EXPECT_TRUE(clamp.cause != Clamp::Cause::defence || duel.was_up.at(clamp.tick));
      // A hit that waited is not cancelled first.
      EXPECT_EQ(std::ranges::count(duel.shooter.hits, true, &HitEvent::was_predicted), std::ssize(duel.match.hits));
      EXPECT_FALSE(duel.match.server.validate());
    }
  }
}

TEST(Defence, AShieldDoesNotProtectTheBack) {
  ArmouryMatch match;
  ArmouryPlayer& shooter = match.join({.position = {9, 0, 0}}, 0.2);
  match.join({}, 0.2).input.crouch = true;
  match.play(2);
  match.fire(shooter, rifle, {-1, 0, 0});
  ASSERT_EQ(match.hits.size(), 1);
  EXPECT_EQ(match.hits[0].part_id, body_part);
}

/// Plays until the next hit, and returns how many ticks after its step it was awarded.
Tick wait_for_hit(ArmouryMatch& match) {
  const std::size_t count = match.hits.size();
  for (int ms = 0; ms < 2000 && match.hits.size() == count; ++ms) match.play(0.001);
  return match.hits.size() > count ? match.server.tick() - match.hits[count].tick : -1;
}

TEST(Defence, ASilentVictimDelaysOnlyTheRoundThatMeetsItAndOnlyBriefly) {
  ArmouryMatch match;
  ArmouryPlayer& shooter = match.join({}, 0.2);
  ArmouryPlayer& guard = match.join({.position = {3, 0, 0}}, 0.2);
  const EntityId behind = match.dummy({6, 0, 0}), aside = match.dummy({0, 6, 0});
  match.play(2);
  guard.up.held_until_s = match.now_s + 0.7;
  match.play(0.05);
  match.fire(shooter, piercer, {1, 0, 0}, 0.04);
  match.fire(shooter, piercer, {0, 1, 0}, 0);
  EXPECT_EQ(wait_for_hit(match), 0);
  EXPECT_EQ(wait_for_hit(match), 9);
  EXPECT_EQ(match.victims(), (std::vector{aside, guard.pawn, behind}));
  match.play(2);
  EXPECT_EQ(shooter.count(Verdict::cancelled), 0);
}

/// What a piercing round does to two guards in a row, to those beside and behind them, and to the wall at the end.
struct Outcome {
  std::vector<std::tuple<EntityId, StrikeKind, int>> hits;
  std::vector<long> stops_cm;
};

/// The guards raise their shields just too late for the shooter to see it.
Outcome pierce_guards(Arm arm, std::array<bool, 2> raises, std::array<double, 2> held_s) {
  ArmouryMatch match;
  ArmouryPlayer& shooter = match.join({}, 0.3);
  const std::array guards = {&match.join({.position = {2, 0, 0}}, 0.3), &match.join({.position = {4, 0, 0}}, 0.3)};
  for (const Vec3d place : {Vec3d{0.5, 1.2, 0}, {2.8, -1.5, 0}, {14, 0, 0}, {13, 1.2, 0}}) match.dummy(place);
  match.build_wall({20, 0, 0}, {1, 9, 9});
  match.play(2);
  for (const int each : {0, 1}) {
    guards[each]->input.crouch = raises[each];
    guards[each]->up.held_until_s = match.now_s + 0.15 + held_s[each];
  }
  match.play(0.05);
  match.fire(shooter, arm);
  EXPECT_FALSE(match.server.validate());
  Outcome outcome;
  for (const Hit& hit : match.hits) outcome.hits.emplace_back(hit.target, hit.strike, hit.order);
  for (const Vec3d& stop : match.game.stops) outcome.stops_cm.push_back(std::lround(100 * stop.x));
  return outcome;
}

TEST(Defence, APiercingRoundEndsAsItWouldHaveIfEveryShieldHadComeOnTime) {
  for (const Arm arm : {piercer, dart, drill}) {
    for (const std::array raises : {std::array{false, false}, {true, false}, {false, true}, {true, true}}) {
      const Outcome on_time = pierce_guards(arm, raises, {0, 0});
      const auto is_direct = [](const auto& hit) { return std::get<StrikeKind>(hit) == StrikeKind::direct; };
      EXPECT_EQ(std::ranges::count_if(on_time.hits, is_direct), raises[0] ? 0 : raises[1] ? 1 : 3);
      for (const std::array held_s : {std::array{0.17, 0.0}, {0.0, 0.17}, {0.17, 0.19}}) {
        SCOPED_TRACE(::testing::PrintToString(std::tuple(static_cast<int>(arm), raises, held_s)));
        const Outcome late = pierce_guards(arm, raises, held_s);
        EXPECT_THAT(late.hits, ::testing::UnorderedElementsAreArray(on_time.hits));
        EXPECT_EQ(late.stops_cm, on_time.stops_cm);
      }
    }
  }
}

TEST(Defence, AVictimThatIsLateByHabitIsNotWaitedFor) {
  Duel duel;
  duel.shooter.input.trigger = false;
  duel.guard.before_frame = [&] {
    if (duel.match.now_s > duel.guard.up.held_until_s) duel.guard.up.held_until_s = duel.match.now_s + 0.4;
  };
  duel.match.play(5);
  for (int shot = 0; shot < 8; ++shot) {
    duel.match.fire(duel.shooter, rifle, {1, 0, 0}, 0);
    EXPECT_EQ(wait_for_hit(duel.match), 0);
  }
}

TEST(Defence, AVictimFiresNothingInTheTimeThatItsDeathWaited) {
  for (const double hold_s : {0.2, 0.25, 0.3}) {
    Duel duel;
    duel.shooter.input.trigger = false;
    duel.match.game.damage = 100;
    duel.match.server.world().edit_as<Pawn>(duel.shooter.pawn)->health = 100'000;
    duel.guard.input = {.aim = {-1, 0, 0}, .trigger = true};
    duel.guard.up.held_until_s = duel.match.now_s + hold_s;
    duel.match.fire(duel.shooter, rifle);
    const auto kill = std::ranges::find(duel.match.hits, duel.guard.pawn, &Hit::target);
    ASSERT_NE(kill, duel.match.hits.end());
    for (const Hit& hit : duel.match.hits) EXPECT_LE(hit.round.tick, kill->tick);
  }
}

TEST(Barriers, AreRefusedWhenTheyMakeNoSense) {
  const auto error_after = [](auto change) {
    Description description = Armoury().described;
    change(description.types);
    return check(description).value_or(Error{}).message;
  };
  EXPECT_TRUE(error_after([](auto& types) { types[door_type].hull.clear(); }).ends_with("cover needs a hull"));
  EXPECT_TRUE(error_after([](auto& types) { types[door_type].shield_layers = 1; }).ends_with("no shield_layers"));
  EXPECT_TRUE(error_after([](auto& types) { types[guard_type].shield_layers = 4; }).ends_with("its shield_layers"));
  EXPECT_TRUE(error_after([](auto& types) { types[guard_type].shield_layers = 3; }).ends_with("a layer of its own"));
}

}  // namespace
}  // namespace fairshot::testing
