#include "views/snapshot_history.hpp"

namespace fairshot::detail {
namespace {

void extrapolate(const MatchContext& context, TypeId type, Tick tick, std::span<const StepItem> items) {
  QuietStep step(context, tick, Reason::extrapolate);
  context.game.step(type, step, items);
}

}  // namespace

SnapshotHistory::SnapshotHistory(const MatchContext& context, Memory lane_memory, Memory track_memory)
    : context_(context), lanes_(lane_memory), rows_(track_memory), tracks_(track_memory), states_(track_memory) {}

void SnapshotHistory::reset(EntityId id, const TypeInfo& type, Capacity capacity) {
  id_ = id;
  type_ = &type;
  capacity_ = capacity;
  lanes_.clear(), rows_.clear(), tracks_.clear();
  free_row_ = floor_row_ = -1;
  numbers_ = {};
  if (!type.type.sleeps) make_tracks();
}

void SnapshotHistory::make_tracks() {
  tracks_.assign(capacity_.tracks, {});
  states_.reset(type_->state_bytes, tracks_.size() * capacity_.states);
}

void SnapshotHistory::reserve() {
  lanes_.reserve(lane_offset(context_.timing.snapshot_history + 1));
  rows_.resize(SequenceWindow::size);
}

void SnapshotHistory::shrink() {
  detail::release(tracks_), states_.release();
  if (rows_.empty() || newest() < 0) return;
  const Lane* kept = find(newest());
  Vector<Lane>(kept, kept + type_->codec.lane_count(), lanes_.get_allocator()).swap(lanes_);
  detail::release(rows_);
  numbers_ = {newest(), 1};
  free_row_ = floor_row_ = -1;
}

void SnapshotHistory::release() {
  numbers_ = {};
  free_row_ = floor_row_ = -1;
  detail::release(lanes_), detail::release(rows_), detail::release(tracks_), states_.release();
}

int SnapshotHistory::take_row() {
  if (free_row_ >= 0) return std::exchange(free_row_, lanes_[lane_offset(free_row_)]);
  const auto row = static_cast<int>(lanes_.size() / type_->codec.lane_count());
  // An entity is sent a few times as it comes to rest, or in each regular snapshot, or in all.
  const int history = context_.timing.snapshot_history;
  if (lanes_.size() == lanes_.capacity())
    lanes_.reserve(lane_offset(row == 0 ? 1 : row < 8 ? 8 : row <= history / 2 ? history / 2 + 4 : history + 1));
  lanes_.resize(lane_offset(row + 1));
  return row;
}

void SnapshotHistory::add(SnapshotNumber number, const Lane* lanes) {
  if (!lanes_.empty()) rows_.resize(SequenceWindow::size);
  const int history = context_.timing.snapshot_history;
  for (SnapshotNumber old = numbers_.first_after(newest() - history); old >= 0 && old <= number - history;
       old = numbers_.first_after(old)) {
    if (floor_row_ >= 0) free_row(floor_row_);
    floor_ = old, floor_row_ = row_of(old);
    if (!is_at_rest(lanes_of(floor_row_))) free_row(std::exchange(floor_row_, -1));
  }
  if (!numbers_.contains(number)) {
    const int row = take_row();
    if (!rows_.empty()) rows_[place_of(number)] = static_cast<std::uint8_t>(row);
  }
  numbers_.add(number);
  std::copy_n(lanes, type_->codec.lane_count(), lanes_.data() + lane_offset(row_of(number)));
  if (tracks_.size() < capacity_.tracks && !header_of({number, lanes}).is_asleep) make_tracks();
}

SnapshotHistory::Row SnapshotHistory::rest_before(SnapshotNumber number) const {
  if (const SnapshotNumber before = numbers_.last_up_to(number); before >= 0 && is_recent(before)) {
    const Lane* lanes = lanes_of(row_of(before));
    return is_at_rest(lanes) ? Row{before, lanes} : Row{};
  }
  return floor_row_ >= 0 && floor_ <= number ? Row{floor_, lanes_of(floor_row_)} : Row{};
}

SnapshotHistory::Header SnapshotHistory::header_of(Row row) const {
  Header header{row.number,
                row.lanes[teleports_lane],
                row.lanes[controller_lane],
                row.lanes[controller_lag_lane] >> 1,
                type_->parent_lane >= 0 ? row.lanes[type_->parent_lane] : 0,
                is_at_rest(row.lanes)};
  header.is_asleep = header.is_at_rest && type_->type.sleeps && static_cast<ClientId>(header.controller) == no_client &&
                     header.parent == 0;
  return header;
}

void* SnapshotHistory::dequantise(SnapshotNumber number, void* state) const {
  type_->quantiser.dequantise(find(number) + header_lanes, type_->reset(state));
  return state;
}

SnapshotHistory::Track& SnapshotHistory::track(Origin origin, int age) {
  Track *best = nullptr, *stalest = tracks_.data();
  for (Track& each : tracks_) {
    if (each.number == origin.number && each.header.source == origin.source && each.age - capacity_.states < age &&
        (best == nullptr || each.age > best->age))
      best = &each;
    if (uses_ - each.last_use > uses_ - stalest->last_use) stalest = &each;
  }
  if (best == nullptr) {
    *(best = stalest) = {origin.number, header_of(locate(origin.source))};
    dequantise(origin.source, state(*best, 0));
  }
  best->last_use = ++uses_;
  return *best;
}

const void* SnapshotHistory::extrapolated(Origin origin, Tick ticks) {
  const auto age = static_cast<int>(std::min<Tick>(ticks, context_.timing.max_extrapolation));
  Track& found = track(origin, age);
  for (; found.age < age; ++found.age) {
    const StepItem item{.id = id_, .state = state(found, found.age + 1)};
    if (capacity_.states > 1) type_->copy(item.state, state(found, found.age));
    extrapolate(context_, type_->id, context_.timing.tick_of(origin.number) + found.age + 1, {&item, 1});
  }
  return state(found, age);
}

void ExtrapolationBatch::add(SnapshotHistory& snapshots, Origin origin, Tick tick) {
  const Tick start = context_.timing.tick_of(origin.number);
  if (tick - start > context_.timing.max_extrapolation) return;
  const auto age = static_cast<int>(tick - start);
  SnapshotHistory::Track& track = snapshots.track(origin, age);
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
