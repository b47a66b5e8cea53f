#include "score/scoring/true_paths.hpp"

#include <algorithm>
#include <bit>

namespace fairshot::harness {

TruePaths::TruePaths(const ScoringRules& rules, const SceneHistory& scenes, Tick kept_ticks)
    : rules_(rules), scenes_(scenes), ring_size_(std::bit_ceil(static_cast<std::size_t>(kept_ticks) + 1)) {}

void TruePaths::add(const Scene& step) {
  for (const Mover& mover : step.movers_at_end()) {
    if (rules_.types[mover.type].sleeps) continue;
    std::vector<Place>& ring = rings_[mover.id.slot];
    ring.resize(ring_size_);
    ring[static_cast<std::size_t>(step.tick()) & (ring_size_ - 1)] = place_of(mover, step.tick());
  }
}

bool TruePaths::passed_near(EntityId id, TypeId type, Vec3d point, double radius_m, Tick first, Tick likeliest,
                            Tick last) const {
  const std::vector<Place>* ring = rules_.types[type].sleeps ? nullptr : rings_.find(id.slot);
  const auto in_scenes = [&](Tick tick) {
    const Scene* scene = scenes_.at(tick);
    const Mover* mover = scene != nullptr ? scene->find_at_end(id) : nullptr;
    return mover != nullptr ? place_of(*mover, tick) : Place{};
  };
  const auto is_near = [&](Tick tick) {
    const Place place = ring != nullptr ? (*ring)[static_cast<std::size_t>(tick) & (ring_size_ - 1)] : in_scenes(tick);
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
