#include "views/snapshot_history.hpp"

namespace fairshot::detail {
namespace {

void extrapolate(const MatchContext& context, TypeId type, Tick tick, std::span<const StepItem> items) {
  QuietStep step(context, tick, Reason::extrapolate);
  context.game.step(type, step, items);
}

}  // namespace

SnapshotHistory::SnapshotHistory(const MatchContext& context, Memory track_memory)
    : context_(context), lanes_(context.memory), tracks_(track_memory), states_(track_memory) {}

void SnapshotHistory::reset(EntityId id, const TypeInfo& type, Capacity capacity) {
  id_ = id;
  type_ = &type;
  lanes_.clear();
  free_row_ = -1;
  numbers_ = {};
  tracks_.assign(capacity.tracks, {});
  kept_states_ = capacity.states;
  states_.reset(type.state_bytes, tracks_.size() * kept_states_);
}

int SnapshotHistory::take_row() {
  if (free_row_ >= 0) return std::exchange(free_row_, lanes_[lane_offset(free_row_)]);
  const auto row = static_cast<int>(lanes_.size() / type_->codec.lane_count());
  lanes_.resize(lane_offset(row + 1));
  return row;
}

Lane* SnapshotHistory::add(SnapshotNumber number) {
  for (SnapshotNumber old = numbers_.last_up_to(number - context_.timing.snapshot_history); old >= 0 && is_recent(old);
       old = numbers_.last_up_to(old - 1)) {
    const int row = rows_[place_of(old)];
    lanes_[lane_offset(row)] = std::exchange(free_row_, row);
  }
  if (!numbers_.contains(number)) rows_[place_of(number)] = static_cast<std::uint8_t>(take_row());
  numbers_.add(number);
  return lanes_.data() + lane_offset(rows_[place_of(number)]);
}

SnapshotHistory::Track& SnapshotHistory::track(SnapshotNumber number, int age) {
  Track *best = nullptr, *stalest = tracks_.data();
  for (Track& each : tracks_) {
    if (each.number == number && each.age - kept_states_ < age && (best == nullptr || each.age > best->age))
      best = &each;
    if (each.last_use < stalest->last_use) stalest = &each;
  }
  if (best == nullptr) {
    const Lane* lanes = find(number);
    *(best = stalest) = {number, header_of(lanes)};
    type_->quantiser.dequantise(lanes + header_lanes, type_->reset(state(*best, 0)));
  }
  best->last_use = ++uses_;
  return *best;
}

const void* SnapshotHistory::extrapolated(SnapshotNumber number, Tick ticks) {
  const auto age = static_cast<int>(std::min<Tick>(ticks, context_.timing.max_extrapolation));
  Track& found = track(number, age);
  for (; found.age < age; ++found.age) {
    const StepItem item{.id = id_, .state = state(found, found.age + 1)};
    if (kept_states_ > 1) type_->copy(item.state, state(found, found.age));
    extrapolate(context_, type_->id, context_.timing.tick_of(number) + found.age + 1, {&item, 1});
  }
  return state(found, age);
}

void ExtrapolationBatch::add(SnapshotHistory& snapshots, SnapshotNumber number, Tick tick) {
  const Tick start = context_.timing.tick_of(number);
  if (tick - start > context_.timing.max_extrapolation) return;
  const auto age = static_cast<int>(tick - start);
  SnapshotHistory::Track& track = snapshots.track(number, age);
  if (track.age < age)
    legs_.push_back(
        {snapshots.type_->id, start + std::exchange(track.age, age) + 1, snapshots.id_, snapshots.state(track, 0)});
}

// All end at the same tick, so each joins its type's batch at its first step and stays in it.
void ExtrapolationBatch::run(Tick tick) {
  std::ranges::sort(legs_, {}, [](const Leg& leg) { return Tick{leg.type} * 2 * max_tick + leg.first_step; });
  for (auto leg = legs_.begin(); leg != legs_.end();) {
    const TypeId type = leg->type;
    items_.clear();
    for (Tick step = leg->first_step; step <= tick; ++step) {
      for (; leg != legs_.end() && leg->type == type && leg->first_step == step; ++leg)
        items_.push_back({leg->id, leg->state});
      extrapolate(context_, type, step, items_);
    }
  }
  legs_.clear();
}

}  // namespace fairshot::detail
