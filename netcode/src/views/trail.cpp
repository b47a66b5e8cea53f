#include "views/trail.hpp"

namespace fairshot::detail {

Trail::Trail(const Rules& rules, std::size_t tracks)
    : rules_(rules),
      numbers_(rules.memory, rules.timing.snapshot_history),
      lanes_(rules.memory),
      tracks_(rules.memory),
      max_tracks_(tracks) {}

void Trail::reset(EntityId id, const TypeRules& type) {
  id_ = id;
  type_ = &type;
  lanes_.resize(rules_.timing.snapshot_history * type.codec.lane_count());
  for (int i = 0; i < rules_.timing.snapshot_history; ++i) numbers_[i] = -1;
  for (Track& each : tracks_) each.number = -1;
}

Lane* Trail::add(SnapshotNumber number) {
  numbers_[number] = number;
  return lanes_.data() + lane_offset(number);
}

Trail::Track& Trail::track(SnapshotNumber number) {
  Track* stalest = nullptr;
  for (Track& each : tracks_) {
    if (each.number == number) return each;
    if (stalest == nullptr || each.last_use < stalest->last_use) stalest = &each;
  }
  if (tracks_.size() < max_tracks_) stalest = &tracks_.emplace_back(Track{.states = StateArray(rules_.memory)});
  stalest->number = number;
  stalest->states.reset(type_->state_bytes, 1);
  type_->quantiser.dequantise(find(number) + header_lanes, type_->reset(stalest->states[0]));
  return *stalest;
}

const void* Trail::carried(SnapshotNumber number, Tick ticks) {
  Track& found = track(number);
  found.last_use = ++uses_;
  StateArray& states = found.states;
  const auto wanted = static_cast<std::size_t>(std::min<Tick>(ticks, rules_.timing.max_extrapolation));
  if (std::size_t next = states.size(); next <= wanted) {
    // Room comes in blocks, so that a slightly older snapshot next time needs no allocation.
    states.reserve((wanted | 15) + 1);
    states.resize(wanted + 1);
    QuietStep step(rules_, rules_.timing.tick_of(number) + static_cast<Tick>(next), Reason::extrapolate);
    for (; next <= wanted; ++next, ++step.tick) {
      const StepItem item{.id = id_, .state = states.copy(states[next], states[next - 1])};
      rules_.game.step(type_->id, step, {&item, 1});
    }
  }
  return states[wanted];
}

}  // namespace fairshot::detail
