#include "server/replication/prioritiser.hpp"

namespace fairshot::detail {
namespace {

// What each snapshot adds to an entity's priority.
constexpr float urgent_gain = 256;  ///< Corrections, removals, and entities that the client has never had.
constexpr float far_gain = 0.5F;
/// State with no position counts as an entity that is near, and neither aims nor is aimed at.
constexpr float positionless_gain = far_gain + 1;
/// An entity within this many of its own radii is as near as can be.
constexpr float near_radii = 60;
/// What counts as the radius of an entity with no hull.
constexpr float bodiless_radius_m = 1;
/// Inside a cone of 30 degrees about a nose.
constexpr float cone_cosine = 0.866F;
constexpr float aimed_at_factor = 4, threat_factor = 2;
/// A shared body that a client has mispredicted is about to be touched.
constexpr float shared_factor = 4;

// These compare bits, because GCC will not vectorise a comparison of floats, which might trap.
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

/// Types' priorities count only against each other. The greatest is brought to where ranks can tell its gains apart,
/// and where none of them reaches `urgent_gain`.
double claim_scale(const MatchContext& context) {
  const double greatest = std::ranges::max_element(context.description.types, {}, &EntityType::priority)->priority;
  return std::clamp(greatest, 1.0 / 16, 16.0) / greatest;
}

}  // namespace

Prioritiser::Prioritiser(const MatchContext& context, const LiveWorld& world, const EntityStore& store)
    : world_(world),
      store_(store),
      claim_scale_(claim_scale(context)),
      blocks_(context.memory),
      ranked_(context.memory) {
  for (Queue& queue : queues_) queue.ranks.fill(no_slot);
}

void Prioritiser::capture() {
  ranked_.resize(store_.slots().size());
  blocks_.resize((ranked_.size() + block_slots - 1) / block_slots);
  for (const Entity* entity : store_.slots()) {
    Block& block = blocks_[entity->id.slot / block_slots];
    const std::size_t i = entity->id.slot % block_slots;
    constexpr std::uint32_t removed = no_client - 1;
    block.key[i] = (entity->is_live() ? entity->controller : removed) << 16 | entity->id.generation;
    block.claim[i] = entity->is_live() ? static_cast<float>(entity->type->type.priority * claim_scale_) : 0;
    if (!entity->is_live()) continue;
    const Pose pose = entity->type->roles.pose(entity->states.at(store_.tick()).state);
    const Vec3f position(pose.position), forward = rotate(pose.orientation, Vec3f{1, 0, 0});
    block.x[i] = position.x, block.y[i] = position.y, block.z[i] = position.z;
    block.forward_x[i] = forward.x, block.forward_y[i] = forward.y, block.forward_z[i] = forward.z;
    block.near_m[i] = near_radii * (entity->type->radius_m > 0 ? entity->type->radius_m : bodiless_radius_m);
  }
}

Prioritiser::Floats Prioritiser::gains(const Block& block, Vec3f viewer, Vec3f forward) {
  Floats gain;
  for (std::size_t i = 0; i < block_slots; ++i) {
    const Vec3f toward = Vec3f{block.x[i], block.y[i], block.z[i]} - viewer;
    const float distance_m = length(toward);
    const float nearness = at_most_one(block.near_m[i] / distance_m);
    const float cone_m = cone_cosine * distance_m;
    const float behind_m = dot(Vec3f{block.forward_x[i], block.forward_y[i], block.forward_z[i]}, toward);
    const float aimed_at = one_if_negative(cone_m - dot(forward, toward)), threat = one_if_negative(cone_m + behind_m);
    gain[i] = block.claim[i] *
              (far_gain + nearness * (1 + (aimed_at_factor - 1) * aimed_at) * (1 + (threat_factor - 1) * threat));
  }
  return gain;
}

std::optional<Pose> Prioritiser::viewpoint_of(const Connection& client) const {
  const Entity* followed = store_.find_live(client.viewpoint().entity);
  if (followed == nullptr || !followed->has_position()) {
    const std::span<const Entity* const> own = client.predicted().controlled();
    if (client.viewpoint().pose || own.empty()) return client.viewpoint().pose;
    // Not a grenade that it has thrown.
    followed = std::ranges::min(
        own, {}, [](const Entity* each) { return std::pair(!each->has_position(), each->is_spawn_slot); });
    if (!followed->has_position()) return std::nullopt;
  }
  return followed->type->roles.pose(followed->states.at(store_.tick()).state);
}

Prioritiser::Review Prioritiser::review(Connection& client, std::size_t slot, float gain, Reconciled reconciled) {
  const Entity& entity = *store_.slots()[slot];
  const std::uint32_t key = blocks_[slot / block_slots].key[slot % block_slots];
  ReplicationState& replication = client.replication();
  auto& [priority, routine_key] = replication.accumulators()[slot];
  routine_key = 0;
  if (!entity.is_live() || !world_.is_visible(client, entity.id)) {
    const bool may_be_drawn = replication.mark_irrelevant(entity.id, entity.is_live(), client.inputs().acknowledged());
    priority = may_be_drawn ? priority + urgent_gain : 0;
    if (!entity.is_live() && !may_be_drawn) routine_key = key;
    return {RecordKind::gone, Need::introduction};
  }
  using Delivery = ReplicationState::Delivery;
  const bool is_controlled = entity.controller == client.id();
  const bool is_shared = entity.type->is_shared() && client.predicted().shares(entity.id);
  const Delivery delivery =
      replication.mark_relevant(entity.id, is_controlled || is_shared, client.inputs().acknowledged());
  const bool was_sent = delivery != Delivery::missing;
  if (is_controlled) {
    // The checksum does not say which prediction is wrong. It is likeliest one that something else has changed.
    const bool was_changed = store_.journal().has_change_after(entity, replication.corrected_tick(entity.id.slot));
    const auto suspects = static_cast<float>(was_changed ? 1 : client.predicted().controlled().size());
    // A spawn is confirmed even when it was predicted rightly.
    priority = reconciled.controlled && was_sent ? 0 : priority + urgent_gain / suspects;
    return {RecordKind::predicted, Need::correction};
  }
  if (is_shared) {
    priority = !was_sent ? priority + urgent_gain : reconciled.shared ? 0 : priority + shared_factor * gain;
    return {RecordKind::predicted, was_sent ? Need::update : Need::introduction};
  }
  if (!entity.has_position()) gain = positionless_gain * blocks_[slot / block_slots].claim[slot % block_slots];
  priority += was_sent ? gain : urgent_gain;
  if (delivery == Delivery::acknowledged && !entity.type->is_shared() && entity.has_position()) routine_key = key;
  return {RecordKind::full, was_sent ? Need::update : Need::introduction};
}

void Prioritiser::rank(Connection& client) {
  for (Queue& queue : queues_) {
    std::fill_n(queue.ranks.begin(), queue.top_rank + 1, no_slot);
    queue.top_rank = 0;
  }
  const std::size_t slot_count = ranked_.size();
  const bool may_hide = world_.hides_entities();
  const Reconciled reconciled{client.predicted().is_controlled_reconciled(store_),
                              client.predicted().is_shared_reconciled(store_)};
  const std::optional<Pose> viewpoint = viewpoint_of(client);
  const Vec3f viewer(viewpoint.value_or(Pose{}).position);
  const Vec3f forward = rotate(viewpoint.value_or(Pose{}).orientation, Vec3f{1, 0, 0});
  ReplicationState::PriorityAccumulator* const accumulators = client.replication().accumulators().data();
  Ranked* const ranked = ranked_.data();
  const auto enqueue = [&](std::size_t slot, RecordKind kind, Queue& queue, std::size_t& top) {
    const std::size_t rank = rank_of(accumulators[slot].priority);
    ranked[slot] = {std::exchange(queue.ranks[rank], static_cast<std::uint16_t>(slot)), kind};
    top = std::max(top, rank);
  };
  // Nearly all are updates, so their top rank stays in a register.
  Queue& updates = queues_[static_cast<std::size_t>(Need::update)];
  std::size_t top_update = 0;
  for (std::size_t first = 0; first < slot_count; first += block_slots) {
    const Block& block = blocks_[first / block_slots];
    const Floats gain = viewpoint ? gains(block, viewer, forward) : block.claim;
    for (std::size_t slot = first; slot < std::min(first + block_slots, slot_count); ++slot) {
      if (accumulators[slot].routine_key == block.key[slot - first] && !may_hide) {
        accumulators[slot].priority += gain[slot - first];
        enqueue(slot, RecordKind::full, updates, top_update);
      } else {
        const auto [kind, need] = review(client, slot, gain[slot - first], reconciled);
        Queue& queue = queues_[static_cast<std::size_t>(need)];
        enqueue(slot, kind, queue, queue.top_rank);
      }
    }
  }
  updates.top_rank = std::max(updates.top_rank, top_update);
}

std::span<const RecordHead> Prioritiser::take(const Connection& client, Need need) {
  auto& [ranks, top, taken] = queues_[static_cast<std::size_t>(need)];
  std::size_t count = 0;
  while (top > 0 && count < taken.size()) {
    std::uint16_t slot = ranks[top];
    for (; slot != no_slot && count < taken.size(); slot = ranked_[slot].next) {
      taken[count++] = {slot, ranked_[slot].kind};
      // In a large match these lie far apart, and the writer would wait for each in turn.
      client.replication().prefetch(slot);
    }
    ranks[top] = slot;
    if (slot == no_slot) --top;
  }
  return std::span(taken).first(count);
}

}  // namespace fairshot::detail
