#pragma once

#include "description/rules.hpp"

namespace fairshot::detail {

/// Who can see whom past the static world.
class SightLines {
 public:
  explicit SightLines(const Rules& rules);

  /// Where an entity looks from, and the first of it to show over a wall: the centre of its highest part.
  Vec3d eye(const TypeRules& type, Tick tick, const void* state);
  bool is_clear(Vec3d from, Vec3d to) const { return rules_.game.cast_world(from, to) >= 1; }

 private:
  const Rules& rules_;
  Vector<Part> parts_;
};

}  // namespace fairshot::detail
