// Where each entity has truly been of late.
#pragma once

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// The positions of `SceneHistory`, entity by entity, so that a search along one path reads memory in order.
/// Types that sleep are too many to copy, and are looked up in the scenes.
class TruePaths {
 public:
  TruePaths(const ScoringRules& rules, const SceneHistory& scenes, Tick kept_ticks);

  void add(const Scene& step);
  /// Whether the entity came within `radius_m` of `point` from `first` to `last`. The search starts at `likeliest`.
  bool passed_near(EntityId id, TypeId type, Vec3d point, double radius_m, Tick first, Tick likeliest, Tick last) const;

 private:
  struct Place {
    Tick tick = 0;
    EntityId id;
    Vec3f step_m;  ///< From where it was a tick before. None after a jump.
    Vec3d position;
  };

  static Place place_of(const Mover& mover, Tick tick) {
    return {tick, mover.id, Vec3f(mover.to.position - mover.from.position), mover.to.position};
  }

  const ScoringRules& rules_;
  const SceneHistory& scenes_;
  std::size_t ring_size_;  ///< A power of two.
  SlotMap<std::vector<Place>> rings_;
};

}  // namespace fairshot::harness
