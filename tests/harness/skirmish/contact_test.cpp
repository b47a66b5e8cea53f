#include "skirmish/features/ball.hpp"
#include "watched_skirmish.hpp"

namespace fairshot::testing {
namespace {

using namespace sim;

/// Samples are taken while two bodies are within this distance of colliding.
constexpr double near_m = 0.05;
constexpr double touching_m = 0.005;

double overlap_m(const Drawn& one, const Drawn& other, double radii_m) {
  return radii_m - length(level(one.pose.position - other.pose.position));
}

TEST_P(WatchedSkirmish, TheBallGivesWayToItsPusherAtOnce) {
  Samples sunk_m, reaction_frames;
  std::map<ClientId, int> frames_unanswered;  // -1 once the ball has given way.
  on_frame = [&](const Screen& screen) {
    for (const Drawn& ball : screen.all(skirmish_type::ball)) {
      const double depth_m = overlap_m(screen.own, ball, figures.body.radius_m + figures.ball.radius_m);
      int& frames = frames_unanswered[screen.client.id()];
      if (depth_m < -3 * near_m) frames = 0;
      if (depth_m <= -near_m) continue;
      sunk_m.add(std::max(depth_m, 0.0));
      const auto pushes_back = [&](const Drawn& other) {
        return overlap_m(other, ball, figures.body.radius_m + figures.ball.radius_m) > -3 * near_m &&
               dot(other.pose.position - ball.pose.position, screen.own.pose.position - ball.pose.position) < 0;
      };
      if (frames < 0 || std::ranges::any_of(screen.all(skirmish_type::trooper), pushes_back)) continue;
      // The ball has given way in the first frame in which the pusher no longer gains on it.
      const Vec3f toward(normalised(level(ball.pose.position - screen.own.pose.position)));
      if (dot(screen.self().velocity_mps - ball.as<Ball>().velocity_mps, toward) <= 0.5) {
        reaction_frames.add(std::exchange(frames, -1));
      } else if (depth_m > -touching_m) {
        ++frames;
      }
    }
  };
  play("ball", 60);
  report("Depth of a pusher in the ball, m", sunk_m);
  report("Frames from touching the ball until it gives way, unless another player blocks it", reaction_frames);
  EXPECT_GT(reaction_frames.count(), 25U);
  EXPECT_LT(sunk_m.largest(), 0.1);
  EXPECT_LE(reaction_frames.largest(), 1);
}

TEST_P(WatchedSkirmish, BodiesThatCollideOverlapLittleOnScreen) {
  Samples with_own_m, between_others_m;
  on_frame = [&](const Screen& screen) {
    const std::vector<Drawn> troopers = screen.all(skirmish_type::trooper);
    for (const Drawn& one : troopers) {
      for (const Drawn& other : troopers) {
        const double depth_m = overlap_m(one, other, 2 * figures.body.radius_m);
        if (one.id >= other.id || depth_m <= -near_m) continue;
        // What shows on screen is the torso, which is narrower than what collides.
        const bool is_own = one.id == screen.own.id || other.id == screen.own.id;
        (is_own ? with_own_m : between_others_m)
            .add(std::max(overlap_m(one, other, 2 * game.figures().torso_radius_m), 0.0));
      }
    }
  };
  const harness::Tally tally = play("brawl", 75);
  report("Overlap of a player's own body with another, m", with_own_m);
  report("Overlap of two other players' bodies, m", between_others_m);
  EXPECT_GT(with_own_m.count(), 2000U);
  EXPECT_LT(with_own_m.largest(), 0.2);
  EXPECT_LT(between_others_m.largest(), 0.2);
  expect_agreement(agreement_in(tally), 0.95);
}

}  // namespace
}  // namespace fairshot::testing
