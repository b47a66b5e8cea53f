#include "match/context.hpp"

namespace fairshot::detail {
namespace {

int max_delay_of(const EntityType& type, const Settings& settings, const Timing& timing) {
  const Drawing drawing = policy_of(settings).drawing;
  if (drawing == Drawing::extrapolated) return 0;
  if (drawing == Drawing::interpolated) return timing.max_view_delay;
  const double delay_ms = settings.view_delay_ms >= 0 ? settings.view_delay_ms : type.view_delay_ms;
  return timing.ticks(delay_ms * subticks);
}

int lead_of(const EntityType& type, const Settings& settings, const Timing& timing) {
  if (policy_of(settings).drawing != Drawing::per_entity) return 0;
  return timing.ticks((settings.view_lead_ms >= 0 ? settings.view_lead_ms : type.view_lead_ms) * subticks);
}

}  // namespace

TypeInfo::TypeInfo(TypeId type_id, const EntityType& described, const Settings& settings, const Timing& timing)
    : id(type_id),
      type(described),
      state_bytes(described.initial_state.size()),
      roles(described),
      quantiser(described),
      interpolator(described),
      exact(described),
      edits(described),
      attachment(described),
      codec(quantiser, timing.tick_hz),
      radius_m(described.articulated_radius_m),
      view_bound_m(settings.view_bound_m >= 0 ? static_cast<float>(settings.view_bound_m) : described.view_bound_m),
      max_delay(max_delay_of(described, settings, timing)),
      lead(max_delay > 0 ? lead_of(described, settings, timing) : 0) {
  for (const Part& part : type.hull) {
    radius_m = std::max(radius_m, length(part.centre) + part.radius_m());
    centre += part.centre / static_cast<float>(type.hull.size());
  }
  for (const LaneGroup& group : quantiser.groups()) {
    if (group.role == Role::parent) parent_lane = header_lanes + group.first;
  }
}

const void* TypeInfo::underived(const void* state, void* scratch) const {
  if (!attachment.parent(state)) return state;
  attachment.clear_derived(copy(scratch, state));
  return scratch;
}

void TypeInfo::quantise(const void* state, Lane* lanes) const {
  AnyState scratch;
  quantiser.quantise(underived(state, &scratch), lanes);
}

bool TypeInfo::is_same(Posed a, Posed b) const {
  AnyState a_scratch, b_scratch;
  return a.teleports == b.teleports && exact.equal(underived(a.state, &a_scratch), underived(b.state, &b_scratch));
}

std::uint32_t TypeInfo::checksum(EntityId entity, Posed posed) const {
  AnyState scratch;
  return exact.checksum(entity, posed.teleports, underived(posed.state, &scratch));
}

MatchContext::MatchContext(const Game& played, const Settings& chosen, std::uint64_t match_seed, Memory resource)
    : game(played),
      description(played.description()),
      settings(chosen),
      policy(policy_of(chosen)),
      timing(chosen),
      seed(match_seed),
      memory(resource),
      input(description.input),
      input_counters(counters_of(description.input, input)) {
  types.reserve(description.types.size());
  for (const EntityType& type : description.types) {
    types.emplace_back(static_cast<TypeId>(types.size()), type, settings, timing);
    has_delayed_views |= types.back().max_delay > 0;
    has_interactions |= types.back().interacts();
    has_shared_bodies |= types.back().is_shared();
    has_riders |= types.back().attachment.is_possible();
    has_relevance |= type.relevance_m > 0;
    has_sleepers |= type.sleeps;
    has_spacing |= type.spacing_m > 0;
    has_step_spawns |= type.spawned_by_steps;
    largest_state_bytes = std::max(largest_state_bytes, type.initial_state.size());
  }
}

}  // namespace fairshot::detail
