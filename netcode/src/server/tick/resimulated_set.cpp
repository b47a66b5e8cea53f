#include "server/tick/resimulated_set.hpp"

namespace fairshot::detail {

ResimulatedSet::ResimulatedSet(const MatchContext& context, EntityStore& store, const Connections& connections)
    : context_(context),
      store_(store),
      connections_(connections),
      members_(context.memory),
      stepped_(context.memory),
      first_ticks_(context.memory),
      former_states_(context.memory, context.largest_state_bytes, 0),
      body_causes_(context.memory),
      near_(with_room<std::uint16_t>(context.has_shared_bodies ? 256 : 0, context.memory)) {}

void ResimulatedSet::clear() {
  for (const Member& member : members_) first_ticks_[member.entity->id.slot] = max_tick;
  members_.clear();
  body_causes_.clear();
  first_tick_ = max_tick;
  const std::size_t usual_count =
      std::bit_ceil(connections_.id_count() + (context_.has_shared_bodies ? max_shared_bodies : 0));
  members_.reserve(usual_count), stepped_.reserve(usual_count);
  first_ticks_.resize(store_.slots().size(), max_tick);
  if (context_.has_shared_bodies) former_states_.reserve(usual_count), body_causes_.reserve(usual_count);
}

void ResimulatedSet::add(Entity& entity, Tick first_tick, ClientId cause) {
  if (contains(entity)) return;
  first_ticks_.resize(store_.slots().size(), max_tick);
  first_ticks_[entity.id.slot] = first_tick;
  members_.push_back({&entity, first_tick, cause});
  first_tick_ = std::min(first_tick_, first_tick);
  is_sorted_ = false;
}

bool ResimulatedSet::add_body(Entity& body, Tick tick, ClientId cause) {
  if (contains(body)) return runs_after(body, tick);
  if (!body.type->is_shared() || body.controller != no_client || body.controlled_since > tick || !body.exists_at(tick))
    return false;
  if (std::ranges::count(body_causes_, cause) == max_shared_bodies) {
    if (Connection* connection = connections_.find(cause)) connection->count_group_overflow();
    return false;
  }
  body_causes_.push_back(cause);
  store_.wake_to_resimulate(body);
  // What it gave out cannot be taken back, and must not come again a tick or two sooner.
  body.given_out_tick = std::max(tick, body.output_tick);
  add(body, tick + 1, cause);
  return true;
}

std::span<const ResimulatedSet::Member> ResimulatedSet::start_tick(Tick tick) {
  if (!std::exchange(is_sorted_, true))
    std::ranges::sort(members_, {},
                      [](const Member& each) { return std::pair(each.entity->type->id, each.entity->id.slot); });
  stepped_.clear();
  for (const Member& member : members_) {
    if (member.first_tick <= tick && tick <= member.entity->last_tick) stepped_.push_back(member);
  }
  if (!context_.has_shared_bodies) return stepped_;
  former_states_.reserve(stepped_.size());
  for (std::size_t i = 0; i < stepped_.size(); ++i) {
    const Entity& entity = *stepped_[i].entity;
    entity.type->copy(former_states_[i], entity.states.at(tick).state);
  }
  return stepped_;
}

void ResimulatedSet::add_bodies_near(const Entity& entity, const void* state, Tick at, Tick tick, ClientId cause) {
  if (!context_.has_shared_bodies || !entity.type->interacts()) return;
  const Vec3d position = entity.type->roles.position(state);
  store_.paths().list_near(position, near_, [](const TypeInfo& type) {
    return type.is_shared() ? std::optional<double>(type.type.reach_m) : std::nullopt;
  });
  for (const std::uint16_t slot : near_) {
    Entity& body = *store_.slots()[slot];
    if (!contains(body) && body.exists_at(at) &&
        is_within(body.type->roles.position(body.states.at(at).state), position, body.type->type.reach_m))
      add_body(body, tick, cause);
  }
}

void ResimulatedSet::finish_tick(Tick tick) {
  if (!context_.has_shared_bodies || tick == store_.tick()) return;
  for (std::size_t i = 0; i < stepped_.size(); ++i) {
    const auto& [entity, first_tick, cause] = stepped_[i];
    const void *former = former_states_[i], *state = entity->states.at(tick).state;
    const bool may_be_new = first_tick == entity->spawn_tick + 1;
    if (!may_be_new && std::memcmp(former, state, entity->type->state_bytes) == 0) continue;
    add_bodies_near(*entity, former, tick, tick, cause);
    add_bodies_near(*entity, state, tick, tick, cause);
  }
}

}  // namespace fairshot::detail
