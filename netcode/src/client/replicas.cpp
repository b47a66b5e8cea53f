#include "client/replicas.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// In a larger world most entities are in few snapshots, so room for all would be wasted.
constexpr std::uint16_t fully_reserved_slots = 64;

}  // namespace

Replica::Replica(const MatchContext& context, Memory memory)
    : snapshots(context, memory),
      corrections(memory),
      poses(context.has_interactions ? context.memory : memory),
      handover(context.memory),
      frame_state(memory) {}

Replicas::Replicas(const MatchContext& context, SpawnSlots spawn_slots)
    : context_(context),
      spawn_slots_(spawn_slots),
      frame_memory_(context.memory),
      storage_(&frame_memory_),
      prediction_storage_(context.memory),
      predicted_(context.memory),
      spare_predictions_(context.memory),
      by_slot_(context.memory),
      known_(context.memory),
      records_(context.memory),
      staged_(context.memory) {}

bool Replicas::add_snapshot(SnapshotNumber number, Bytes entities, Vector<FiringEvent>& firings) {
  if (number <= newest_ - context_.timing.snapshot_history) return false;
  records_.clear();
  staged_.clear();
  BitReader in(entities);
  RecordHeads heads(in);
  for (RecordHead head; heads.read(in, head);) {
    Record record{.id = {.slot = head.slot}, .kind = head.kind, .first_lane = staged_.size()};
    if (head.slot >= max_entities || !read_record(in, number, head.baseline_age, record)) return false;
    records_.push_back(record);
  }
  if (in.failed()) return false;
  newest_ = std::max(newest_, number);
  for (const Record& record : records_) commit(number, record, firings);
  return true;
}

bool Replicas::read_record(BitReader& in, SnapshotNumber number, int baseline_age, Record& record) {
  const Timing& timing = context_.timing;
  const Lane* baseline = StateCodec::no_baseline().data();
  Tick elapsed = 0;
  if (record.kind == RecordKind::delta) {
    const Replica* known = record.id.slot < by_slot_.size() ? by_slot_[record.id.slot] : nullptr;
    if (known == nullptr || known->type == nullptr) return false;
    baseline = known->snapshots.find(number - baseline_age);
    if (baseline == nullptr) return false;
    elapsed = timing.tick_of(number) - timing.tick_of(number - baseline_age);
    record.id = known->id;
    record.type = known->type;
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
    record.type->codec.read(in, &staged_[record.first_lane], baseline, elapsed);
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

Replica& Replicas::find_or_add(std::uint16_t slot) {
  if (slot >= by_slot_.size()) by_slot_.resize(slot + 1);
  if (by_slot_[slot] == nullptr) {
    by_slot_[slot] = &storage_.emplace_back(context_, &frame_memory_);
    by_slot_[slot]->id.slot = slot;
    const auto earlier = [&](const Replica* each) { return each->id.slot < slot; };
    known_.insert(std::partition_point(known_.begin(), known_.end(), earlier), by_slot_[slot]);
  }
  return *by_slot_[slot];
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
  replica.frame_number = -2;
}

void Replicas::set_type(Replica& replica, const TypeInfo& type) {
  replica.type = &type;
  replica.snapshots.reset(replica.id, type, SnapshotHistory::capacity_to_draw(type));
  if (replica.id.slot < fully_reserved_slots) replica.snapshots.reserve();
  replica.corrections.reset(context_.timing, type);
  // A replay reads its neighbours as they were drawn. An instant round may be aimed at the step before the newest.
  const int kept_poses = type.interacts() ? context_.timing.history
                         : std::ranges::any_of(context_.description.rounds, &RoundKind::is_instant) ? 4
                                                                                                    : 2;
  replica.poses.reset(type.state_bytes, kept_poses);
  replica.frame_state.reset(type.state_bytes, 1);
}

SpawnSlots::Occupant Replicas::occupant(std::uint16_t slot) const {
  const Replica* replica = slot < by_slot_.size() ? by_slot_[slot] : nullptr;
  if (replica == nullptr) return {};
  return {replica->id.generation,
          replica->prediction != nullptr ? replica->prediction->removed_at() : replica->gone_at};
}

Prediction* Replicas::add_spawn(const TypeInfo& type, Tick tick) {
  const EntityId id = spawn_slots_.choose(context_.timing, tick, [&](std::uint16_t slot) { return occupant(slot); });
  if (!id || id.slot >= max_entities) return nullptr;
  Replica& replica = find_or_add(id.slot);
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
  Replica& replica = find_or_add(record.id.slot);
  const bool newest = number > replica.records.all.newest();
  if (replica.id != record.id || (replica.type != nullptr && record.type != nullptr && replica.type != record.type)) {
    if (!newest) return;
    replace(replica, record.id);
  }
  if (replica.type == nullptr && record.type != nullptr) set_type(replica, *record.type);
  replica.records.add(number, record.kind);
  const Lane* lanes = staged_.data() + record.first_lane;
  const bool has_state = record.kind == RecordKind::delta || record.kind == RecordKind::full;
  if (has_state) std::copy_n(lanes, record.type->codec.lane_count(), replica.snapshots.add(number));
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
  const Replica* replica = id.slot < by_slot_.size() ? by_slot_[id.slot] : nullptr;
  return replica != nullptr && replica->id == id && replica->type != nullptr ? replica : nullptr;
}

void Replicas::forget_poses() {
  for (Replica* replica : known_) {
    if (replica->type == nullptr) continue;
    replica->poses.clear();
    replica->corrections.reset(context_.timing, *replica->type);
  }
}

std::optional<Error> Replicas::validate() const {
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(known_, {}, [](const Replica* each) { return each->id.slot; }));
  std::size_t predicted_count = 0;
  for (const Replica* replica : known_) {
    const RecordLog& records = replica->records;
    FAIRSHOT_INVARIANT(by_slot_[replica->id.slot] == replica && records.all.newest() <= newest_);
    const bool has_state = records.all.newest() > records.stateless.newest();
    FAIRSHOT_INVARIANT(!has_state ||
                       (replica->type != nullptr && replica->snapshots.find(records.all.newest()) != nullptr));
    FAIRSHOT_INVARIANT(replica->prediction == nullptr || (!has_state && replica->type != nullptr));
    predicted_count += replica->prediction != nullptr ? 1 : 0;
  }
  FAIRSHOT_INVARIANT(predicted_count == predicted_.size());
  return std::nullopt;
}

}  // namespace fairshot::detail
