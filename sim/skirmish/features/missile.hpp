// A missile is a round that homes on the enemy nearest the crosshair, as its shooter draws that enemy.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

RoundKind missile_kind(const SkirmishRules& rules);
void launch_missile(const TrooperStep& now);

}  // namespace fairshot::sim
