// Plays clips of recorded motion end to end, as velocities for a bot to ask for.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot::sim {

/// Each clip is picked at random, starts where the bot is, and is turned to head roughly for the middle of the map.
/// None is slowed, smoothed or scaled.
class ClipPlayer {
 public:
  ClipPlayer(std::shared_ptr<const std::vector<MotionClip>> clips, Random random)
      : clips_(std::move(clips)), random_(random) {}

  /// The velocity for the coming frame, for a bot that is drawn at `position`. `dt_s` is the last frame's length.
  Vec3d velocity_mps(Vec3d position, double now_s, double dt_s);
  /// The next call starts a new clip, as after a respawn.
  void stop() { clip_ = nullptr; }

 private:
  void start_clip(Vec3d position, double now_s);
  /// In the clip's own time and place. Its velocity is always given.
  MotionSample sample_at(double t_s) const;
  Vec3d turned(Vec3d vector) const;

  std::shared_ptr<const std::vector<MotionClip>> clips_;
  Random random_;
  const MotionClip* clip_ = nullptr;
  double started_s_ = 0, turn_rad_ = 0;
  Vec3d start_;
};

}  // namespace fairshot::sim
