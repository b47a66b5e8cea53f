#include "server/connection/replication_state.hpp"

#include <cassert>

#include "support/invariant.hpp"

namespace fairshot::detail {

ReplicationState::ReplicationState(const Timing& timing, Memory memory)
    : kept_snapshots_(timing.snapshot_history),
      indices_(memory),
      tracked_(memory),
      free_indices_(memory),
      candidates_(memory),
      introductions_(memory),
      departures_(memory) {}

void ReplicationState::start_snapshot(SnapshotNumber number) {
  assert(number > sent_snapshots_.newest());
  sent_snapshots_.add(number);
  for (auto first = departures_.begin(); departures_.holds(first); departures_.drop_before(++first)) {
    const auto [index, departed] = departures_[first];
    if (departed > number - kept_snapshots_) break;
    Tracked& entry = tracked_[index];
    if (entry.is_candidate() || entry.relevant_since >= 0 || entry.form_since != departed) continue;
    indices_.erase(entry.id.slot);
    entry = {};
    free_indices_.push_back(index);
  }
}

std::uint16_t ReplicationState::index_for(EntityId id) {
  if (const std::uint16_t* index = indices_.find(id.slot)) return *index;
  if (free_indices_.empty()) {
    free_indices_.reserve(std::bit_ceil(tracked_.size() + 1));
    free_indices_.push_back(static_cast<std::uint16_t>(tracked_.add()));
  }
  const std::uint16_t index = free_indices_.back();
  free_indices_.pop_back();
  indices_.insert(id.slot, index);
  return index;
}

Tracked& ReplicationState::attend_to(EntityId id) {
  const std::uint16_t index = index_for(id);
  Tracked& entry = tracked_[index];
  if (entry.id != id) entry = {.id = id, .candidate = entry.candidate, .client_may_draw = entry.client_may_draw};
  if (!entry.is_candidate()) {
    entry.candidate = static_cast<std::uint16_t>(candidates_.size());
    candidates_.push_back({id.slot, index});
  }
  candidates_[entry.candidate].routine_key = 0;
  return entry;
}

void ReplicationState::note_named(EntityId id) {
  const Tracked* known = find(id);
  if (known != nullptr && known->relevant_since >= 0 && known->acknowledged >= known->relevant_since) return;
  Tracked& entry = attend_to(id);
  entry.is_named = true, entry.is_background = false;
}

void ReplicationState::mark_relevant(const Candidate& candidate, bool is_predicted) {
  Tracked& entry = tracked_[candidate.tracked];
  if (entry.is_predicted != is_predicted) entry.form_since = sent_snapshots_.newest();
  entry.is_predicted = is_predicted;
  if (entry.relevant_since >= 0) return;
  entry.is_hidden = entry.was_lost = entry.is_background = false;
  entry.relevant_since = entry.form_since = sent_snapshots_.newest();
  introductions_.push_back({candidate.tracked, entry.relevant_since});
}

bool ReplicationState::mark_irrelevant(const Candidate& candidate, bool is_live) {
  Tracked& entry = tracked_[candidate.tracked];
  entry.relevant_since = -1;
  if (is_live) entry.is_hidden = true;
  if (entry.gone_since >= 0 && entry.acknowledged >= entry.gone_since) entry.client_may_draw = false;
  return entry.client_may_draw;
}

void ReplicationState::dismiss(Candidate& candidate) {
  const std::uint16_t index = candidate.tracked;
  Tracked& entry = tracked_[index];
  candidate = candidates_.back();
  tracked_[candidate.tracked].candidate = entry.candidate;
  candidates_.pop_back();
  entry.candidate = Tracked::none;
  entry.has_rested = true;
  if (entry.relevant_since >= 0) return;
  entry.form_since = sent_snapshots_.newest();
  departures_[departures_.append(1)] = {index, entry.form_since};
}

void ReplicationState::note_record(Candidate& candidate, RecordKind kind) {
  Tracked& entry = tracked_[candidate.tracked];
  entry.records.add(sent_snapshots_.newest(), kind);
  candidate.priority = 0;
  if (kind != RecordKind::gone) {
    entry.client_may_draw = true;
    entry.gone_since = -1;
  } else if (entry.gone_since < 0) {
    entry.gone_since = sent_snapshots_.newest();
  }
}

Introduced ReplicationState::introduced() {
  std::erase_if(introductions_, [&](const Dated& each) {
    const Tracked& entry = tracked_[each.tracked];
    return entry.relevant_since != each.number || entry.acknowledged >= each.number;
  });
  const SnapshotNumber number = sent_snapshots_.newest();
  const auto through = [&](bool counts_background) {
    const auto missing = std::ranges::find_if(introductions_, [&](const Dated& each) {
      const Tracked& entry = tracked_[each.tracked];
      return entry.records.all.newest() < number && (counts_background || !entry.is_background);
    });
    return missing != introductions_.end() ? missing->number - 1 : number;
  };
  const bool has_backlog = std::ranges::any_of(introductions_, [&](const Dated& each) {
    const Tracked& entry = tracked_[each.tracked];
    return entry.is_background && entry.records.all.newest() < each.number;
  });
  return {through(true), through(!has_backlog)};
}

std::optional<Error> ReplicationState::validate(const SequenceWindow& acknowledged) const {
  const SnapshotNumber sent = sent_snapshots_.newest();
  FAIRSHOT_INVARIANT(acknowledged.newest() <= sent);
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(introductions_, {}, &Dated::number));
  FAIRSHOT_INVARIANT(indices_.size() + free_indices_.size() == tracked_.size());
  std::size_t candidate_count = 0;
  for (std::size_t index = 0; index < tracked_.size(); ++index) {
    const Tracked& entry = tracked_[index];
    const RecordLog& records = entry.records;
    FAIRSHOT_INVARIANT(!entry.id || find(entry.id) == &entry);
    FAIRSHOT_INVARIANT(entry.acknowledged <= records.all.newest());
    FAIRSHOT_INVARIANT(records.all.newest() <= sent && entry.relevant_since <= sent);
    FAIRSHOT_INVARIANT(records.all.newest() < 0 || sent - records.all.newest() >= SequenceWindow::size ||
                       sent_snapshots_.contains(records.all.newest()));
    FAIRSHOT_INVARIANT(entry.gone_since < 0 || records.stateless.newest() == records.all.newest());
    // The client has just what it should of all but the candidates.
    FAIRSHOT_INVARIANT(entry.is_candidate() || entry.client_may_draw == (entry.relevant_since >= 0));
    FAIRSHOT_INVARIANT(entry.is_candidate() || entry.relevant_since < 0 || entry.acknowledged >= entry.form_since);
    candidate_count += entry.is_candidate() ? 1 : 0;
  }
  FAIRSHOT_INVARIANT(candidate_count == candidates_.size());
  for (const Candidate& each : candidates_)
    FAIRSHOT_INVARIANT(each.priority >= 0 && tracked_[each.tracked].id.slot == each.slot);
  return std::nullopt;
}

}  // namespace fairshot::detail
