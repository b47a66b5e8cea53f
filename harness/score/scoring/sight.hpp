// Lines of sight through the static world.
#pragma once

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// Where an entity looks from, and what others look at: the centre of its hull's first part, or its position.
Vec3d eye_of(const Scene& scene, const Mover& mover, double fraction);

inline bool is_clear(const ScoringRules& rules, Vec3d from, Vec3d to) { return rules.game.cast_world(from, to) >= 1; }

/// Whether a line from `from` reaches the centre of any part, or its surface along one of its own axes.
bool any_part_in_sight(const ScoringRules& rules, Vec3d from, const Scene& scene, const Mover& mover, double fraction);

}  // namespace fairshot::harness
