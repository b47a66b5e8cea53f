#include "score/scoring/true_paths.hpp"

#include <algorithm>
#include <bit>

namespace fairshot::harness {

TruePaths::TruePaths(Tick kept_ticks) : ring_size_(std::bit_ceil(static_cast<std::size_t>(kept_ticks) + 1)) {}

void TruePaths::add(const Scene& step) {
  const std::size_t in_ring = static_cast<std::size_t>(step.tick()) & (ring_size_ - 1);
  for (const Mover& mover : step.movers_at_end()) {
    const std::size_t ring = mover.id.slot * ring_size_;
    if (ring >= places_.size()) places_.resize(ring + ring_size_);
    places_[ring + in_ring] = {step.tick(), mover.id, Vec3f(mover.to.position - mover.from.position),
                               mover.to.position};
  }
}

bool TruePaths::passed_near(EntityId id, Vec3d point, double radius_m, Tick first, Tick likeliest, Tick last) const {
  const std::size_t ring = id.slot * ring_size_;
  if (ring >= places_.size()) return false;
  const auto is_near = [&](Tick tick) {
    const Place& place = places_[ring + (static_cast<std::size_t>(tick) & (ring_size_ - 1))];
    if (place.tick != tick || place.id != id) return false;
    Vec3d gap = place.position - point;
    const Vec3d step(place.step_m);
    const double along = dot(gap, step), whole = dot(step, step);
    if (along > 0 && tick > first) gap -= along < whole ? step * (along / whole) : step;
    return dot(gap, gap) <= radius_m * radius_m;
  };
  for (Tick tick = likeliest; tick >= first; --tick) {
    if (is_near(tick)) return true;
  }
  for (Tick tick = likeliest + 1; tick <= last; ++tick) {
    if (is_near(tick)) return true;
  }
  return false;
}

}  // namespace fairshot::harness
