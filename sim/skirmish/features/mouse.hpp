// Aiming by a mouse's movement, which is an input that sums, in place of sending the angles themselves.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

/// Replaces an input's pitch and yaw by its turn.
void aim_by_mouse(std::vector<Field>& input_fields);
Field look_field();
/// Turns the trooper's look, and returns the input as if it had held those angles.
TrooperInput turn_by_mouse(Trooper& trooper, TrooperInput input);

}  // namespace fairshot::sim
