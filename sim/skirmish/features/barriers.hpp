// Cover that changes: doors that slide, and barricades that break and are rebuilt.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

struct Door {
  Vec3d position;  ///< Of the middle of the threshold.
  Quat orientation;
  float open = 0;  ///< From 0, shut, to 1.
  bool opening = false;
};

struct Barricade {
  Vec3d position;
  Quat orientation;
  bool standing = true;
  std::int32_t damage = 0;  ///< Only the server knows this and the next.
  float broken_s = 0;
};

EntityType door_type(const SkirmishRules& rules);
EntityType barricade_type(const SkirmishRules& rules);
/// The door's leaf, in the door's frame.
Part door_leaf(const SkirmishRules& rules, const Door& door);
/// The box that `entity` fills, if it is a door or a standing barricade.
std::optional<Wall> barrier_wall(const SkirmishRules& rules, const EntityView& entity);

void step_door(const SkirmishRules& rules, Step& step, const StepItem& item);
/// Answers a press of `use` with the sound of the handle. The door itself waits for the server.
void reach_for_door(const TrooperStep& now);

// On the server.
/// Opens or shuts the door if a trooper within reach has pressed `use`.
void work_door(const SkirmishRules& rules, World& world, const EntityView& door);
void damage_barricade(const SkirmishRules& rules, World& world, EntityId id, int damage);
void rebuild_barricade(const SkirmishRules& rules, World& world, const EntityView& entity);

}  // namespace fairshot::sim
