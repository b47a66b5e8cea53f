#include <set>

#include "netcode/interaction/yard.hpp"

namespace fairshot::testing {
namespace {

long count_of(const auto& events, Verdict verdict) {
  return std::ranges::count_if(events, [&](const auto& event) { return event.verdict == verdict; });
}

class AtEachLoss : public ::testing::TestWithParam<double> {
 protected:
  YardPlayer& join(Vec3d position) { return match.join(position, 0.2, GetParam()); }
  void settle() {
    match.play(4);
    for (YardPlayer& player : match.players) player.corrections.clear();
  }
  YardMatch match;
};
INSTANTIATE_TEST_SUITE_P(Interaction, AtEachLoss, ::testing::Values(0, 0.2, 0.5));

TEST_P(AtEachLoss, WalkersBlockEachOtherAsTheyWereDrawnAndAreNeverCorrected) {
  YardPlayer &left = join({-3, 0, 0}), &right = join({3, 0.3, 0});
  settle();
  int touching_frames = 0;
  for (YardPlayer* player : {&left, &right}) {
    player->after_frame = [&, player] {
      const Vec3d gap = player->drawn((player == &left ? right : left).walker)->pose.position -
                        player->drawn(player->walker)->pose.position;
      player->input.run = Vec3f(normalised(gap)) * 0.3F;
      touching_frames += length(gap) < 1.05 ? 1 : 0;
    };
  }
  match.play(8);
  EXPECT_GT(touching_frames, 300);
  EXPECT_EQ(left.corrections.size() + right.corrections.size(), 0);
}

TEST_P(AtEachLoss, ABallReactsAtOnceAndEndsWhereItWasPredicted) {
  YardPlayer &pusher = join({}), &onlooker = join({0, 10, 0}), &far_off = join({0, 100, 0});
  const EntityId ball = match.place(ball_type, {.position = {3, 0, 0}});
  settle();
  double least_gap_m = 9;
  pusher.after_frame = [&] {
    least_gap_m =
        std::min(least_gap_m, length(pusher.drawn(ball)->pose.position - pusher.drawn(pusher.walker)->pose.position));
  };
  pusher.input.run = {1, 0, 0};
  match.play(1.2);
  pusher.input = {.kick = 1};
  match.play(5);
  EXPECT_GT(match.truth(ball).position.x, 6);
  EXPECT_GT(match.truth(ball).position.y, 1);
  EXPECT_GT(least_gap_m, 0.9);
  EXPECT_EQ(pusher.corrections.size(), 0);
  EXPECT_EQ(pusher.drawn(ball)->owner, no_client);
  EXPECT_EQ(onlooker.drawn(ball)->pose.position, match.truth(ball).position);
  EXPECT_LT(length(far_off.drawn(ball)->pose.position - match.truth(ball).position), 0.002);
  EXPECT_EQ(onlooker.client.statistics().corrections, 0) << "that counts only its own entities";
}

TEST_P(AtEachLoss, AGunnerSitsOnACartThatAnotherDrivesAndHitsWhatItSees) {
  YardPlayer &driver = join({0, 500, 0}), &gunner = join({1, 0, 0}), &foe = join({0, 0, 40});
  const EntityId cart = match.place(cart_type, {}, driver.id);
  settle();
  gunner.input.ride = true;
  match.play(YardMatch::step_s * 3);
  EXPECT_EQ(gunner.drawn(gunner.walker)->as<Thing>().parent, cart);
  match.play(1);
  int frames = 0;
  for (YardPlayer& player : match.players) {
    player.after_frame = [&] {
      const Vec3d seat = player.drawn(cart)->pose.to_world({-1, 0, 2}),
                  rider = player.drawn(gunner.walker)->pose.position;
      EXPECT_LT(length(seat - rider), 0.01);
      const Vec3d foe_at = player.drawn(foe.walker)->pose.position;
      if (&player == &driver)
        player.input.run = {0.5F * std::cos(static_cast<float>(++frames) / 50), frames / 60 % 2 == 0 ? 0.5F : -0.5F, 0};
      player.input.aim = Vec3f(normalised(&player == &foe ? rider - foe_at : foe_at - rider));
      player.input.fire = &player != &driver && frames % 6 == 0 && frames < 900 ? 1 : 0;
    };
  }
  match.play(10);
  for (const YardPlayer* shooter : {&gunner, &foe}) {
    EXPECT_GT(count_of(shooter->hits, Verdict::predicted), 100);
    EXPECT_LE(count_of(shooter->hits, Verdict::cancelled), GetParam() < 0.5 ? 0 : 5);
  }
  EXPECT_LT(length(match.server.world().find(gunner.walker)->as<Thing>().position -
                   Pose{match.truth(cart).position, match.truth(cart).orientation}.to_world({-1, 0, 2})),
            1e-5);
  for (YardPlayer& player : match.players) player.after_frame = nullptr;
  gunner.input = {};
  match.play(2);
  EXPECT_FALSE(match.truth(gunner.walker).parent);
  EXPECT_EQ(gunner.corrections.size(), 0);
}

TEST_P(AtEachLoss, ASpawnIsDrawnAtOnceUnderItsFinalIdAndItsPushIsPredicted) {
  YardPlayer &thrower = join({}), &onlooker = join({20, 0, 0});
  settle();
  std::set<EntityId> seen_by_thrower, seen_by_onlooker;
  const auto note_bombs = [](const YardPlayer& player, std::set<EntityId>& seen) {
    for (const Drawn& each : player.client.frame()) {
      if (each.type == bomb_type) seen.insert(each.id);
    }
  };
  onlooker.after_frame = [&] { note_bombs(onlooker, seen_by_onlooker); };
  thrower.after_frame = [&] {
    note_bombs(thrower, seen_by_thrower);
    for (const Drawn& each : thrower.client.frame()) {
      const double step_m = length(each.pose.position - each.previous_pose.position);
      EXPECT_LT(each.type == bomb_type ? step_m : 0, 8 * YardMatch::step_s * 1.3);
    }
  };
  constexpr std::size_t bombs = 50;
  for (std::size_t i = 1; i <= bombs; ++i) {
    thrower.input.lob = 1;
    match.play(3 * YardMatch::step_s);
    ASSERT_EQ(seen_by_thrower.size(), i);
    match.play(0.2);
  }
  match.play(3);
  EXPECT_EQ(seen_by_thrower.size(), bombs);
  EXPECT_TRUE(std::ranges::includes(seen_by_thrower, seen_by_onlooker));
  EXPECT_GT(seen_by_onlooker.size(), bombs * 9 / 10);
  EXPECT_EQ(thrower.corrections.size(), 0);
  EXPECT_EQ(count_of(thrower.effects, Verdict::confirmed), bombs);
  EXPECT_EQ(count_of(thrower.effects, Verdict::cancelled), 0);
  // Each push is a geometric series that starts in the next step.
  EXPECT_NEAR(match.truth(thrower.walker).position.z, bombs * Yard::bomb_push_mps * 9 / 60, 1e-3);
  EXPECT_EQ(thrower.client.frame().size(), 2);
  EXPECT_EQ(match.server.world().entities().size(), 2);
}

TEST_P(AtEachLoss, ABlinkIsAJumpForEveryoneAndNeedsNoCorrection) {
  YardPlayer &blinker = join({}), &onlooker = join({0, 20, 0});
  settle();
  for (YardPlayer* player : {&blinker, &onlooker})
    player->after_frame = [&, player] {
      EXPECT_NEAR(std::remainder(player->drawn(blinker.walker)->pose.position.x, 10), 0, 0.01);
    };
  for (int i = 0; i < 20; ++i) {
    blinker.input.blink = 1;
    match.play(0.15);
  }
  match.play(2);
  EXPECT_EQ(match.truth(blinker.walker).position.x, 200);
  EXPECT_EQ(match.server.world().find(blinker.walker)->teleports, 20);
  EXPECT_EQ(blinker.corrections.size(), 0);
}

TEST(PredictedSpawn, IsCancelledIfTheServerNeverMakesIt) {
  YardMatch match;
  YardPlayer& thrower = match.join({});
  match.play(3);
  match.server.world().set_owner(thrower.walker, no_client);
  thrower.input.lob = 1;
  match.play(0.05);
  EXPECT_EQ(thrower.client.frame().size(), 2);
  match.play(0.3);
  EXPECT_EQ(thrower.client.frame().size(), 1);
  ASSERT_EQ(thrower.corrections.size(), 1);
  EXPECT_EQ(std::pair(thrower.corrections[0].type, thrower.corrections[0].field),
            std::pair(TypeId{bomb_type}, Correction::existence));
}

TEST(PredictedSpawn, ThatComesLateLivesAndEndsAtItsOwnTicks) {
  YardMatch match;
  YardPlayer& thrower = match.join({}, 0.05);
  match.play(3);
  thrower.up.loss = 1;
  thrower.input.lob = 1;
  match.play(0.65);
  thrower.up.loss = 0;
  match.play(3);
  EXPECT_EQ(count_of(thrower.effects, Verdict::confirmed), 1);
  EXPECT_EQ(count_of(thrower.effects, Verdict::cancelled), 0);
  EXPECT_EQ(thrower.corrections.size(), 0);
  EXPECT_NEAR(match.truth(thrower.walker).position.z, Yard::bomb_push_mps * 9 / 60, 1e-4);
}

TEST(SharedBodies, EndAsOnTimeWhenTheirPushersInputsAreLate) {
  std::array<std::vector<Vec3d>, 2> ends;
  for (const bool late : {false, true}) {
    YardMatch match;
    YardPlayer& pusher = match.join({}, 0.05);
    std::vector<EntityId> balls;
    balls.reserve(3);
    for (int i = 0; i < 3; ++i) balls.push_back(match.place(ball_type, {.position = {1.5 + 1.2 * i, 0.1 * i, 0}}));
    pusher.after_frame = [&] {
      const Tick next = pusher.client.tick() + 1;
      pusher.input.run = {next >= 200 && next < 215 ? 1.0F : 0.0F, 0, 0};
      pusher.up.loss = late && next >= 198 && next < 235 ? 1 : 0;
    };
    match.play(8);
    for (const EntityId ball : balls) ends[late].push_back(match.truth(ball).position);
  }
  EXPECT_GT(ends[0][2].x, 4.5) << "the last ball is reached only through the others";
  EXPECT_EQ(ends[0], ends[1]);
}

TEST(SharedBodies, APileIsBoundedAndSaysSo) {
  std::vector<std::string> lines;
  YardMatch match({.hooks = {.log = [&](std::string_view line) { lines.emplace_back(line); }}});
  YardPlayer& pusher = match.join({-2, 0, 0}, 0.2, 0.2);
  for (int i = 0; i < 200; ++i)
    match.place(ball_type, {.position = {1.01 * std::floor(i / 15.0), 1.01 * (i % 15 - 7), 0}});
  match.play(2);
  pusher.input.run = {1, 0.1F, 0};
  match.play(2);
  pusher.input.run = {};
  match.play(6);
  EXPECT_GT(match.server.statistics(pusher.id).group_overflows, 0);
  EXPECT_EQ(std::ranges::count_if(
                lines, [](const std::string& line) { return line.find("shared bodies") != std::string::npos; }),
            1);
  for (const EntityView& each : match.server.world().entities())
    EXPECT_LT(length(pusher.drawn(each.id)->pose.position - each.as<Thing>().position), 0.05);
}

TEST(Attachment, EndsWithItsParentAndSurvivesALoop) {
  YardMatch match;
  YardPlayer& rider = match.join({1, 0, 0});
  const EntityId cart = match.place(cart_type, {.velocity = {0, 0.2F, 0}});
  const EntityId a = match.place(cart_type, {.position = {50, 0, 0}}), b = match.place(cart_type, {.parent = a});
  match.server.world().edit_as<Thing>(a)->parent = b;
  rider.input.ride = true;
  match.play(3);
  ASSERT_EQ(match.truth(rider.walker).parent, cart);
  const Vec3d seat = match.truth(rider.walker).position;
  match.server.world().remove(cart);
  match.play(2);
  EXPECT_FALSE(match.truth(rider.walker).parent || match.truth(a).parent);
  EXPECT_LT(length(match.truth(rider.walker).position - seat), 0.2);
  EXPECT_EQ(rider.drawn(rider.walker)->pose.position, match.truth(rider.walker).position);
}

TEST(Attachment, ToAParentThatHasJustGoneIsUndone) {
  YardMatch match;
  YardPlayer &rider = match.join({1, 0, 0}), &onlooker = match.join({30, 0, 0});
  const EntityId cart = match.place(cart_type, {});
  match.play(2);
  match.server.world().remove(cart);
  rider.input.ride = true;
  onlooker.after_frame = [&] { EXPECT_NE(onlooker.drawn(rider.walker), nullptr); };
  match.play(1);
  EXPECT_FALSE(match.truth(rider.walker).parent);
}

TEST(Attachment, JumpsWithItsParent) {
  YardMatch match;
  YardPlayer &rider = match.join({1, 0, 0}), &onlooker = match.join({30, 0, 0});
  const EntityId cart = match.place(cart_type, {});
  rider.input.ride = true;
  match.play(2);
  match.server.world().respawn(cart, Thing{.position = {0, 100, 0}});
  for (YardPlayer* player : {&rider, &onlooker})
    player->after_frame = [&, player] {
      EXPECT_NEAR(std::remainder(player->drawn(rider.walker)->pose.position.y, 100), 0, 0.01);
    };
  match.play(1);
  EXPECT_EQ(onlooker.drawn(rider.walker)->pose.position.y, 100);
}

TEST(Neighbours, LeaveOutWhatIsHiddenFromTheController) {
  for (const Policy policy : {Policy::rewind, Policy::reconstruct}) {
    YardMatch match({.settings = {.policy = policy}});
    YardPlayer& player = match.join({});
    match.game.hidden = match.place(walker_type, {.position = {3, 0.2, 0}});
    match.play(3);
    player.input.run = {1, 0, 0};
    match.play(2);
    EXPECT_EQ(match.truth(player.walker).position.y, 0);
  }
}

TEST(Neighbours, ThatAreRemoteKeepTheirSpacingOnScreenAndAreHitThere) {
  YardMatch match;
  YardPlayer &left = match.join({-3, 0, 0}), &right = match.join({3, 0.1, 0}), &onlooker = match.join({0, 30, 0});
  match.play(3);
  left.input.run = {1, 0, 0}, right.input.run = {-1, 0, 0};
  double least_gap_m = 9;
  onlooker.after_frame = [&] {
    const auto tick_position = [&](EntityId id) {
      return std::ranges::find(onlooker.client.tick_entities(), id, &EntityView::id)->as<Thing>().position;
    };
    least_gap_m = std::min(least_gap_m, length(tick_position(left.walker) - tick_position(right.walker)));
    // At its very edge.
    onlooker.input.aim = Vec3f(normalised(onlooker.drawn(left.walker)->pose.position + Vec3d{-0.45, -30, 0}));
    onlooker.input.fire = 1;
  };
  match.play(1.5);
  onlooker.after_frame = nullptr;
  match.play(1);
  EXPECT_NEAR(least_gap_m, 1, 1e-6);
  EXPECT_EQ(count_of(onlooker.hits, Verdict::confirmed), 90) << "one a tick";
  EXPECT_EQ(count_of(onlooker.hits, Verdict::cancelled), 0);
}

TEST(Neighbours, WhoseSamplesCrossGoRoundEachOtherAndAreHitThere) {
  YardMatch match;
  YardPlayer& onlooker = match.join({0, 30, 5});
  match.play(2);
  // Nobody controls these two, so nothing stops them passing through each other.
  const EntityId left = match.place(walker_type, {.position = {-5, 0, 0}, .velocity = {5, 0, 0}});
  const EntityId right = match.place(walker_type, {.position = {5.01, 0, 0}, .velocity = {-5, 0, 0}});
  match.play(0.5);
  double least_gap_m = 9, longest_move_m = 0;
  onlooker.after_frame = [&] {
    const Drawn& drawn = *onlooker.drawn(left);
    least_gap_m = std::min(least_gap_m, length(drawn.pose.position - onlooker.drawn(right)->pose.position));
    longest_move_m = std::max(longest_move_m, length(drawn.pose.position - drawn.previous_pose.position));
    onlooker.input.aim = Vec3f(normalised(drawn.pose.position + Vec3d{0, -30, -4.55}));
    onlooker.input.fire = 1;
  };
  match.play(1);
  onlooker.after_frame = nullptr;
  match.play(1);
  EXPECT_GT(least_gap_m, 0.85);
  EXPECT_LT(longest_move_m, 0.25) << "changing sides in one tick takes 0.5 m a frame";
  EXPECT_EQ(count_of(onlooker.hits, Verdict::confirmed), 60);
  EXPECT_EQ(count_of(onlooker.hits, Verdict::cancelled), 0);
}

TEST(SharedBodies, AreNotDrawnInsideAPlayerWhileACorrectionFades) {
  Yard yard;
  yard.described.types[ball_type].spacing_m = 1;
  YardMatch match({}, yard);
  YardPlayer& player = match.join({});
  const EntityId ball = match.place(ball_type, {.position = {1.05, 0, 0}});
  match.play(3);
  match.server.world().edit_as<Thing>(ball)->position = {-0.2, 1.05, 0};
  double least_gap_m = 9;
  player.after_frame = [&] { least_gap_m = std::min(least_gap_m, length(player.drawn(ball)->pose.position)); };
  match.play(1);
  EXPECT_NEAR(least_gap_m, 1, 1e-3) << "the straight way passes at 0.68 m";
  EXPECT_NEAR(player.drawn(ball)->pose.position.y, 1.05, 1e-3);
}

TEST(Attachment, FadesOnAnOnlookersScreenAndIsHitThere) {
  for (const double view_delay_ms : {0, 100}) {
    YardMatch match({.settings = {.view_delay_ms = view_delay_ms}});
    YardPlayer &rider = match.join({-1, 0, 1}), &onlooker = match.join({0, 30, 1});
    match.place(cart_type, {.velocity = {0.1F, 0, 0}});
    match.play(3);
    double longest_move_m = 0, highest_m = 0;
    onlooker.after_frame = [&] {
      const Drawn& drawn = *onlooker.drawn(rider.walker);
      longest_move_m = std::max(longest_move_m, length(drawn.pose.position - drawn.previous_pose.position));
      highest_m = std::max(highest_m, drawn.pose.position.z);
      onlooker.input.aim = Vec3f(normalised(drawn.pose.position + Vec3d{0, -30, -1.45}));
      onlooker.input.fire = 1;
    };
    rider.input.ride = true;
    match.play(1);
    rider.input = {.run = {0, 1, 0}};
    match.play(1);
    onlooker.after_frame = nullptr;
    match.play(1);
    EXPECT_NEAR(highest_m, 2, 1e-3);
    EXPECT_LT(longest_move_m, 0.15) << "the seat is a metre up, and a tick has two frames";
    EXPECT_EQ(count_of(onlooker.hits, Verdict::confirmed), 120);
    EXPECT_EQ(count_of(onlooker.hits, Verdict::cancelled), 0);
  }
}

TEST(SharedBodies, ActOnATouchThatComesLate) {
  YardMatch match;
  match.game.balls_pop = true;
  YardPlayer& player = match.join({}, 0.05);
  const EntityId ball = match.place(ball_type, {.position = {1.5, 0, 0}});
  match.play(3);
  player.up.loss = 1;
  player.input.run = {1, 0, 0};
  match.play(0.5);
  player.up.loss = 0;
  match.play(1);
  EXPECT_FALSE(match.server.world().find(ball));
  EXPECT_EQ(count_of(player.effects, Verdict::confirmed), 1);
}

TEST(Push, ThatComesLateDoesNotFollowItsTargetThroughARespawn) {
  YardMatch match;
  YardPlayer& kicker = match.join({}, 0.05);
  const EntityId ball = match.place(ball_type, {.position = {1.8, 0, 0}}, match.join({0, 50, 0}).id);
  match.play(3);
  kicker.up.loss = 1;
  kicker.input.kick = 1;
  match.play(0.3);
  match.server.world().respawn(ball, Thing{.position = {500, 0, 0}});
  kicker.up.loss = 0;
  match.play(1);
  EXPECT_EQ(match.truth(ball).position, (Vec3d{500, 0, 0}));
  match.server.world().respawn(ball, Thing{.position = {1.8, 0, 0}});
  match.play(1);
  kicker.input.kick = 1;
  match.play(1);
  EXPECT_GT(match.truth(ball).position.y, 0.5);
}

TEST(PredictedSpawn, EndsOnTimeWhenItsClientFallsSilent) {
  YardMatch match;
  YardPlayer& thrower = match.join({}, 0.05);
  match.play(3);
  thrower.input.lob = 1;
  match.play(0.2);
  thrower.up.loss = 1;
  match.play(1.5);
  EXPECT_EQ(match.server.world().entities().size(), 1);
}

TEST(PredictedSpawn, KeepsItsIdWhenTheServerRemovesTheOnesBefore) {
  YardMatch match;
  YardPlayer& thrower = match.join({});
  match.play(3);
  for (int i = 0; i < 6000; ++i, match.play(YardMatch::step_s)) {
    thrower.input.lob = match.random.chance(0.05) ? 1 : 0;
    for (const EntityView& each : match.server.world().entities()) {
      if (each.as<Thing>().age < 15) continue;
      match.server.world().remove(each.id);
      break;
    }
  }
  EXPECT_EQ(std::ranges::count(thrower.corrections, Correction::existence, &Correction::field), 0);
}

TEST(Interaction, RandomPlayKeepsItsInvariantsAndConverges) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random({seed});
    const auto somewhere = [&] { return Vec3d{8 * random.uniform(), 8 * random.uniform(), 0}; };
    YardMatch match({.settings = {.policy = static_cast<Policy>(seed % policy_names.size())}});
    World& world = match.server.world();
    for (int i = 0; i < 3; ++i) match.join(somewhere(), 0.3 * random.uniform(), 0.3);
    for (int i = 0; i < 600; ++i, match.play(YardMatch::step_s)) {
      YardPlayer& player = match.players[random.below(3)];
      const auto rarely = [&] { return static_cast<std::uint8_t>(random.chance(0.05)); };
      player.input = {.run = Vec3f(somewhere() / 4.0) - Vec3f{1, 1, 0},
                      .ride = i / 100 % 2 == 0,
                      .fire = rarely(),
                      .lob = rarely(),
                      .kick = rarely()};
      if (random.chance(0.02)) player.up.held_until_s = match.now_s + random.uniform();
      const auto owner = random.chance(0.5) ? no_client : player.id;
      if (random.chance(0.05)) match.place(static_cast<YardType>(random.below(3)), {.position = somewhere()}, owner);
      const EntityId id = world.entities()[random.below(world.entities().size())].id;
      if (random.chance(0.03)) world.set_owner(id, owner);
      if (random.chance(0.02)) world.respawn(id, Thing{.position = somewhere()});
      if (random.chance(0.02)) world.edit_as<Thing>(id)->velocity.x += 1;
      if (random.chance(0.02) && world.entities().size() > 2) world.remove(id);
      if (random.chance(0.002)) match.server.restart_client(player.id);
    }
    for (YardPlayer& player : match.players) player.input = {}, player.up.loss = player.down.loss = 0;
    match.play(2);
    for (const EntityView& each : std::vector(world.entities().begin(), world.entities().end()))
      world.respawn(each.id, Thing{.position = {3.0 * each.id.slot, 0, 0}});
    match.play(2);
    for (const YardPlayer& player : match.players) {
      ASSERT_EQ(player.client.frame().size(), world.entities().size());
      for (const EntityView& each : world.entities())
        EXPECT_LT(length(player.drawn(each.id)->pose.position - each.as<Thing>().position), 0.002);
    }
  }
}

TEST(Corrections, NameTheirEntityFieldAndSize) {
  YardMatch match;
  YardPlayer& player = match.join({});
  match.play(2);
  for (const double scale : {1, 3}) {
    match.server.world().edit_as<Thing>(player.walker)->position += Vec3d{0.3, 0.4, 0} * scale;
    match.play(1);
  }
  ASSERT_EQ(player.corrections.size(), 2);
  EXPECT_EQ(player.corrections[0].entity, player.walker);
  EXPECT_EQ(match.game.described.types[walker_type].fields.at(player.corrections[0].field).name, "position");
  EXPECT_NEAR(player.corrections[0].size, 0.5, 1e-9);
  ASSERT_EQ(player.client.correction_totals().size(), 1);
  const CorrectionTotal total = player.client.correction_totals()[0];
  EXPECT_EQ(total.count, 2);
  EXPECT_NEAR(total.mean_size, 1, 1e-9);
  EXPECT_NEAR(total.largest_size, 1.5, 1e-9);
}

TEST(Interaction, BadDescriptionsAreRefused) {
  Yard no_reach, half_attached;
  no_reach.described.types[ball_type].reach_m = 0;
  half_attached.described.types[cart_type].fields[1].role = Role::none;
  EXPECT_NE(check(no_reach.described).value().message.find("type ball: a shared body's reach_m"), std::string::npos);
  EXPECT_NE(check(half_attached.described).value().message.find("parent and local_position"), std::string::npos);
}

}  // namespace
}  // namespace fairshot::testing
