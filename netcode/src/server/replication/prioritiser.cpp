#include "server/replication/prioritiser.hpp"

#include <hwy/cache_control.h>

namespace fairshot::detail {
namespace {

// What each snapshot adds to an entity's priority.
constexpr float urgent_gain = 256;  ///< Corrections, removals, and the nearest entities that the client lacks.
constexpr float far_gain = 0.5F;
/// State with no position counts as an entity that is near, and neither aims nor is aimed at.
constexpr float positionless_gain = far_gain + 1;
/// Inside a cone of 30 degrees about a nose.
constexpr float cone_cosine = 0.866F;
constexpr float aimed_at_factor = 4, threat_factor = 2;
/// A shared body that a client has mispredicted is about to be touched.
constexpr float shared_factor = 4;
/// Of two entities that the client lacks, the one that is changing comes first.
constexpr float resting_factor = 1.0F / 8;
/// However small it is, a resting entity within this distance is not background.
constexpr float foreground_m = 64;
/// An entity that leaves its rest has gained for so many snapshots, since the client is sure that it has not moved.
constexpr float rested_snapshots = 16;
/// A client whose floats round differently drifts at every tick, and an exact state is large.
constexpr double drift_interval_ms = 500;

// These compare bits, because a branch on whether an entity is in a cone cannot be predicted.
float one_if_negative(float value) {
  return static_cast<float>(static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(value) >> 31));
}
/// For a value that is not negative. NaN gives 1.
float at_most_one(float value) {
  return std::bit_cast<float>(
      std::min(std::bit_cast<std::int32_t>(value) & INT32_MAX, std::bit_cast<std::int32_t>(1.0F)));
}

/// A float's exponent and first three bits, from 2^-12 up.
std::size_t rank_of(float priority) {
  constexpr int lowest = (127 - 12) << 3;
  const auto bits = std::bit_cast<std::int32_t>(priority);
  return std::clamp((bits >> 20) - lowest, bits > 0 ? 1 : 0, 255);
}

}  // namespace

Prioritiser::Prioritiser(const MatchContext& context, const EntityStore& store, const WorldCapture& capture)
    : store_(store),
      capture_(capture),
      drift_interval_(context.timing.ticks(drift_interval_ms)),
      ranked_(context.memory) {
  for (Queue& queue : queues_) queue.ranks.fill(no_candidate);
}

inline float Prioritiser::gain_of(const Captured& entity, const Viewer& viewer) {
  if (!viewer.has_viewpoint) return entity.claim;
  const Vec3f toward = entity.position - viewer.position;
  const float distance_m = length(toward);
  const float nearness = at_most_one(entity.near_m / distance_m);
  const float cone_m = cone_cosine * distance_m;
  const float aimed_at = one_if_negative(cone_m - dot(viewer.forward, toward));
  const float threat = one_if_negative(cone_m + dot(entity.forward, toward));
  return entity.claim *
         (far_gain + nearness * (1 + (aimed_at_factor - 1) * aimed_at) * (1 + (threat_factor - 1) * threat));
}

std::optional<Prioritiser::Review> Prioritiser::review(const Viewer& viewer, Candidate& candidate) const {
  const Entity& entity = *store_.slots()[candidate.slot];
  ReplicationState& replication = viewer.client.replication();
  Tracked& tracked = replication[candidate];
  // The slot may have been used again, by an entity that is out of range.
  if (tracked.id != entity.id) replication.attend_to(entity.id);
  tracked.note_acknowledged(viewer.client.inputs().acknowledged());
  candidate.routine_key = 0;
  const bool is_allowed = entity.is_live() && !(viewer.is_screened && tracked.is_veiled);
  std::optional<Review> result;
  if (!is_allowed || !(tracked.is_in_range || tracked.is_pinned)) {
    if (replication.mark_irrelevant(candidate, entity.is_live())) {
      candidate.priority += is_allowed ? 1 : urgent_gain;
      result = {RecordKind::gone, is_allowed ? Need::background : Need::introduction};
    }
  } else {
    const bool is_predicted = entity.controller == viewer.client.id() ||
                              (entity.type->is_shared() && viewer.client.predicted().shares(entity.id));
    replication.mark_relevant(candidate, is_predicted);
    result = is_predicted ? review_predicted(viewer, entity, candidate) : review_drawn(viewer, entity, candidate);
  }
  // These need no record, but may at the next snapshot with no notice.
  const bool is_watched = tracked.is_pinned || (entity.is_live() && tracked.is_in_range &&
                                                (viewer.is_screened || capture_.slots()[candidate.slot].parent));
  if (tracked.is_pinned) candidate.routine_key = 0;
  tracked.is_pinned = tracked.has_rested = false;
  if (result || !is_watched) return result;
  candidate.priority = 0;
  tracked.has_rested = true;
  return Review{RecordKind::full, Need::background};
}

Prioritiser::Review Prioritiser::review_predicted(const Viewer& viewer, const Entity& entity,
                                                  Candidate& candidate) const {
  Connection& client = viewer.client;
  const Tracked& tracked = client.replication()[candidate];
  const bool was_sent =
      tracked.delivery(tracked.form_since, client.inputs().acknowledged().newest()) != Tracked::Delivery::missing;
  float& priority = candidate.priority;
  const auto can_wait = [&](PredictionError error) {
    const bool was_just_corrected = client.inputs().settled_tick() < tracked.corrected_tick + drift_interval_;
    return error == PredictionError::none || (error == PredictionError::drift && was_just_corrected);
  };
  if (entity.controller == client.id()) {
    // The checksum does not say which prediction is wrong. It is likeliest one that something else has changed.
    const bool was_changed = store_.journal().has_change_after(entity, tracked.corrected_tick);
    const auto suspects = static_cast<float>(was_changed ? 1 : client.predicted().controlled().size());
    // A spawn is confirmed even when it was predicted rightly.
    priority = can_wait(viewer.controlled_error) && was_sent ? 0 : priority + urgent_gain / suspects;
    return {RecordKind::predicted, Need::correction};
  }
  const float gain = shared_factor * gain_of(capture_.slots()[candidate.slot], viewer);
  priority = !was_sent ? priority + urgent_gain : can_wait(viewer.shared_error) ? 0 : priority + gain;
  return {RecordKind::predicted, was_sent ? Need::update : Need::introduction};
}

std::optional<Prioritiser::Review> Prioritiser::review_drawn(const Viewer& viewer, const Entity& entity,
                                                             Candidate& candidate) const {
  using Delivery = Tracked::Delivery;
  const Captured& captured = capture_.slots()[candidate.slot];
  Tracked& tracked = viewer.client.replication()[candidate];
  const bool is_at_rest = captured.rest_since >= 0;
  if (is_at_rest && tracked.acknowledged >= std::max(tracked.form_since, captured.rest_since)) return std::nullopt;

  const Delivery delivery = tracked.delivery(tracked.form_since, viewer.client.inputs().acknowledged().newest());
  if (delivery == Delivery::missing) {
    if (tracked.records.all.newest() >= tracked.form_since) tracked.was_lost = true;
    if (entity.has_position()) {
      const Need need = review_introduction(viewer, captured, candidate);
      tracked.is_background = need == Need::background;
      return Review{RecordKind::full, need};
    }
    candidate.priority += urgent_gain;
    return Review{RecordKind::full, Need::introduction};
  }
  const float gain = entity.has_position() ? gain_of(captured, viewer) : positionless_gain * captured.claim;
  if (delivery == Delivery::on_its_way && is_at_rest && tracked.records.all.newest() >= captured.rest_since) {
    // Sleepers come in thousands, so one is repeated before its acknowledgement is due only if it has been lost before.
    if (!entity.type->type.sleeps || tracked.was_lost) candidate.priority += gain / urgent_gain;
    return Review{RecordKind::full, Need::background};
  }
  candidate.priority += tracked.has_rested ? rested_snapshots * gain : gain;
  if (delivery == Delivery::acknowledged && captured.key != WorldCapture::no_key) candidate.routine_key = captured.key;
  return Review{RecordKind::full, Need::update};
}

Need Prioritiser::review_introduction(const Viewer& viewer, const Captured& entity, Candidate& candidate) const {
  const float distance_m = viewer.has_viewpoint ? length(entity.position - viewer.position) : 0;
  const float closeness = at_most_one(entity.near_m / (entity.near_m + distance_m));
  const float gain = std::max(closeness * entity.claim / capture_.greatest_claim(), 1 / urgent_gain / urgent_gain);
  if (viewer.client.replication()[candidate].is_named) {
    candidate.priority += urgent_gain;
    return Need::introduction;
  }
  if (entity.rest_since >= 0 && distance_m > std::max(entity.near_m, foreground_m)) {
    candidate.priority += gain;
    return Need::background;
  }
  candidate.priority += urgent_gain * gain * (entity.rest_since >= 0 ? resting_factor : 1);
  return Need::introduction;
}

void Prioritiser::rank(Connection& client) {
  for (Queue& queue : queues_) {
    std::fill_n(queue.ranks.begin(), queue.top_rank + 1, no_candidate);
    queue.top_rank = 0;
  }
  const Pose viewpoint = client.lookout().viewpoint.value_or(Pose{});
  const Viewer viewer{client,
                      client.lookout().viewpoint.has_value(),
                      Vec3f(viewpoint.position),
                      rotate(viewpoint.orientation, Vec3f{1, 0, 0}),
                      client.predicted().controlled_error(store_),
                      client.predicted().shared_error(store_),
                      client.lookout().is_screened};
  ReplicationState& replication = client.replication();
  std::size_t count = replication.candidates().size();
  if (ranked_.size() < count) ranked_.resize(std::bit_ceil(count));
  Candidate* const candidates = replication.candidates().data();
  const Captured* const captured = capture_.slots().data();
  Ranked* const ranked = ranked_.data();
  const auto enqueue = [&](std::size_t index, RecordKind kind, Queue& queue, std::size_t& top) {
    const std::size_t rank = rank_of(candidates[index].priority);
    ranked[index] = {std::exchange(queue.ranks[rank], static_cast<std::uint16_t>(index)), kind};
    top = std::max(top, rank);
  };
  // Nearly all are updates, so their top rank stays in a register.
  Queue& updates = queues_[static_cast<std::size_t>(Need::update)];
  std::size_t top_update = 0;
  for (std::size_t index = 0; index < count;) {
    Candidate& candidate = candidates[index];
    if (const Captured& entity = captured[candidate.slot]; candidate.routine_key == entity.key) {
      candidate.priority += gain_of(entity, viewer);
      enqueue(index++, RecordKind::full, updates, top_update);
    } else if (const std::optional<Review> result = review(viewer, candidate)) {
      Queue& queue = queues_[static_cast<std::size_t>(result->need)];
      enqueue(index++, result->kind, queue, queue.top_rank);
    } else {
      replication.dismiss(candidate);
      --count;
    }
  }
  updates.top_rank = std::max(updates.top_rank, top_update);
}

std::span<const Prioritiser::Pick> Prioritiser::take(Connection& client, Need need) {
  auto& [ranks, top, taken] = queues_[static_cast<std::size_t>(need)];
  ReplicationState& replication = client.replication();
  std::size_t count = 0;
  while (top > 0 && count < taken.size()) {
    std::uint16_t index = ranks[top];
    for (; index != no_candidate && count < taken.size(); index = ranked_[index].next) {
      taken[count++] = {index, ranked_[index].kind};
      // In a large match these lie far apart, and the writer would wait for each in turn.
      const Tracked& tracked = replication[replication.candidates()[index]];
      hwy::Prefetch(&tracked.records), hwy::Prefetch(&tracked.id);
    }
    ranks[top] = index;
    if (index == no_candidate) --top;
  }
  return std::span(taken).first(count);
}

}  // namespace fairshot::detail
