// A swing strikes those in a cone, in the frame that the player saw on pressing.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

RoundKind swing_kind(const SkirmishRules& rules);
void swing(const TrooperStep& now);

}  // namespace fairshot::sim
