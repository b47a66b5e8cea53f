#include "play/recording/capture.hpp"

#include <algorithm>

#include "play/match/roster.hpp"

namespace fairshot::harness {
namespace {

void append_state(std::vector<std::uint64_t>& words, const void* state, std::size_t bytes) {
  const std::size_t at = words.size();
  words.resize(at + (bytes + 7) / 8);
  std::memcpy(&words[at], state, bytes);
}

}  // namespace

RecordedMatch::RecordedMatch(const MatchSpec& match, std::string id, std::uint64_t match_seed)
    : spec(match),
      case_id(std::move(id)),
      seed(match_seed),
      game(make_match_game(match, match_seed)),
      description(game->description()) {
  scenery.looks.resize(description.types.size());
  game->describe_scenery(scenery);
  scenery.looks.resize(description.types.size());
  for (const EntityType& type : description.types) {
    const bool needs_state = type.articulated_radius_m > 0 || scenery.looks[types.size()].eye;
    types.push_back({RoleReader(type), type.initial_state.size(), needs_state});
  }
  for (const ClientGroup& group : match.groups) groups.insert(groups.end(), group.count, group.name);
  for (const RoundKind& kind : description.rounds) {
    if (!kind.is_instant()) longest_flight = std::max(longest_flight, ticks_in(kind.lifetime_s) + 1);
  }
}

void CapturedFrame::start(int whose, double at_ticks) {
  client = whose;
  ticks = at_ticks;
  bodies.clear();
  states.clear();
}

void CapturedFrame::add(const RecordedMatch& match, const Drawn& entity) {
  const RecordedMatch::Type& type = match.types[entity.type];
  if (!type.roles.has_position()) return;
  bodies.push_back({entity.id, entity.type, entity.teleports, type.roles.alive(entity.state), entity.teleported,
                    static_cast<std::int16_t>(match.client_in(entity.owner)), static_cast<std::uint32_t>(states.size()),
                    entity.pose, entity.previous_pose});
  if (type.needs_state) append_state(states, entity.state, type.state_bytes);
}

void CapturedFrame::add(const RecordedMatch& match, const EntityView& entity) {
  add(match, Drawn{entity, match.types[entity.type].roles.pose(entity.state)});
}

void CapturedHit::set(const RecordedMatch& match, const Hit& struck, TypeId target_type, const void* target_state,
                      bool is_seen) {
  hit = struck;
  type = target_type;
  seen = is_seen;
  state.clear();
  append_state(state, target_state, match.types[type].state_bytes);
}

std::optional<double> CapturedRound::muzzle_gap_m() const {
  if (!record.client_shot || !record.server_shot) return std::nullopt;
  return length(record.client_shot->origin - record.server_shot->origin);
}

std::optional<double> CapturedRound::drift_m(const RecordedMatch& match) const {
  if (!record.client_shot || !record.server_shot || !(record.seen || record.registered)) return std::nullopt;
  const Strike& strike = record.seen ? static_cast<const Strike&>(*record.seen) : *record.registered;
  const bool is_instant = match.description.rounds[record.kind].is_instant();
  return harness::drift_m(record, strike, match.spec.settings.tick_hz, is_instant);
}

double CapturedRound::gap_m(const RecordedMatch& match) const {
  double gap = (cause == Cause::muzzle_mismatch ? drift_m(match) : muzzle_gap_m()).value_or(0);
  // A target that had just jumped is any distance away, which says nothing about the netcode.
  if (record.seen && !record.seen->target_ended) gap = std::max(gap, record.seen->ghost_m.value_or(0));
  if (record.registered) {
    gap = std::max({gap, record.registered->ghost_m.value_or(0), record.registered->off_view_m.value_or(0)});
  }
  return std::isfinite(gap) ? gap : 0;
}

}  // namespace fairshot::harness
