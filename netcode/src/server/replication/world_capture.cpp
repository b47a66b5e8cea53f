#include "server/replication/world_capture.hpp"

namespace fairshot::detail {
namespace {

/// An entity within this many of its own radii is as near as can be.
constexpr float near_radii = 60;
/// What counts as the radius of an entity with no hull.
constexpr float bodiless_radius_m = 1;

double greatest_priority(const MatchContext& context) {
  return std::ranges::max_element(context.description.types, {}, &EntityType::priority)->priority;
}

}  // namespace

// Types' priorities count only against each other. The greatest is brought to where ranks can tell its gains apart,
// and where none of them is as great as a correction's.
WorldCapture::WorldCapture(const MatchContext& context, EntityStore& store, const Connections& connections,
                           const Workers& workers)
    : context_(context),
      store_(store),
      connections_(connections),
      workers_(workers),
      greatest_claim_(static_cast<float>(std::clamp(greatest_priority(context), 1.0 / 16, 16.0))),
      claim_scale_(greatest_claim_ / greatest_priority(context)),
      slots_(context.memory),
      listed_(context.memory),
      to_index_(context.memory),
      relevance_(context),
      lapses_(context.memory) {}

void WorldCapture::capture(SnapshotNumber number) {
  is_repeat_ = std::exchange(number_, number) == number;
  ++serial_;
  active_count_ = 0;
  slots_.resize(store_.slots().size());
  relevance_.resize(slots_.size());
  store_.for_each_lapsed([&](Entity& entity) {
    if (capture(entity)) index(entity);
    if (entity.is_live() && entity.snapshots.can_shrink()) lapses_[lapses_.append(1)] = {entity.id, number};
  });
  if (!is_repeat_) store_.clear_lapsed();
  listed_.clear();
  for (const TypeInfo& type : context_.types) {
    store_.for_each_active(type, [&](Entity& entity) {
      ++active_count_;
      // A sleeper's snapshots take memory as they need it, from a pool that jobs cannot share.
      if (!type.type.sleeps) return listed_.push_back(&entity);
      if (capture(entity)) index(entity);
    });
  }
  constexpr std::size_t least_entities = 100;
  const std::size_t shares = Workers::share_count(listed_.size(), least_entities);
  to_index_.resize(std::max(to_index_.size(), shares));
  workers_.for_each_share(listed_.size(), shares, [&](const Share& share, std::size_t /*worker*/) {
    to_index_[share.index].reserve(std::bit_ceil(share.end - share.first));
    for (Entity* each : share.of(std::span(listed_))) {
      if (capture(*each)) to_index_[share.index].push_back(each);
    }
  });
  for (Vector<const Entity*>& entities : to_index_) {
    for (const Entity* each : entities) index(*each);
    entities.clear();
  }
  shrink_lapsed();
}

void WorldCapture::index(const Entity& entity) {
  if (!entity.is_live()) return relevance_.remove(entity.id.slot);
  relevance_.update(entity.id, *entity.type, entity.type->roles.position(entity.states.at(store_.tick()).state));
}

bool WorldCapture::capture(Entity& entity) {
  Captured& captured = slots_[entity.id.slot];
  if (!entity.is_live()) {
    captured = {};
    return true;
  }
  const TypeInfo& type = *entity.type;
  const Posed now = entity.states.at(store_.tick());
  const bool has_stirred = entity.snapshots.newest() < (is_repeat_ ? 0 : number_) && add_state(entity, now, captured);
  const Pose pose = type.roles.pose(now.state);
  captured.position = Vec3f(pose.position);
  captured.forward = rotate(pose.orientation, Vec3f{1, 0, 0});
  captured.near_m = near_radii * (type.radius_m > 0 ? type.radius_m : bodiless_radius_m);
  captured.claim = static_cast<float>(type.type.priority * claim_scale_);
  captured.parent = type.attachment.parent(now.state);
  const bool is_routine = captured.rest_since < 0 && entity.has_position() && !type.is_shared() && !captured.parent;
  // No client has this id, and it keeps an uncontrolled entity's key apart from `no_key`.
  const std::uint32_t controller = std::min<std::uint32_t>(entity.controller, max_clients);
  captured.key = is_routine ? controller << 16 | entity.id.generation : no_key;
  return has_stirred || !relevance_.is_current(entity.id, type, pose.position);
}

bool WorldCapture::add_state(Entity& entity, Posed now, Captured& captured) {
  const TypeInfo& type = *entity.type;
  const Connection* controller = type.lead > 0 ? connections_.find(entity.controller) : nullptr;
  const int lag_ticks = controller != nullptr ? controller->round_trips().lag_ticks() : 0;
  const Lane* before = entity.snapshots.newest() >= 0 ? entity.snapshots.find(entity.snapshots.newest()) : nullptr;
  const bool was_at_rest = before != nullptr && is_at_rest(before);
  SentLanes lanes;
  lanes[rounds_fired_lane] = static_cast<Lane>(entity.rounds_fired);
  lanes[teleports_lane] = now.teleports;
  lanes[controller_lane] = static_cast<std::int16_t>(entity.controller);
  lanes[controller_lag_lane] = lag_and_rest(lag_ticks, was_at_rest);
  type.quantise(now.state, &lanes[header_lanes]);
  const bool is_same = before != nullptr && std::equal(before, before + type.codec.lane_count(), lanes.begin());
  if (is_same && was_at_rest) return false;
  // A new sleeper that stands still is taken to be at rest, so that a world of them is not captured twice.
  const bool starts_still = before == nullptr && entity.states.is_held() && type.roles.velocity(now.state) == Vec3f{};
  const bool rests = is_same || entity.is_asleep || starts_still;
  lanes[controller_lag_lane] = lag_and_rest(lag_ticks, rests);
  entity.snapshots.add(number_, lanes.data());
  captured.rest_since = rests ? number_ : -1;
  return was_at_rest;
}

void WorldCapture::shrink_lapsed() {
  const SnapshotNumber forgotten = number_ - context_.timing.snapshot_history;
  for (auto first = lapses_.begin(); lapses_.holds(first) && lapses_[first].number <= forgotten;
       lapses_.drop_before(++first)) {
    Entity* entity = store_.find_live(lapses_[first].id);
    if (entity != nullptr && entity->is_asleep && entity->snapshots.newest() <= forgotten &&
        slots_[entity->id.slot].rest_since >= 0)
      entity->snapshots.shrink();
  }
}

}  // namespace fairshot::detail
