#include "score/scoring/sleepers.hpp"

#include <algorithm>

namespace fairshot::harness {

std::int64_t Sleepers::line_of(double place_m) {
  constexpr double cell_m = 32, last_line = 1e9;
  const double line = std::floor(place_m / cell_m);
  return static_cast<std::int64_t>(line > -last_line ? std::min(line, last_line) : -last_line);
}

Sleepers::Cell& Sleepers::cell_of(const Mover& mover) {
  return grids_[mover.type][key_of(line_of(mover.to.position.x), line_of(mover.to.position.y))];
}

void Sleepers::fall_asleep(const Mover& mover, Tick first) {
  if (spare_.empty()) spare_.push_back(&sleeps_.emplace_back());
  Sleep& sleep = *spare_.back();
  spare_.pop_back();
  if (mover.id.slot >= newest_by_slot_.size()) newest_by_slot_.resize(mover.id.slot + 1);
  sleep.earlier = std::exchange(newest_by_slot_[mover.id.slot], &sleep);
  sleep.first = first;
  sleep.woke = never;
  const auto* state = static_cast<const std::uint64_t*>(mover.state_to);
  sleep.state.assign(state, state + rules_.types[mover.type].state_words());
  sleep.mover = mover;
  sleep.mover.hittable = mover.alive && rules_.types[mover.type].radius_m > 0;
  sleep.mover.continuous = true;
  sleep.mover.from = mover.to;
  sleep.mover.velocity_from_mps = mover.velocity_to_mps;
  sleep.mover.state_from = sleep.mover.state_to = sleep.state.data();
  cell_of(mover).push_back(&sleep);
}

void Sleepers::wake(EntityId id, Tick tick) {
  Sleep* sleep = id.slot < newest_by_slot_.size() ? newest_by_slot_[id.slot] : nullptr;
  if (sleep == nullptr || sleep->mover.id != id || sleep->woke != never) return;
  sleep->woke = tick;
  ended_.push_back(sleep);
}

void Sleepers::forget_before(Tick tick) {
  const auto kept = std::ranges::find_if(ended_, [&](const Sleep* sleep) { return sleep->woke > tick; });
  for (Sleep* sleep : std::span(ended_.begin(), kept)) {
    std::erase(cell_of(sleep->mover), sleep);
    Sleep** link = &newest_by_slot_[sleep->mover.id.slot];
    while (*link != sleep) link = &(*link)->earlier;
    *link = sleep->earlier;
    spare_.push_back(sleep);
  }
  ended_.erase(ended_.begin(), kept);
}

const Mover* Sleepers::find(EntityId id, Tick tick) const {
  const Sleep* sleep = id.slot < newest_by_slot_.size() ? newest_by_slot_[id.slot] : nullptr;
  while (sleep != nullptr && sleep->first > tick) sleep = sleep->earlier;
  return sleep != nullptr && sleep->covers(tick) && sleep->mover.id == id ? &sleep->mover : nullptr;
}

}  // namespace fairshot::harness
