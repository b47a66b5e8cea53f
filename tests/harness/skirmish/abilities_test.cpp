#include "skirmish/features/rocket.hpp"
#include "watched_skirmish.hpp"

namespace fairshot::testing {
namespace {

using namespace sim;

bool predicts(const Screen& screen, std::uint16_t code) {
  return std::ranges::any_of(screen.client.effects(), [&](const EffectEvent& event) {
    return event.effect.code == code && event.verdict == Verdict::predicted;
  });
}

/// How far the client's own rounds of one kind move in a frame beyond what their speed explains. None may be drawn
/// twice.
class RoundJumps {
 public:
  void watch(const Screen& screen, RoundKindId kind, double frame_s) {
    std::set<Key> drawn;
    for (const DrawnRound& round : screen.client.rounds()) {
      if (round.kind != kind || round.key.entity != screen.own.id) continue;
      EXPECT_TRUE(drawn.insert(round.key).second) << "a twin";
      if (const auto last = last_.find(round.key); last != last_.end()) {
        const double speed_mps = std::max(length(round.velocity_mps), length(last->second.velocity_mps));
        jump_m.add(std::max(length(round.position - last->second.position) - speed_mps * frame_s, 0.0));
      }
      last_[round.key] = round;
    }
    for (const FiredRound& round : screen.client.fired()) fired += round.kind == kind ? 1 : 0;
  }
  std::size_t drawn() const { return last_.size(); }

  Samples jump_m;
  std::size_t fired = 0;

 private:
  std::map<Key, DrawnRound> last_;
};

TEST_P(WatchedSkirmish, GrenadesAndMissilesHaveNoTwinAndDoNotJump) {
  for (const auto& [feature, ordnance] : {std::pair("grenade", Ordnance::grenade), {"missile", Ordnance::missile}}) {
    RoundJumps rounds;
    const RoundKindId kind = game.rules().kind_of(ordnance);
    on_frame = [&](const Screen& screen) { rounds.watch(screen, kind, frame_s); };
    const harness::Tally tally = play(feature, 30);
    report(fmt::format("Jump of a player's own {} in a frame, m", feature), rounds.jump_m);
    EXPECT_GT(rounds.fired, 40U);
    // Each client may have thrown one before the watch began.
    EXPECT_LE(rounds.drawn(), rounds.fired + 8);
    EXPECT_LT(rounds.jump_m.largest(), 0.05);
    EXPECT_LE(harness::find_metric("response_p95_ms")->value(tally), 35);
  }
}

TEST_P(WatchedSkirmish, ARocketHasNoTwinAndItsJumpIsNotCorrected) {
  std::map<ClientId, int> unmatched_launches;
  int launches = 0, twins = 0, corrections = 0;
  Samples jump_m, height_m;
  on_frame = [&](const Screen& screen) {
    const bool has_launched = unmatched_launches.contains(screen.client.id());
    if (predicts(screen, skirmish_effect::launched)) ++launches, unmatched_launches[screen.client.id()] = 1;
    for (const Drawn& rocket : screen.all(skirmish_type::rocket)) {
      if (rocket.owner != screen.client.id() || !has_launched) continue;
      if (rocket.teleported && --unmatched_launches[screen.client.id()] < 0) ++twins;
      jump_m.add(std::max(
          length(rocket.pose.position - rocket.previous_pose.position) - figures.rocket.speed_mps * frame_s, 0.0));
    }
    height_m.add(screen.own.pose.position.z);
    corrections += static_cast<int>(screen.client.corrections().size());
  };
  play("missile", 40);
  report("Jump of a player's own rocket in a frame, m", jump_m);
  report("Rockets that were drawn twice", Share{launches, twins});
  report("Corrections for each rocket", Share{launches, corrections});
  EXPECT_GT(launches, 80);
  EXPECT_GT(height_m.at_share(0.95), 1);
  EXPECT_EQ(twins, 0);
  EXPECT_EQ(corrections, 0);
  EXPECT_LT(jump_m.largest(), 0.05);
}

TEST_P(WatchedSkirmish, ABlinkIsNeitherCorrectedNorDrawnAlongItsPath) {
  int blinks = 0, corrections = 0;
  Samples own_glide_m, others_glide_m;
  on_frame = [&](const Screen& screen) {
    if (predicts(screen, skirmish_effect::blinked)) {
      ++blinks;
      EXPECT_TRUE(screen.own.teleported);
    }
    corrections += static_cast<int>(screen.client.corrections().size());
    for (const Drawn& each : screen.all(skirmish_type::trooper)) {
      (each.id == screen.own.id ? own_glide_m : others_glide_m)
          .add(length(each.pose.position - each.previous_pose.position));
    }
  };
  Share agreement;
  count_unprotected(agreement, {harness::Cause::target_dead, harness::Cause::victim_covered});
  play("blink", 60);
  report("`agreement` in `blink`, where the victim had neither blinked nor reached cover", agreement);
  expect_agreement(agreement, 0.99);
  report("Corrections for each blink", Share{blinks, corrections});
  report("Move of a blinking player in a frame that shows no teleport, m", others_glide_m);
  EXPECT_GT(blinks, 100);
  EXPECT_EQ(corrections, 0);
  EXPECT_LT(own_glide_m.largest(), 0.11);
  // A blink that was blended would move over a metre a frame, in one frame of every forty.
  EXPECT_LT(others_glide_m.at_share(0.99), 0.3);
}

}  // namespace
}  // namespace fairshot::testing
