// A rocket is an entity that a step spawns. Its burst throws its own shooter, who can jump with it.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

struct Rocket {
  Vec3d position;
  Vec3f velocity_mps;
  EntityId shooter;
  float flown_s = 0;
};

EntityType rocket_type(const SkirmishRules& rules);
RoundKind rocket_blast_kind(const SkirmishRules& rules);
void launch_rocket(const TrooperStep& now);
void step_rocket(const SkirmishRules& rules, Step& step, const StepItem& item);

}  // namespace fairshot::sim
