#include "network/links/delay_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "network/links/replay.hpp"

namespace fairshot::harness {
namespace {

constexpr double uniform_reach = std::numbers::sqrt3;
// A Pareto tail of index 4, shifted and scaled: its density is (1 + (x - floor) / scale)^-5.
constexpr double pareto_scale = 3 / std::numbers::sqrt2;
constexpr double pareto_floor = -pareto_scale / 3;

}  // namespace

Moments clipped_moments(JitterShape shape, double shift) {
  if (shape == JitterShape::normal) {
    const double above = std::erfc(-shift / std::numbers::sqrt2) / 2;
    const double density = std::exp(-shift * shift / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return {shift * above + density, (1 + shift * shift) * above + shift * density};
  }
  if (shape == JitterShape::uniform && shift < uniform_reach) {
    const double width = std::max(shift + uniform_reach, 1e-9);
    return {width * width / (4 * uniform_reach), width * width * width / (6 * uniform_reach)};
  }
  if (shape == JitterShape::pareto && shift < -pareto_floor) {
    const double cut = 1 - (shift + pareto_floor) / pareto_scale;
    return {pareto_scale / (3 * cut * cut * cut), pareto_scale * pareto_scale / (3 * cut * cut)};
  }
  return {shift, 1 + shift * shift};
}

void DelayModel::configure(const PathSpec& path) {
  shape_ = path.jitter_shape;
  reorder_ = path.reorder;
  correlation_ = path.jitter_correlation;
  extra_s_ = path.extra_delay_ms / 1000;
  offset_s_ = path.delay_ms / 1000;
  scale_s_ = path.jitter_ms / 1000;
  if (scale_s_ == 0) return;
  last_draw_ = independent_draw();
  if (offset_s_ > 8 * scale_s_ || (path.trace && !path.trace->delays_s.empty())) return;

  // Clipping at zero would raise the mean and narrow the spread, so find the shift and scale that undo it.
  double low = -4, high = 9;
  for (int step = 0; step < 48; ++step) {
    const double shift = (low + high) / 2;
    const Moments moments = clipped_moments(shape_, shift);
    const double deviation = std::sqrt(moments.mean_square - moments.mean * moments.mean);
    (moments.mean * scale_s_ < deviation * offset_s_ ? low : high) = shift;
  }
  scale_s_ = offset_s_ / clipped_moments(shape_, high).mean;
  offset_s_ = high * scale_s_;
}

double DelayModel::delay_s(double now_s, double traced_s) {
  if (scale_s_ > 0) {
    if (!reorder_) {
      last_draw_ = ordered_draw(now_s);
    } else if (correlation_ == 0 || !random_.chance(correlation_)) {
      last_draw_ = independent_draw();
    }
  }
  return extra_s_ + std::max(0.0, traced_s + offset_s_ + scale_s_ * last_draw_);
}

double DelayModel::independent_draw() {
  if (shape_ == JitterShape::normal) return random_.normal();
  if (shape_ == JitterShape::uniform) return random_.uniform(-uniform_reach, uniform_reach);
  return pareto_floor + pareto_scale * (1 / std::sqrt(std::sqrt(1 - random_.uniform())) - 1);
}

// Holding packets back behind a slow one would raise the mean. Instead the delay behaves like a queue's: it jumps up,
// then drains more slowly than time passes, so that no packet overtakes. Each tooth sweeps one horizontal slice of the
// density, at a uniformly random height, which makes the delay at any moment follow that density exactly.
double DelayModel::ordered_draw(double now_s) {
  const double unit_s = std::max(scale_s_, 0.002);  // Tiny jitter need not turn over thousands of times a packet.
  tooth_.end_s = std::max(tooth_.end_s, now_s - 64 * unit_s);
  while (tooth_.end_s <= now_s) {
    const double height = 1 - random_.uniform();
    if (shape_ == JitterShape::pareto) {
      tooth_.bottom = pareto_floor;
      tooth_.top = pareto_floor + pareto_scale * (std::pow(height, -0.2) - 1);
    } else {
      tooth_.top = shape_ == JitterShape::normal ? std::sqrt(-2 * std::log(height)) : uniform_reach;
      tooth_.bottom = -tooth_.top;
    }
    tooth_.start_s = tooth_.end_s;
    tooth_.end_s += (tooth_.top - tooth_.bottom) * unit_s * random_.uniform(1, 2);
  }
  return std::lerp(tooth_.top, tooth_.bottom, (now_s - tooth_.start_s) / (tooth_.end_s - tooth_.start_s));
}

}  // namespace fairshot::harness
