// Inputs that sum. The pawn's `push` is one here, and a step adds it to the pawn's speed.
#include <gmock/gmock.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

void make_push_a_sum(Description& game) { game.input.fields[0].role = Role::sum; }

/// All that the pawn's steps were given, in a match at 64 ticks a second, where the sum is exact.
double total_push(const Pawn& pawn) { return pawn.velocity.y * 64.0; }

TEST(Sums, ReachTheServerExactlyOnceAtAnyFrameRateAndLoss) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    Random random({seed});
    BasicRangeMatch<AmendedRange<make_push_a_sum>> match({.settings = {.tick_hz = 64}});
    auto& player = match.join({}, 0.02 * static_cast<double>(seed));
    player.frame_s = 1 / std::array{20.0, 61.0, 144.0, 1000.0}[seed % 4];
    player.up.loss = player.down.loss = 0.17 * std::floor(static_cast<double>(seed) / 4);
    player.up.jitter_s = 0.01;
    double moved = 0, seen_by_world = 0;
    match.game.on_world_step = [&](World& world) {
      seen_by_world += static_cast<const PawnInput*>(world.input(player.id))->push;
    };
    match.play(3);
    player.before_frame = [&] {
      // Most are finer than the precision of 0.25, and a few are beyond the range of 50.
      player.input.push =
          static_cast<float>(random.chance(0.01) ? 130 * random.normal() : 0.1 * random.normal() + 0.05);
      player.input.fire = random.chance(0.05) ? 1 : 0;
      moved += player.input.push;
    };
    match.play(2);
    const std::uint64_t corrections = player.client.statistics().corrections;
    if (seed % 2 == 1) player.up.drop_next = 70;
    match.play(4);
    player.before_frame = [&] { player.input.push = 0; };
    match.play(3);
    EXPECT_NEAR(total_push(match.truth(player.pawn)), moved, 0.1251) << seed;
    EXPECT_NEAR(total_push(player.drawn(player.pawn)->as<Pawn>()), moved, 0.1251) << seed;
    EXPECT_NEAR(seen_by_world, moved, 0.1251) << seed;
    EXPECT_EQ(match.server.statistics(player.id).violations.out_of_range_inputs, 0U);
    if (seed % 2 == 0) {
      EXPECT_EQ(player.client.statistics().corrections, corrections) << seed;
    }
  }
}

TEST(Sums, WaitForTheNextTickAfterAPress) {
  BasicRangeMatch<AmendedRange<make_push_a_sum>> match({.settings = {.tick_hz = 64}});
  auto& player = match.join({});
  player.frame_s = 0.001;
  std::vector<float> pushes;
  match.game.on_world_step = [&](World& world) {
    const auto& input = *static_cast<const PawnInput*>(world.input(player.id));
    if (input.push != 0) pushes.push_back(input.fire > 0 ? -input.push : input.push);
  };
  match.play(1);
  for (const Tick tick = player.client.tick(); player.client.tick() == tick;) match.play(0.0005);
  std::vector<PawnInput> frames = {{.push = 8}, {.push = 2, .fire = 1}, {.push = 1}};
  player.before_frame = [&] {
    player.input = frames.empty() ? PawnInput{} : frames.back();
    if (!frames.empty()) frames.pop_back();
  };
  match.play(1);
  EXPECT_THAT(pushes, ::testing::ElementsAre(-3, 8));
}

TEST(Sums, AreRefusedWhereTheyCouldNotAddUp) {
  const auto fault = [](const Field& sum) {
    return check(ShootingRange([&](Description& game) { game.input.fields = {sum}; }).described)
        .value_or(Error{})
        .message;
  };
  using ::testing::HasSubstr;
  EXPECT_EQ(fault(field("aim", &PawnInput::aim).as(Role::sum)), "");
  EXPECT_THAT(fault(field("push", &PawnInput::push).as(Role::sum).range(1, 2)), HasSubstr("include 0"));
  EXPECT_THAT(fault(field("push", &PawnInput::push).as(Role::sum).angle()), HasSubstr("wrap"));
  EXPECT_THAT(fault(field("crouch", &PawnInput::crouch).as(Role::sum)), HasSubstr("int32_t"));
}

}  // namespace
}  // namespace fairshot::testing
