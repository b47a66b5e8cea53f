#include "score/scoring/view_meter.hpp"

#include <algorithm>

namespace fairshot::harness {

DrawnTick& ViewMeter::remember(const Scene& drawn, ClientId viewer) {
  if (spare_.empty()) spare_.push_back(std::make_unique<DrawnTick>());
  DrawnTick& kept = *ticks_.emplace_back(std::move(spare_.back()));
  spare_.pop_back();
  kept = {.tick = drawn.tick(),
          .compared = drawn.tick() <= compared_through_,
          .corrections = std::exchange(abandoned_corrections_, 0),
          .poses = std::move(kept.poses),
          .rides = std::move(kept.rides)};
  kept.poses.clear();
  kept.rides.clear();
  for (const Mover& mover : drawn.movers()) {
    if (!mover.alive) continue;
    kept.poses.push_back(
        {mover.id, mover.type, mover.teleports, mover.continuous, mover.owner == viewer, false, mover.to});
    const ScoringRules::Type& type = rules_.types[mover.type];
    if (mover.owner != viewer || !type.parent_at) continue;
    if (const EntityId parent = type.parent(mover.state_to)) {
      kept.rides.push_back({mover.id, parent, type.local_position(mover.state_to)});
    }
  }
  return kept;
}

void ViewMeter::abandon_from(Tick tick) {
  for (; !ticks_.empty() && ticks_.back()->tick >= tick; ticks_.pop_back()) {
    if (!ticks_.back()->compared) abandoned_corrections_ += ticks_.back()->corrections;
  }
  // The next frame follows no other, as after a jump forward.
  ++frames_;
}

void ViewMeter::add_corrections(Tick tick, std::uint64_t count) {
  const auto drawn = std::ranges::find(ticks_, tick, &DrawnTick::tick);
  if (drawn != ticks_.end()) (*drawn)->corrections += count;
}

const DrawnPose* ViewMeter::find(EntityId id, Tick tick) const {
  const auto drawn = std::ranges::find(ticks_, tick, &DrawnTick::tick);
  if (drawn == ticks_.end()) return nullptr;
  const auto found = std::ranges::find((*drawn)->poses, id, &DrawnPose::id);
  return found == (*drawn)->poses.end() ? nullptr : &*found;
}

std::optional<Pose> ViewMeter::drawn_pose(EntityId id, Tick tick, float fraction) const {
  const DrawnPose* to = find(id, tick);
  if (to == nullptr) return std::nullopt;
  const DrawnPose* from = to->continuous ? find(id, tick - 1) : nullptr;
  return from != nullptr ? lerp(from->pose, to->pose, fraction) : to->pose;
}

void ViewMeter::compare(Tick final_tick, Tick first, Tick last, ClientId viewer, Tally& tally) {
  for (const auto& remembered : ticks_) {
    DrawnTick& drawn = *remembered;
    if (!can_compare(drawn.tick, final_tick)) break;
    compared_through_ = std::max(compared_through_, drawn.tick);
    if (std::exchange(drawn.compared, true) || drawn.tick < first || drawn.tick > last) continue;
    const Scene* scene = truth_.at(drawn.tick);
    if (scene == nullptr) continue;
    picture_.judge(drawn, tally);
    for (const DrawnPose& seen : drawn.poses) {
      const Mover* real = scene->find_at_end(seen.id);
      if (real == nullptr || !real->alive || real->owner == viewer) continue;
      tally.view_error_m.add(length(seen.pose.position - real->to.position));
    }
  }
  // The next final tick may bring a ray that struck in this step, which began at the tick before.
  const auto kept = std::ranges::find_if(
      ticks_, [&](const auto& drawn) { return !drawn->compared || drawn->tick >= final_tick - 1; });
  std::move(ticks_.begin(), kept, std::back_inserter(spare_));
  ticks_.erase(ticks_.begin(), kept);
}

void ViewMeter::add_frame(std::span<const Drawn> frame, const Scene& step, float fraction, ClientId viewer,
                          Histogram* pops_m) {
  // Time as shown, not as it passed: a slewing clock moves the whole picture, camera and all, and is no jump.
  const double shown_ticks = static_cast<double>(step.tick()) + fraction;
  const double elapsed_s = (shown_ticks - std::exchange(last_shown_ticks_, shown_ticks)) / rules_.settings.tick_hz;
  ++frames_;
  for (const Drawn& drawn : frame) {
    if (!rules_.types[drawn.type].has_velocity || drawn.owner == viewer) continue;
    const Mover* mover = step.find_at_end(drawn.id);
    if (mover == nullptr || !mover->alive || !mover->continuous) continue;
    const LastFrame now{frames_, drawn.id, drawn.teleports, drawn.pose.position,
                        lerp(mover->velocity_from_mps, mover->velocity_to_mps, fraction)};
    const LastFrame last = std::exchange(last_by_slot_[drawn.id.slot], now);
    if (pops_m == nullptr || last.frame + 1 != frames_ || last.id != now.id || last.teleports != now.teleports)
      continue;
    pops_m->add(length(now.position - last.position - Vec3d(last.velocity_mps + now.velocity_mps) * (elapsed_s / 2)));
  }
}

}  // namespace fairshot::harness
