#include "bots/human.hpp"

namespace fairshot::sim {

std::optional<Motion> Tracker::watch(const Drawn& target, Vec3f velocity_mps, double now_s) {
  // At any frame rate, the ring then holds the longest reaction time and the glimpses that show acceleration.
  constexpr double least_gap_s = 0.012;
  constexpr std::size_t glimpses_compared = 5;
  if (target.id != target_ || target.teleported) taken_ = noticed_ = 0;
  target_ = target.id;
  if (taken_ == 0 || now_s - glimpse(taken_ - 1).time_s >= least_gap_s) {
    glimpses_[taken_++ % glimpses_.size()] = {now_s, target.pose.position, velocity_mps};
  }
  while (noticed_ < taken_ && glimpse(noticed_).time_s <= now_s - reaction_s_) ++noticed_;
  if (noticed_ == 0) return std::nullopt;

  const Glimpse& seen = glimpse(noticed_ - 1);
  const Glimpse& earlier = glimpse(noticed_ - std::min(noticed_, glimpses_compared));
  const auto between_s = static_cast<float>(seen.time_s - earlier.time_s);
  const Vec3f acceleration =
      path_ == Path::curved && between_s > 0 ? (seen.velocity_mps - earlier.velocity_mps) / between_s : Vec3f{};
  return Motion{seen.position, seen.velocity_mps, acceleration}.after(static_cast<float>(now_s - seen.time_s));
}

Vec3f AimError::applied_to(Vec3f unit_direction, double now_s) {
  constexpr double drift_s = 0.5;
  if (!since_s_ || now_s - *since_s_ >= drift_s) {
    since_s_ = now_s;
    from_ = to_;
    // Blending two draws leaves two thirds of their variance.
    to_ = Vec3f(Vec3d{random_.normal(), random_.normal(), random_.normal()}) * (deviation_rad_ * std::sqrt(1.5F));
  }
  return normalised(unit_direction + lerp(from_, to_, static_cast<float>((now_s - *since_s_) / drift_s)));
}

}  // namespace fairshot::sim
