#include "server/judge/guess_log.hpp"

namespace fairshot::detail {
namespace {

/// A shooter that was hidden from its victim has had a head start, so it must have shown for a while before its rounds
/// count: twice as long as the guess had lasted, and at most about a reaction time.
constexpr double head_start_factor = 2;
constexpr double longest_head_start_ms = 200;
/// Beyond its view bound, a shooter may be this far from where it was shown, in radians as its victim sees it.
constexpr double tolerated_angle_rad = 0.1;
/// Less than this is the wire's rounding.
constexpr double least_misplacement_m = 0.01;

Tick longest_flight_ticks(const MatchContext& context) {
  float longest_s = 0;
  for (const RoundKind& kind : context.description.rounds) {
    if (!kind.is_instant()) longest_s = std::max(longest_s, kind.lifetime_s);
  }
  return 1 + context.timing.ticks(1000.0 * longest_s + (context.has_step_spawns ? longest_fuse_ms : 0));
}

}  // namespace

GuessLog::GuessLog(const MatchContext& context)
    : context_(context),
      sight_(context),
      longest_flight_(longest_flight_ticks(context)),
      misplacements_(with_room<Misplacement>(context.has_step_spawns ? 512 : 64, context.memory)) {}

void GuessLog::note_late_step(const EntityStore& store, const Entity& entity, Tick tick, Tick settled_then) {
  const Timing& timing = context_.timing;
  const SnapshotNumber number = timing.snapshot_at(tick);
  const Lane* sent = timing.tick_of(number) == tick ? entity.snapshots.find(number) : nullptr;
  if (sent == nullptr) return;
  const TypeInfo& type = *entity.type;
  AnyState shown;
  type.quantiser.dequantise(sent + header_lanes, type.reset(&shown));
  store.place(type, &shown, tick);
  const Vec3d shown_eye = sight_.eye(type, tick, &shown),
              true_eye = sight_.eye(type, tick, entity.states.at(tick).state);
  if (length(shown_eye - true_eye) < least_misplacement_m) return;

  std::erase_if(misplacements_, [&](const Misplacement& each) { return each.last + longest_flight_ < settled_then; });
  const double head_start = std::min<double>(head_start_factor * static_cast<double>(tick - settled_then),
                                             timing.ticks(longest_head_start_ms));
  const Tick last = tick + static_cast<Tick>(timing.ticks_per_snapshot() + head_start);
  misplacements_.push_back({entity.id, tick, last, shown_eye, true_eye, type.view_bound_m});
}

bool GuessLog::could_have_fired(const Key& round, Vec3d muzzle, Vec3d point, Cover& cover) const {
  const auto sees_point = [&](Vec3d from) { return sight_.is_clear(from, point, &cover); };
  return std::ranges::none_of(misplacements_, [&](const Misplacement& each) {
    if (each.entity != round.entity || round.tick < each.first || round.tick > each.last) return false;
    const bool at_firing = static_cast<double>(round.tick - each.first) <= context_.timing.ticks_per_snapshot();
    const Vec3d error = each.shown_eye - each.true_eye;
    if (at_firing && length(error) > each.bound_m + tolerated_angle_rad * length(point - muzzle)) return true;
    if (sees_point(each.shown_eye)) return false;
    // A barrel can reach round a wall that hides the eye, and a shell can arc over one that hides both.
    return sees_point(each.true_eye) || (at_firing && sees_point(muzzle) && !sees_point(muzzle + error));
  });
}

}  // namespace fairshot::detail
