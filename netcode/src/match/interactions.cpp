#include "match/interactions.hpp"

namespace fairshot::detail {

Interactions::Interactions(const MatchContext& context, KnownWorld& known)
    : world(known), actions(context.memory), near(context.memory), found(context.memory), found_states(context.memory) {
  if (!context.has_interactions) return;
  constexpr std::size_t usual_count = 32;
  found_states.reset(context.largest_state_bytes, usual_count);
  near.reserve(usual_count), found.reserve(usual_count);
  actions.spawns.reserve(usual_count), actions.pushes.reserve(usual_count);
  actions.removals.reserve(usual_count), actions.teleports.reserve(usual_count);
  actions.words.reserve(context.largest_state_bytes);
}

InteractingStep::InteractingStep(const MatchContext& context, Tick at, Reason why, Vector<FiredRound>& rounds,
                                 Vector<KeyedEffect>& effects, Interactions& interactions)
    : KeyedStep(context, at, why, rounds, effects), context_(context), interactions_(interactions) {
  interactions.actions.clear();
}

bool InteractingStep::place(EntityId reader, const TypeInfo& type, void* state) {
  return place_on_parent(context_, type, state, [&](EntityId parent, void* scratch) {
    return interactions_.world.read(reader, parent, tick - 1, scratch);
  });
}

void InteractingStep::run(const TypeInfo& type, std::span<const StepItem> items) {
  if (items.empty()) return;
  if (type.attachment.is_possible()) {
    for (const StepItem& item : items) place(item.id, type, item.state);
  }
  stepped_type_ = &type;
  context_.game.step(type.id, *this, items);
}

std::optional<EntityView> InteractingStep::read_placed(EntityId reader, EntityId id, void* state) {
  std::optional<EntityView> view =
      id && id != reader ? interactions_.world.read(reader, id, tick - 1, state) : std::nullopt;
  if (!view) return std::nullopt;
  const TypeInfo& type = context_.types[view->type];
  if (!type.attachment.parent(view->state)) return view;
  if (view->state != state) view->state = type.copy(state, view->state);
  return place(reader, type, state) ? view : std::nullopt;
}

std::span<const EntityView> InteractingStep::neighbours(const StepItem& item, float radius_m) {
  auto& [world, actions, near, found, found_states] = interactions_;
  near.clear(), found.clear();
  if (!context_.has_interactions || !stepped_type_->roles.has_position()) return {};
  const Vec3d centre = stepped_type_->roles.position(item.state);
  world.note_reading(item.id, true);
  world.list_near(item.id, tick - 1, centre, radius_m, near);
  found_states.reserve(near.size());
  for (const EntityId id : near) {
    const std::optional<EntityView> view = read_placed(item.id, id, found_states[found.size()]);
    if (!view) continue;
    const TypeInfo& type = context_.types[view->type];
    if (type.roles.has_position() && length(type.roles.position(view->state) - centre) <= radius_m + type.radius_m)
      found.push_back(*view);
  }
  return found;
}

std::optional<EntityView> InteractingStep::find(const StepItem& item, EntityId id) {
  interactions_.world.note_reading(item.id, false);
  return context_.has_interactions ? read_placed(item.id, id, interactions_.found_states[0]) : std::nullopt;
}

void InteractingStep::spawn(const StepItem& spawner, TypeId type, const void* state) {
  assert(type < context_.types.size() && context_.types[type].type.spawned_by_steps);
  if (spawner.guessed || type >= context_.types.size() || !context_.types[type].type.spawned_by_steps) return;
  StepActions& actions = interactions_.actions;
  const TypeInfo& spawned = context_.types[type];
  actions.spawns.push_back({spawner.id, &spawned, actions.words.size()});
  actions.words.resize(actions.words.size() + (spawned.state_bytes + 7) / 8);
  spawned.copy(&actions.words[actions.spawns.back().first_word], state);
}

void InteractingStep::remove(const StepItem& item) { interactions_.actions.removals.push_back(item.id); }

void InteractingStep::teleport(const StepItem& item) { interactions_.actions.teleports.push_back(item.id); }

void InteractingStep::push(const StepItem& source, EntityId target, Vec3f change_mps) {
  if (!source.guessed && std::isfinite(length(change_mps)))
    interactions_.actions.pushes.push_back({source.id, target, change_mps});
}

}  // namespace fairshot::detail
