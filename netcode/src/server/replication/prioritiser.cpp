#include "server/replication/prioritiser.hpp"

#include <hwy/cache_control.h>

namespace fairshot::detail {
namespace {

// What each snapshot adds to an entity's priority.
constexpr float urgent_gain = 256;  ///< Corrections, removals, and entities that the client has never had.
constexpr float far_gain = 0.5F;
/// An entity within this many of its own radii is as near as can be.
constexpr float near_radii = 60;
/// Inside a cone of 30 degrees about a nose.
constexpr float cone_cosine = 0.866F;
constexpr float aimed_at_factor = 4, threat_factor = 2;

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

Prioritiser::Prioritiser(const MatchContext& context, Game& game, EntityStore& store)
    : game_(game),
      store_(store),
      claim_scale_(claim_scale(context)),
      blocks_(context.memory),
      ranked_(context.memory) {}

void Prioritiser::capture() {
  ranked_.resize(store_.slots().size());
  blocks_.resize((ranked_.size() + block_slots - 1) / block_slots);
  for (const Entity* entity : store_.slots()) {
    Block& block = blocks_[entity->id.slot / block_slots];
    const std::size_t i = entity->id.slot % block_slots;
    constexpr std::uint32_t removed = no_client - 1;
    block.key[i] = (entity->live ? entity->owner : removed) << 16 | entity->id.generation;
    block.claim[i] = entity->live ? static_cast<float>(entity->type->type.priority * claim_scale_) : 0;
    if (!entity->live) continue;
    const Pose pose = entity->type->roles.pose(entity->at(store_.tick()).state);
    const Vec3f position(pose.position), forward = rotate(pose.orientation, Vec3f{1, 0, 0});
    block.x[i] = position.x, block.y[i] = position.y, block.z[i] = position.z;
    block.forward_x[i] = forward.x, block.forward_y[i] = forward.y, block.forward_z[i] = forward.z;
    block.near_m[i] = near_radii * entity->type->radius_m;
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

RecordKind Prioritiser::review(Seat& seat, std::size_t slot, float gain, bool may_hide, bool predicts_well) {
  const Entity& entity = *store_.slots()[slot];
  const std::uint32_t key = blocks_[slot / block_slots].key[slot % block_slots];
  Interest& interest = seat.interests[slot];
  Standing& standing = seat.standings[slot];
  standing.routine_key = 0;
  if (interest.generation != entity.id.generation) {
    interest = {.generation = entity.id.generation, .client_may_draw = interest.client_may_draw};
  }
  if (entity.live && entity.owner == seat.id) {
    standing.priority = predicts_well ? 0 : standing.priority + urgent_gain;
    return RecordKind::owned;
  }
  if (entity.live && (!may_hide || game_.visible(store_, seat.id, entity.view(store_.tick())))) {
    standing.priority += interest.client_may_draw ? gain : urgent_gain;
    if (interest.client_may_draw) standing.routine_key = key;
    return RecordKind::full;
  }
  if (interest.gone_since >= 0 && interest.records.all.within(seat.inbox.acknowledged()).last() >= interest.gone_since)
    interest.client_may_draw = false;
  standing.priority = interest.client_may_draw ? standing.priority + urgent_gain : 0;
  if (!entity.live && !interest.client_may_draw) standing.routine_key = key;
  return RecordKind::gone;
}

void Prioritiser::rank(Seat& seat, bool predicts_well) {
  const std::size_t slot_count = ranked_.size();
  seat.interests.resize(slot_count);
  seat.standings.resize(slot_count);
  ranks_.fill(no_slot);
  const bool may_hide = game_.hides_entities();
  Vec3f viewer, forward;
  if (!seat.owned.empty()) {
    const Block& own = blocks_[seat.owned.front()->id.slot / block_slots];
    const std::size_t i = seat.owned.front()->id.slot % block_slots;
    viewer = {own.x[i], own.y[i], own.z[i]};
    forward = {own.forward_x[i], own.forward_y[i], own.forward_z[i]};
  }
  Standing* const standings = seat.standings.data();
  Ranked* const ranked = ranked_.data();
  std::size_t top_rank = 0;
  for (std::size_t first = 0; first < slot_count; first += block_slots) {
    const Block& block = blocks_[first / block_slots];
    const Floats gain = seat.owned.empty() ? block.claim : gains(block, viewer, forward);
    for (std::size_t slot = first; slot < std::min(first + block_slots, slot_count); ++slot) {
      RecordKind kind = RecordKind::full;
      if (standings[slot].routine_key == block.key[slot - first] && !may_hide) {
        standings[slot].priority += gain[slot - first];
      } else {
        kind = review(seat, slot, gain[slot - first], may_hide, predicts_well);
      }
      const std::size_t rank = rank_of(standings[slot].priority);
      ranked[slot] = {std::exchange(ranks_[rank], static_cast<std::uint16_t>(slot)), kind};
      top_rank = std::max(top_rank, rank);
    }
  }
  top_rank_ = top_rank;
}

std::span<const RecordHead> Prioritiser::take(const Seat& seat) {
  std::size_t count = 0;
  while (top_rank_ > 0 && count < taken_.size()) {
    std::uint16_t slot = ranks_[top_rank_];
    for (; slot != no_slot && count < taken_.size(); slot = ranked_[slot].next) {
      taken_[count++] = {slot, ranked_[slot].kind};
      // In a large match these lie far apart, and the writer would wait for each in turn.
      hwy::Prefetch(&seat.interests[slot].records);
      hwy::Prefetch(&seat.interests[slot].gone_since);
    }
    ranks_[top_rank_] = slot;
    if (slot == no_slot) --top_rank_;
  }
  return std::span(taken_).first(count);
}

}  // namespace fairshot::detail
