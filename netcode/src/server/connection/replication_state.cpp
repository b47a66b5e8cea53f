#include "server/connection/replication_state.hpp"

#include <hwy/cache_control.h>

#include <cassert>

#include "support/invariant.hpp"

namespace fairshot::detail {

void ReplicationState::start_snapshot(SnapshotNumber number, std::size_t slot_count) {
  assert(number > sent_snapshots_.newest() && slot_count >= entities_.size());
  sent_snapshots_.add(number);
  entities_.resize(slot_count);
  accumulators_.resize(slot_count);
}

ReplicationState::ReplicatedEntity& ReplicationState::entry(EntityId id) {
  if (id.slot >= entities_.size()) entities_.resize(id.slot + 1);
  ReplicatedEntity& entity = entities_[id.slot];
  if (entity.generation != id.generation)
    entity = {.generation = id.generation, .client_may_draw = entity.client_may_draw};
  return entity;
}

ReplicationState::Delivery ReplicationState::mark_relevant(EntityId id, bool is_predicted,
                                                           const SequenceWindow& acknowledged) {
  ReplicatedEntity& entity = entry(id);
  if (std::exchange(entity.is_predicted, is_predicted) != is_predicted) entity.form_since = sent_snapshots_.newest();
  if (entity.relevant_since < 0) {
    entity.is_hidden = false;
    entity.relevant_since = entity.form_since = sent_snapshots_.newest();
    introductions_.push_back({id.slot, entity.relevant_since});
  }
  const SequenceWindow& sent = entity.records.all;
  if (sent.within(acknowledged).last() >= entity.form_since) return Delivery::acknowledged;
  return sent.newest() >= entity.form_since && sent.newest() > acknowledged.newest() ? Delivery::on_its_way
                                                                                     : Delivery::missing;
}

bool ReplicationState::mark_irrelevant(EntityId id, bool is_hidden, const SequenceWindow& acknowledged) {
  ReplicatedEntity& entity = entry(id);
  entity.relevant_since = -1;
  entity.is_hidden |= is_hidden;
  if (entity.gone_since >= 0 && entity.records.all.within(acknowledged).last() >= entity.gone_since)
    entity.client_may_draw = false;
  return entity.client_may_draw;
}

void ReplicationState::prefetch(std::uint16_t slot) const {
  hwy::Prefetch(&entities_[slot].records);
  hwy::Prefetch(&entities_[slot].gone_since);
}

void ReplicationState::note_record(const RecordHead& head) {
  ReplicatedEntity& entity = entities_[head.slot];
  entity.records.add(sent_snapshots_.newest(), head.kind);
  accumulators_[head.slot].priority = 0;
  if (head.kind != RecordKind::gone) {
    entity.client_may_draw = true;
    entity.gone_since = -1;
  } else if (entity.gone_since < 0) {
    entity.gone_since = sent_snapshots_.newest();
  }
}

SnapshotNumber ReplicationState::introduced_through(const SequenceWindow& acknowledged) {
  std::erase_if(introductions_, [&](const Introduction& each) {
    const ReplicatedEntity& entity = entities_[each.slot];
    return entity.relevant_since != each.since || entity.records.all.within(acknowledged).last() >= each.since;
  });
  const SnapshotNumber number = sent_snapshots_.newest();
  const auto missing = std::ranges::find_if(
      introductions_, [&](const Introduction& each) { return entities_[each.slot].records.all.newest() < number; });
  return missing != introductions_.end() ? missing->since - 1 : number;
}

std::optional<Error> ReplicationState::validate(const SequenceWindow& acknowledged) const {
  const SnapshotNumber sent = sent_snapshots_.newest();
  FAIRSHOT_INVARIANT(acknowledged.newest() <= sent);
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(introductions_, {}, &Introduction::since));
  for (const ReplicatedEntity& entity : entities_) {
    const RecordLog& records = entity.records;
    FAIRSHOT_INVARIANT(records.all.newest() <= sent && entity.relevant_since <= sent);
    FAIRSHOT_INVARIANT(records.all.newest() < 0 || sent - records.all.newest() >= SequenceWindow::size ||
                       sent_snapshots_.contains(records.all.newest()));
    FAIRSHOT_INVARIANT(entity.gone_since < 0 || records.stateless.newest() == records.all.newest());
  }
  for (const PriorityAccumulator& each : accumulators_) FAIRSHOT_INVARIANT(each.priority >= 0);
  return std::nullopt;
}

}  // namespace fairshot::detail
