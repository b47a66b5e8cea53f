// A blink is a predicted teleport along the run, or along the view when standing. Walls and barriers cut it short.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

void blink(const TrooperStep& now);

}  // namespace fairshot::sim
