#include "score/scoring/starvation_meter.hpp"

#include <algorithm>

namespace fairshot::harness {

StarvationMeter::StarvationMeter(const ScoringRules& rules, const Truth& truth)
    : rules_(rules), truth_(truth), period_(std::max<Tick>(1, rules.ticks_in(0.5))), grace_(rules.ticks_in(1)) {}

void StarvationMeter::add_tick(Tick tick, std::span<const EntityView> drawn, ClientId viewer, Tally* tally) {
  const Scene* scene = truth_.scenes.newest();
  if ((tick + viewer) % period_ != 0 || scene == nullptr) return;
  std::swap(lapses_, earlier_lapses_);
  lapses_.clear();
  const std::optional<Vec3d> viewpoint = truth_.interest.viewpoint_of(viewer);
  const Vec3d centre = viewpoint.value_or(Vec3d{});
  for (std::size_t type = 0; type < rules_.types.size(); ++type) {
    const float relevance_m = rules_.types[type].relevance_m;
    if (relevance_m > 0 && !viewpoint) continue;
    const double range_m = relevance_m > 0 ? relevance_m : HUGE_VAL;
    scene->for_each_near(static_cast<TypeId>(type), Box::around(centre, centre, range_m), [&](const Mover& real) {
      const Vec3d way = real.to.position - centre;
      if (dot(way, way) > range_m * range_m || truth_.interest.hid_since(viewer, real.id, scene->tick() - period_))
        return;
      const bool starves = is_starved(real, drawn, tick);
      if (tally == nullptr) return;
      ++tally->due_entities;
      tally->starved_entities += starves ? 1 : 0;
    });
  }
}

// The truth is older than the screen, so a lapse counts only once the truth has passed its start by the whole grace.
bool StarvationMeter::is_starved(const Mover& real, std::span<const EntityView> drawn, Tick tick) {
  const ScoringRules::Type& type = rules_.types[real.type];
  const auto found =
      std::ranges::lower_bound(drawn, real.id.slot, {}, [](const EntityView& each) { return each.id.slot; });
  std::optional<Shown> shown;
  if (found != drawn.end() && found->id == real.id) {
    shown = {type.roles.position(found->state), type.roles.alive(found->state)};
    const Vec3d error = shown->position - real.to.position;
    if (shown->alive == real.alive && dot(error, error) <= type.misplaced_m * type.misplaced_m) return false;
  }
  const Lapse* earlier = earlier_lapses_.find(real.id.slot);
  const bool goes_on = earlier != nullptr && earlier->id == real.id && earlier->shown == shown;
  const Lapse& lapse = lapses_[real.id.slot] = {real.id, goes_on ? earlier->since : tick, shown};
  return truth_.scenes.newest_tick() - lapse.since >= grace_;
}

}  // namespace fairshot::harness
