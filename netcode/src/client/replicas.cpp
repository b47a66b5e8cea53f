#include "client/replicas.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// In a larger world most entities are in few snapshots, or soon out of range, so room for all would be wasted.
constexpr std::uint16_t fully_reserved_slots = 64;
constexpr double dormant_cell_m = 16;

void destroy(Replica* replica) { std::pmr::polymorphic_allocator<>(replica->memory).delete_object(replica); }

}  // namespace

Replicas::Replicas(const MatchContext& context, SpawnSlots spawn_slots)
    : context_(context),
      spawn_slots_(spawn_slots),
      frame_memory_(context.memory),
      often_read_(&frame_memory_),
      seldom_read_(context.memory),
      prediction_storage_(context.memory),
      predicted_(context.memory),
      spare_predictions_(context.memory),
      by_slot_(context.memory),
      active_(context.memory),
      dormant_(dormant_cell_m, context.memory),
      lapses_(context.memory),
      records_(context.memory),
      staged_(context.memory),
      models_(context) {}

Replicas::~Replicas() {
  by_slot_.for_each([](std::uint16_t /*slot*/, Replica* replica) { destroy(replica); });
}

bool Replicas::add_snapshot(SnapshotNumber number, Bytes entities, Vector<FiringEvent>& firings) {
  if (number <= newest_ - context_.timing.snapshot_history) return false;
  records_.clear();
  staged_.clear();
  BitReader in(entities);
  models_.read_head(in);
  RecordHeads heads(in);
  for (RecordHead head; heads.read(in, head);) {
    Record record{.id = {.slot = head.slot}, .kind = head.kind, .first_lane = staged_.size()};
    if (head.slot >= max_entities || !read_record(in, number, head.baseline_age, record)) return false;
    records_.push_back(record);
  }
  if (in.failed()) return false;
  if (newest_ < 0 && context_.has_sleepers) joining_until_ = number + 3 * context_.timing.snapshot_history / 2;
  newest_ = std::max(newest_, number);
  for (const Record& record : records_) commit(number, record, firings);
  free_lapsed();
  // A joiner is sent all the sleepers around it at once. Later play seldom needs so much memory again.
  if (newest_ < joining_until_) seldom_read_.release_spare();
  return true;
}

bool Replicas::read_record(BitReader& in, SnapshotNumber number, int baseline_age, Record& record) {
  const Timing& timing = context_.timing;
  const Lane* baseline = StateCodec::no_baseline().data();
  Tick elapsed = 0;
  if (record.kind == RecordKind::delta) {
    const Replica* replica = known(record.id.slot);
    if (replica == nullptr || replica->type == nullptr) return false;
    baseline = replica->snapshots.find(number - baseline_age);
    if (baseline == nullptr) return false;
    elapsed = timing.tick_of(number) - timing.tick_of(number - baseline_age);
    record.id = replica->id;
    record.type = replica->type;
  } else {
    record.id.generation = static_cast<std::uint16_t>(in.small());
    if (!record.id) return false;
    if (record.kind == RecordKind::gone) {
      record.tick = timing.tick_of(number) - (spawn_slots_.holds(record.id.slot) ? in.small() : 0);
      return true;
    }
    const std::uint32_t type = in.small();
    if (type >= context_.types.size()) return false;
    record.type = &context_.types[type];
  }

  if (record.kind != RecordKind::predicted) {
    staged_.resize(staged_.size() + record.type->codec.lane_count());
    record.type->codec.read(in, &staged_[record.first_lane], baseline, elapsed, models_.model(record.type->id));
    return true;
  }
  record.tick = timing.tick_of(number) - in.small();
  record.teleports = static_cast<std::uint8_t>(in.bits(8));
  record.is_shared = record.type->is_shared() && in.flag();
  const ExactFields& exact = record.type->exact;
  const std::size_t size = exact.has_fixed_size() ? exact.max_packed_bytes() : in.small();
  if (size > exact.max_packed_bytes()) return false;
  for (auto bits = static_cast<int>(8 * size); bits > 0; bits -= 32) {
    staged_.push_back(static_cast<Lane>(in.bits(std::min(bits, 32))));
  }
  // The lengths in it may claim more than was sent.
  staged_.resize(record.first_lane + (exact.max_packed_bytes() + sizeof(Lane) - 1) / sizeof(Lane));
  return record.tick >= 0;
}

Replica& Replicas::activate(std::uint16_t slot, const TypeInfo* type) {
  Replica* replica = known(slot);
  if (replica == nullptr) {
    const Memory memory = type != nullptr && !type->type.sleeps ? &often_read_ : &seldom_read_;
    replica = std::pmr::polymorphic_allocator<>(memory).new_object<Replica>(context_, memory, &seldom_read_);
    replica->id.slot = slot;
    by_slot_.insert(slot, replica);
  }
  const Replica::Phase former = std::exchange(replica->phase, Replica::Phase::active);
  if (former == Replica::Phase::active) return *replica;
  if (former == Replica::Phase::departed && replica->type != nullptr) reset_poses(*replica);
  if (former == Replica::Phase::dormant) replica->start_motion(&seldom_read_);
  if (replica->handle != BoxGrid::none) dormant_.erase(std::exchange(replica->handle, BoxGrid::none));
  active_.insert(std::ranges::lower_bound(active_, slot, {}, [](const Replica* each) { return each->id.slot; }),
                 replica);
  return *replica;
}

void Replicas::put_to_sleep(Replica& replica, Tick tick) {
  const TypeInfo& type = *replica.type;
  replica.phase = Replica::Phase::dormant;
  replica.poses.reset_held(type.state_bytes, replica.poses.ticks(), replica.settled_since, replica.poses.at(tick));
  replica.end_motion();
  // The server may code against any of its recent states, for as long as it has not heard of a newer one.
  if (replica.snapshots.can_shrink()) note_lapse(replica);
  if (type.roles.has_position() && (type.interacts() || !type.type.hull.empty())) {
    const Vec3d position = type.roles.position(replica.poses.at(tick).state);
    replica.handle = dormant_.insert(replica.id.slot, Box::around(position, type.radius_m));
  }
}

void Replicas::mark_departed(Replica& replica) {
  replica.phase = Replica::Phase::departed;
  replica.poses.clear();
  replica.poses.release_ring();
  replica.end_motion();
  note_lapse(replica);
}

void Replicas::drop_inactive() {
  std::erase_if(active_, [](const Replica* each) { return each->phase != Replica::Phase::active; });
}

void Replicas::free_lapsed() {
  const SnapshotNumber forgotten = newest_ - context_.timing.snapshot_history;
  for (auto first = lapses_.begin(); lapses_.holds(first) && lapses_[first].number <= forgotten;
       lapses_.drop_before(++first)) {
    Replica* replica = known(lapses_[first].slot);
    if (replica == nullptr || replica->records.all.newest() > forgotten) continue;
    if (replica->phase == Replica::Phase::dormant) replica->snapshots.shrink();
    // A predicted spawn takes its id from what was last in its slot.
    if (replica->phase != Replica::Phase::departed || spawn_slots_.holds(replica->id.slot)) continue;
    by_slot_.erase(replica->id.slot);
    destroy(replica);
  }
}

Prediction& Replicas::start_prediction(Replica& replica) {
  if (replica.prediction != nullptr) return *replica.prediction;
  if (spare_predictions_.empty()) spare_predictions_.push_back(&prediction_storage_.emplace_back(context_));
  Prediction& prediction = *(replica.prediction = spare_predictions_.back());
  spare_predictions_.pop_back();
  prediction.reset(replica.id, *replica.type);
  const auto order = [](const Prediction* each) { return std::pair(each->type().id, each->id().slot); };
  predicted_.insert(std::ranges::lower_bound(predicted_, order(&prediction), {}, order), &prediction);
  return prediction;
}

void Replicas::end_prediction(Replica& replica) {
  Prediction* prediction = std::exchange(replica.prediction, nullptr);
  if (prediction == nullptr) return;
  replica.gone_at = std::min(replica.gone_at, prediction->removed_at());
  std::erase(predicted_, prediction);
  spare_predictions_.push_back(prediction);
}

void Replicas::replace(Replica& replica, EntityId id) {
  end_prediction(replica);
  replica.id = id;
  replica.type = nullptr;
  replica.records = {};
  replica.rounds_reported.reset();
  replica.gone_at = max_tick;
  replica.last_predicted = -max_tick;
  replica.settled_since = max_tick;
  replica.frame_number = -2;
}

void Replicas::set_type(Replica& replica, const TypeInfo& type) {
  replica.type = &type;
  replica.snapshots.reset(replica.id, type, SnapshotHistory::capacity_to_draw(type));
  if (replica.id.slot < fully_reserved_slots && !type.type.sleeps && type.type.relevance_m == 0)
    replica.snapshots.reserve();
  reset_poses(replica);
}

void Replicas::reset_poses(Replica& replica) {
  const TypeInfo& type = *replica.type;
  // A replay reads its neighbours as they were drawn. An instant round may be aimed at the step before the newest.
  const int kept_poses = type.interacts() ? context_.timing.history
                         : std::ranges::any_of(context_.description.rounds, &RoundKind::is_instant) ? 4
                                                                                                    : 2;
  replica.poses.reset(type.state_bytes, kept_poses);
  replica.start_motion(&seldom_read_);
}

SpawnSlots::Occupant Replicas::occupant(std::uint16_t slot) const {
  const Replica* replica = known(slot);
  if (replica == nullptr) return {};
  return {replica->id.generation,
          replica->prediction != nullptr ? replica->prediction->removed_at() : replica->gone_at};
}

Prediction* Replicas::add_spawn(const TypeInfo& type, Tick tick) {
  const EntityId id = spawn_slots_.choose(context_.timing, tick, [&](std::uint16_t slot) { return occupant(slot); });
  if (!id || id.slot >= max_entities) return nullptr;
  Replica& replica = activate(id.slot, &type);
  replace(replica, id);
  set_type(replica, type);
  return &start_prediction(replica);
}

void Replicas::cancel_spawn(EntityId id) {
  Replica& replica = at(id.slot);
  end_prediction(replica);
  // If it was still there, the server never had it, and the slot is free.
  if (replica.gone_at == max_tick) replace(replica, {id.slot, 0});
}

void Replicas::commit(SnapshotNumber number, const Record& record, Vector<FiringEvent>& firings) {
  Replica& replica = activate(record.id.slot, record.type);
  const bool newest = number > replica.records.all.newest();
  if (replica.id != record.id || (replica.type != nullptr && record.type != nullptr && replica.type != record.type)) {
    if (!newest) return;
    replace(replica, record.id);
  }
  if (replica.type == nullptr && record.type != nullptr) set_type(replica, *record.type);
  replica.records.add(number, record.kind);
  const Lane* lanes = staged_.data() + record.first_lane;
  const bool has_state = record.kind == RecordKind::delta || record.kind == RecordKind::full;
  if (has_state) replica.snapshots.add(number, lanes);
  if (!newest) return;

  if (record.kind == RecordKind::predicted) {
    start_prediction(replica).confirm(record.tick, record.teleports, record.is_shared,
                                      reinterpret_cast<const std::byte*>(lanes));
  } else {
    end_prediction(replica);
  }
  replica.gone_at = record.kind == RecordKind::gone ? record.tick : max_tick;
  if (!has_state) return replica.rounds_reported.reset();
  const auto rounds = static_cast<std::uint32_t>(lanes[rounds_fired_lane]);
  const std::uint32_t unreported = rounds - replica.rounds_reported.value_or(rounds);
  // The rounds of an entity that has yet to be drawn are reported with a later snapshot.
  if (unreported > 0 && replica.frame_number < 0) return;
  if (unreported > 0) firings.push_back({record.id, unreported});
  replica.rounds_reported = rounds;
}

const Replica* Replicas::find(EntityId id) const {
  const Replica* replica = known(id.slot);
  return replica != nullptr && replica->id == id && replica->type != nullptr ? replica : nullptr;
}

void Replicas::forget_poses() {
  by_slot_.for_each([&](std::uint16_t slot, Replica* replica) {
    if (replica->type == nullptr) return;
    activate(slot, replica->type);
    replica->last_drawn = -max_tick, replica->settled_since = max_tick;
    reset_poses(*replica);
  });
}

std::optional<Error> Replicas::validate() const {
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(active_, {}, [](const Replica* each) { return each->id.slot; }));
  std::size_t predicted_count = 0, active_count = 0;
  const auto check = [&](const Replica* replica) -> std::optional<Error> {
    const bool is_active = replica->phase == Replica::Phase::active;
    FAIRSHOT_INVARIANT(is_active || replica->prediction == nullptr);
    FAIRSHOT_INVARIANT(is_active || replica->poses.is_held() == (replica->phase == Replica::Phase::dormant));
    FAIRSHOT_INVARIANT(replica->type == nullptr || is_active == (replica->motion != nullptr));
    active_count += is_active ? 1 : 0;
    const RecordLog& records = replica->records;
    FAIRSHOT_INVARIANT(known(replica->id.slot) == replica && records.all.newest() <= newest_);
    const bool has_state = records.all.newest() > records.stateless.newest();
    FAIRSHOT_INVARIANT(!has_state ||
                       (replica->type != nullptr && replica->snapshots.find(records.all.newest()) != nullptr));
    FAIRSHOT_INVARIANT(replica->prediction == nullptr || (!has_state && replica->type != nullptr));
    predicted_count += replica->prediction != nullptr ? 1 : 0;
    return std::nullopt;
  };
  std::optional<Error> broken;
  by_slot_.for_each([&](std::uint16_t /*slot*/, const Replica* replica) {
    if (!broken) broken = check(replica);
  });
  if (broken) return broken;
  FAIRSHOT_INVARIANT(predicted_count == predicted_.size() && active_count == active_.size());
  return std::nullopt;
}

}  // namespace fairshot::detail
