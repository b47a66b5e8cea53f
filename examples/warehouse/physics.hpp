// The hall in Bullet.
//
// Bullet steps whole scenes and keeps contacts from one step to the next, so it cannot replay one entity. It runs on
// the server alone, in `step_world`. Clients predict their own robot without it, and coast everything else.
#pragma once

#include <memory>

#include "entities.hpp"

namespace warehouse {

/// The floor, ceiling, walls and pillars.
struct Slab {
  Vec3f centre, half_size_m;
};
std::vector<Slab> hall_slabs();

class Physics {
 public:
  Physics();
  ~Physics();

  /// The share of the line that the hall leaves free. It sees no entity, so every instance answers alike.
  float cast(Vec3d from, Vec3d to) const;

  /// Resolves this tick's contacts, and writes what they changed into `world`.
  void step(fairshot::World& world);
  /// `point` is in the crate's frame.
  void knock(fairshot::EntityId crate, Vec3f point, Vec3f impulse_ns);

 private:
  struct Scene;
  std::unique_ptr<Scene> scene_;
};

}  // namespace warehouse
