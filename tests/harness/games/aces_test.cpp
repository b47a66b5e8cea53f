// The built-in games' aces, through the real netcode.
#include <gtest/gtest.h>

#include "arcade/playable/playable_arcade.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "infantry/playable/playable_infantry.hpp"
#include "play/match/match_spec.hpp"
#include "tanks/playable/playable_tanks.hpp"

namespace fairshot::harness {
namespace {

template <typename BuiltIn, typename... Rest>
MatchSpec aces_playing(int count, bool lethal, double duration_s, Rest... rest) {
  const auto make = [rest...](const MatchSetup& setup, Options& world) {
    return std::make_unique<BuiltIn>(setup, world, rest...);
  };
  return {
      .game = {"game", make}, .lethal = lethal, .duration_s = duration_s, .groups = {{.name = "aces", .count = count}}};
}

TEST(Aces, KeepUpAHeavyFireInADogfight) {
  const Tally tally = play_match(aces_playing<sim::PlayableDogfight>(8, false, 60), 1)->total();
  EXPECT_GT(tally.shots.rounds, 300U * 60);
  EXPECT_GT(tally.shots.registered_hits, 1500U);
  EXPECT_EQ(tally.deaths, 0U);
}

TEST(Aces, UsuallyEndADuelWithinFortySeconds) {
  int ended = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    ended += play_match(aces_playing<sim::PlayableDogfight>(2, true, 38), seed)->total().kills > 0 ? 1 : 0;
  }
  EXPECT_GE(ended, 7);
}

TEST(Aces, KillEachOtherOnFootWithEveryWeapon) {
  const Tally tally = play_match(aces_playing<sim::PlayableInfantry>(8, true, 30), 1)->total();
  EXPECT_GT(tally.kills, 15U);
  ASSERT_EQ(tally.weapons.size(), 4U);
  for (const auto& [name, weapon] : tally.weapons) EXPECT_GT(weapon.registered_hits, 0U) << name;
}

TEST(Aces, KillEachOtherInTanksAndSeeWhatTheServerJudges) {
  const Tally tally = play_match(aces_playing<sim::PlayableTanks>(8, true, 40), 1)->total();
  EXPECT_GE(tally.kills, 3U);
  EXPECT_GT(tally.weapons.at("is2/d25t/br471").registered_hits, 4U);
  EXPECT_GT(tally.shots.parts_compared, 300U);
  EXPECT_GT(tally.shots.parts_agreed, 0.99 * tally.shots.parts_compared);
  EXPECT_GT(tally.shots.outcomes_agreed, 0.99 * tally.shots.outcomes_compared);
}

TEST(Aces, OnFootScoreHighestUnderTheDefaultPolicy) {
  for (const auto& [delay_ms, loss] : {std::pair(50.0, 0.0), {75.0, 0.0}, {100.0, 0.5}}) {
    MatchSpec spec = aces_playing<sim::PlayableInfantry>(8, false, 8);
    const PathSpec path{.delay_ms = delay_ms, .loss = loss};
    spec.groups[0].link = {path, path};
    const auto score = [&] { return find_metric("score")->value(play_match(spec, 1)->total()).value(); };
    const double by_default = score();
    for (const Policy policy : {Policy::none, Policy::rewind, Policy::extrapolate}) {
      spec.settings.policy = policy;
      EXPECT_GT(by_default, score()) << delay_ms;
    }
  }
}

TEST(Aces, KillEachOtherInBothArcadeGames) {
  for (const char* game : {"arena", "space"}) {
    EXPECT_GT(play_match(aces_playing<sim::PlayableArcade>(8, true, 30, game), 1)->total().kills, 5U) << game;
  }
}

}  // namespace
}  // namespace fairshot::harness
