// Bullets that pass through thin walls, and through a first victim.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

void let_penetrate(const SkirmishRules& rules, RoundKind& bullet);
/// The face of the ground or of a wall at `point`, and how much solid lies behind it along the unit `direction`.
Surface surface_of(const InfantryMap& map, Vec3d point, Vec3d direction);
/// How much of the line lies inside walls.
double wall_between_m(const InfantryMap& map, Vec3d from, Vec3d to);

}  // namespace fairshot::sim
