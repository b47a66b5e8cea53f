#include "score/scoring/picture_meter.hpp"

#include <algorithm>

#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

constexpr double look_ahead_s = 0.1, path_look_back_s = 1, peek_look_back_s = 0.7;
constexpr int least_peek_ticks = 3;

}  // namespace

PictureMeter::PictureMeter(const ScoringRules& rules, const Truth& truth)
    : rules_(rules),
      truth_(truth),
      look_ahead_(rules.ticks_in(look_ahead_s)),
      path_look_back_(rules.ticks_in(path_look_back_s)),
      peek_look_back_(rules.ticks_in(peek_look_back_s)) {}

void PictureMeter::judge(const DrawnTick& drawn, Tally& tally) {
  if (drawn.tick - path_look_back_ < truth_.scenes.newest_tick() - rules_.ticks_in(Truth::kept_s)) return;
  tally.viewed_us += std::llround(1e6 / rules_.settings.tick_hz);
  if (drawn.corrections != 0) add_corrections(drawn, tally);
  for (const DrawnPose& seen : drawn.poses) {
    const double half_width_m = rules_.types[seen.type].half_width_m;
    if (seen.own || half_width_m == 0) continue;
    ++tally.drawn_poses;
    tally.off_path_poses +=
        !truth_.paths.passed_near(seen.id, seen.type, seen.pose.position, half_width_m, drawn.tick - path_look_back_,
                                  drawn.tick, drawn.tick + look_ahead_);
    tally.false_peeks += seen.in_sight && completes_false_peek(drawn, seen.id);
  }
}

bool PictureMeter::completes_false_peek(const DrawnTick& drawn, EntityId id) {
  Sighting& sighting = sightings_by_slot_[id.slot];
  if (sighting.id != id) sighting = {id};
  const Tick first = drawn.tick - peek_look_back_, last = drawn.tick + look_ahead_;
  if (sighting.truly_in_sight >= first) return false;
  const Tick unsearched = std::max(first, std::exchange(sighting.searched_through, last) + 1);
  sighting.truly_in_sight = newest_in_sight(drawn, id, unsearched, last, Vantage::as_it_was);
  if (sighting.truly_in_sight) return false;

  // A viewer who comes round a corner on a view that is only late has been shown no false peek.
  if (sighting.last_false != drawn.tick - 1) sighting.false_ticks = 0;
  const bool is_counted = sighting.false_ticks >= least_peek_ticks;
  if (newest_in_sight(drawn, id, is_counted ? last : first, last, Vantage::as_drawn)) return false;
  sighting.last_false = drawn.tick;
  return ++sighting.false_ticks == least_peek_ticks;
}

std::optional<Tick> PictureMeter::newest_in_sight(const DrawnTick& drawn, EntityId id, Tick first, Tick last,
                                                  Vantage vantage) const {
  for (Tick tick = last; tick >= first; --tick) {
    const Scene* scene = truth_.scenes.at(tick);
    const Mover* real = scene != nullptr ? scene->find_at_end(id) : nullptr;
    if (real == nullptr) continue;
    const Mover* viewer = vantage == Vantage::as_it_was ? scene->find_at_end(drawn.viewer) : nullptr;
    const Vec3d eye = viewer != nullptr ? eye_of(*scene, *viewer, 1) : drawn.eye;
    if (Outlook{rules_, *scene, 1, eye, drawn.viewer}.reaches_any_part(*real)) return tick;
  }
  return std::nullopt;
}

/// A correction fades on the screen, so its size is taken from the last tick before it: how wrong that was.
void PictureMeter::add_corrections(const DrawnTick& drawn, Tally& tally) const {
  const Scene* scene = truth_.scenes.at(drawn.tick);
  if (scene == nullptr) return;
  std::optional<double> size_m;
  for (const DrawnPose& seen : drawn.poses) {
    const Mover* real = seen.own ? scene->find_at_end(seen.id) : nullptr;
    if (real == nullptr || real->teleports != seen.teleports) continue;
    // A rider is drawn on its parent, wherever that is drawn, so only its place on the parent was predicted.
    const ScoringRules::Type& type = rules_.types[seen.type];
    const auto ride = std::ranges::find(drawn.rides, seen.id, &DrawnRide::id);
    const bool rides_truly = ride != drawn.rides.end() && ride->parent == type.parent(real->state_to);
    const Vec3d error = rides_truly ? ride->local_position - type.local_position(real->state_to)
                                    : seen.pose.position - real->to.position;
    size_m = std::max(size_m.value_or(0), length(error));
  }
  if (!size_m) return;
  for (std::uint64_t each = 0; each < drawn.corrections; ++each) tally.correction_m.add(*size_m);
}

}  // namespace fairshot::harness
