#include "score/scoring/scoring_rules.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

double half_width_of(std::span<const Part> hull) {
  if (hull.empty()) return 0;
  float left_m = std::numeric_limits<float>::lowest(), right_m = left_m;
  for (const Part& part : hull) {
    const Vec3f across(Pose{{}, part.orientation}.to_local(Vec3d{0, 1, 0})), size = part.size_m;
    float reach_m = part.shape == Shape::sphere ? size.x : std::abs(across.x) * size.x;
    if (part.shape == Shape::capsule) reach_m += size.y;
    if (part.shape == Shape::box) reach_m += std::abs(across.y) * size.y + std::abs(across.z) * size.z;
    left_m = std::max(left_m, reach_m + part.centre.y);
    right_m = std::max(right_m, reach_m - part.centre.y);
  }
  return (left_m + right_m) / 2;
}

std::optional<std::size_t> offset_of_role(const EntityType& type, Role role) {
  const auto found = std::ranges::find(type.fields, role, &Field::role);
  return found != type.fields.end() ? std::optional<std::size_t>(found->offset) : std::nullopt;
}

template <typename Value>
Value value_in_state(const void* state, std::optional<std::size_t> offset) {
  Value value{};
  if (offset) std::memcpy(&value, static_cast<const std::byte*>(state) + *offset, sizeof value);
  return value;
}

constexpr double spawn_memory_s = 10;

}  // namespace

EntityId ScoringRules::Type::parent(const void* state) const { return value_in_state<EntityId>(state, parent_at); }
Vec3d ScoringRules::Type::local_position(const void* state) const {
  return value_in_state<Vec3d>(state, local_position_at);
}

ScoringRules::ScoringRules(const Playable& played, const Settings& netcode_settings)
    : game(played), description(played.description()), settings(netcode_settings) {
  for (const EntityType& type : description.types) {
    float radius_m = type.articulated_radius_m;
    for (const Part& part : type.hull) radius_m = std::max(radius_m, length(part.centre) + part.radius_m());
    Vec3f middle;
    for (const Part& part : type.hull) middle += part.centre / static_cast<float>(type.hull.size());
    constexpr double rounding_room = 1.001;
    const auto position = std::ranges::find(type.fields, Role::position, &Field::role);
    if (type.sleeps && !type.hull.empty()) sleeping_hulls.push_back(static_cast<TypeId>(types.size()));
    types.push_back(
        {.roles = RoleReader(type),
         .state_bytes = type.initial_state.size(),
         .radius_m = type.hull.empty() ? 0 : radius_m * rounding_room,
         .half_width_m = half_width_of(type.hull),
         .has_velocity = offset_of_role(type, Role::velocity).has_value(),
         .is_cover = type.is_cover,
         .is_spawned = type.spawned_by_steps,
         .is_shared = type.interaction == Interaction::shared,
         .sleeps = type.sleeps,
         .relevance_m = type.relevance_m,
         .misplaced_m = std::max<double>(type.view_bound_m, position != type.fields.end() ? position->step : 0),
         .shield_layers = type.shield_layers,
         .barrier_layers = type.is_cover ? all_layers : type.shield_layers,
         .middle = middle,
         .parent_at = offset_of_role(type, Role::parent),
         .local_position_at = offset_of_role(type, Role::local_position)});
    has_props |= types.back().is_prop();
    if (type.spawned_by_steps) spawn_memory_ticks = ticks_in(spawn_memory_s);
  }
}

Tick ScoringRules::lifetime_steps(RoundKindId kind) const {
  const RoundKind& round = description.rounds[kind];
  if (round.is_instant()) return 1;
  return static_cast<Tick>(std::ceil(round.lifetime_s * static_cast<float>(settings.tick_hz)));
}

}  // namespace fairshot::harness
