#include "server/tick/waker.hpp"

namespace fairshot::detail {
namespace {

bool wakes_by_reach(const TypeInfo& type) { return type.type.sleeps && type.type.reach_m > 0; }

}  // namespace

Waker::Waker(const MatchContext& context, EntityStore& store)
    : context_(context),
      store_(store),
      is_needed_(std::ranges::any_of(context.types, wakes_by_reach)),
      near_(with_room<std::uint16_t>(is_needed_ ? 256 : 0, context.memory)) {}

void Waker::wake_near(const Entity& cause, Posed posed) {
  if (posed.state == nullptr) return;
  const Vec3d position = cause.type->roles.position(posed.state);
  store_.paths().list_near(position, near_, [](const TypeInfo& type) {
    return wakes_by_reach(type) ? std::optional<double>(type.type.reach_m) : std::nullopt;
  });
  for (const std::uint16_t slot : near_) {
    Entity& sleeper = *store_.slots()[slot];
    if (sleeper.is_asleep && is_within(sleeper.type->roles.position(sleeper.states.at(store_.tick()).state), position,
                                       sleeper.type->type.reach_m))
      store_.wake(sleeper);
  }
}

// A late input can change a controlled entity's past without a difference between its last two ticks, so those always
// count. A step still reads an entity at the tick of its removal, so the change comes a tick later.
void Waker::wake_neighbours() {
  if (!is_needed_) return;
  const Tick tick = store_.tick();
  for (const TypeInfo& type : context_.types) {
    if (!type.interacts() || !type.roles.has_position()) continue;
    store_.for_each_active(type, [&](const Entity& entity) {
      if (!entity.is_live()) {
        if (tick <= entity.removal_known_at + 1) wake_near(entity, entity.states.at(entity.last_tick));
        return;
      }
      const Posed before = entity.states.at(tick - 1), now = entity.states.at(tick);
      if (entity.controller == no_client && before.state != nullptr &&
          std::memcmp(before.state, now.state, type.state_bytes) == 0)
        return;
      wake_near(entity, before);
      wake_near(entity, now);
    });
  }
}

}  // namespace fairshot::detail
