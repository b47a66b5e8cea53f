#include "playable/clip_player.hpp"

#include <algorithm>

namespace fairshot::sim {

void ClipPlayer::start_clip(Vec3d position, double now_s) {
  constexpr double spread_rad = 0.5;
  clip_ = &(*clips_)[random_.below(clips_->size())];
  started_s_ = now_s;
  start_ = position;
  const Vec3d travel = clip_->back().position - clip_->front().position;
  turn_rad_ =
      std::atan2(-position.y, -position.x) - std::atan2(travel.y, travel.x) + random_.uniform(-spread_rad, spread_rad);
}

MotionSample ClipPlayer::sample_at(double t_s) const {
  const auto to = std::upper_bound(clip_->begin() + 1, clip_->end() - 1, t_s,
                                   [](double at_s, const MotionSample& sample) { return at_s < sample.t_s; });
  const MotionSample& from = *std::prev(to);
  const double gap_s = to->t_s - from.t_s, share = std::clamp((t_s - from.t_s) / gap_s, 0.0, 1.0);
  return {t_s, lerp(from.position, to->position, share),
          from.velocity_mps && to->velocity_mps ? lerp(*from.velocity_mps, *to->velocity_mps, share)
                                                : (to->position - from.position) / gap_s};
}

Vec3d ClipPlayer::turned(Vec3d vector) const {
  const double cosine = std::cos(turn_rad_), sine = std::sin(turn_rad_);
  return {vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine, 0};
}

Vec3d ClipPlayer::velocity_mps(Vec3d position, double now_s, double dt_s) {
  constexpr double catch_up_s = 0.15, longest_leash_m = 0.5;
  if (clip_ == nullptr || now_s - started_s_ >= clip_->back().t_s - clip_->front().t_s) start_clip(position, now_s);
  const double t_s = clip_->front().t_s + (now_s - started_s_);
  // The position is the last frame's, and an input takes about as long again to show.
  Vec3d behind = start_ + turned(sample_at(t_s - 2 * dt_s).position - clip_->front().position) - position;
  // Held up by a wall, it takes the rest of the clip from where it is.
  if (const double behind_m = length(behind); behind_m > longest_leash_m) {
    const Vec3d excess = behind * (1 - longest_leash_m / behind_m);
    start_ -= excess;
    behind -= excess;
  }
  return turned(sample_at(t_s).velocity_mps.value_or(Vec3d{})) + behind / std::max(catch_up_s, 4 * dt_s);
}

}  // namespace fairshot::sim
