// The aces of royale, through the real netcode.
#include <gtest/gtest.h>

#include "describe/scenario/scenario.hpp"
#include "play/match/observer.hpp"
#include "royale/playable/playable_royale.hpp"

namespace fairshot::harness {
namespace {

class RoyaleAces : public ::testing::Test, private MatchObserver {
 protected:
  Tally play(const std::string& scenario, unsigned server_threads = 1) {
    const GameMaker maker = {"royale", [](const MatchSetup& setup, Options& world) {
                               return std::make_unique<sim::PlayableRoyale>(setup, world);
                             }};
    const MatchSpec spec = parse_cases("world.map = 'islet'\n" + scenario, "royale", {{&maker, 1}}).at(0).match;
    return play_match(spec, 1, {.observers = {this}, .server_threads = server_threads})->total();
  }

  std::array<int, sim::item_kind_names.size()> picked_up{};
  double first_widest_m = 0, last_widest_m = 0;  ///< Between any two survivors.

 private:
  void client_updated(std::size_t client, Client& machine, double /*now_s*/) override {
    for (const EffectEvent& event : machine.effects()) {
      if (client == 0 && event.effect.code == sim::royale_effect::picked_up) ++picked_up.at(event.effect.value);
    }
  }
  void server_updated(const Playable& /*game*/, Server& server, double /*now_s*/) override {
    if (server.tick() % 60 != 1) return;
    last_widest_m = 0;
    const std::span<const EntityView> all = server.world().entities_of(sim::royale_type::survivor);
    for (const EntityView& one : all) {
      for (const EntityView& other : all) {
        last_widest_m =
            std::max(last_widest_m, length(one.as<sim::Soldier>().position - other.as<sim::Soldier>().position));
      }
    }
    if (first_widest_m == 0) first_widest_m = last_widest_m;
  }
};

TEST_F(RoyaleAces, LootEveryKindOfItemAndKillEachOther) {
  const Tally tally = play("duration_s = 30\n[[clients]]\ncount = 6\nlink.rtt_ms = 60");
  for (const int count : picked_up) EXPECT_GT(count, 0);
  EXPECT_GT(tally.kills, 3U);
  EXPECT_GT(tally.due_entities, 6U * 2 * 30 * 50);
  EXPECT_EQ(tally.starved_entities, 0U);
}

TEST_F(RoyaleAces, PlayTheSameMatchOnAnyNumberOfThreads) {
  const std::string scenario =
      "warmup_s = 0\nduration_s = 0.5\nnetcode.tick_hz = 20\nworld.items = 200\n"
      "[[clients]]\ncount = 48\nframe_hz = 20\nlink = { rtt_ms = 60, loss = 0.1 }";
  const Tally alone = play(scenario);
  EXPECT_GT(alone.shots.registered_hits, 10U);
  EXPECT_TRUE(play(scenario, 4) == alone);
}

TEST_F(RoyaleAces, LeaveTheirTownsAndMeetInTheLastCircle) {
  const Tally tally = play(
      "duration_s = 200\nlethal = false\nnetcode.tick_hz = 20\nworld.items = 0\nworld.players_per_town = 1\n"
      "world.zone_pace = 2\n[[clients]]\ncount = 3\nframe_hz = 20");
  EXPECT_GT(first_widest_m, 500);
  EXPECT_LT(last_widest_m, 120);
  EXPECT_GT(tally.shots.registered_hits, 0U);
}

}  // namespace
}  // namespace fairshot::harness
