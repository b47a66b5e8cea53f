// Where each entity has truly been of late.
#pragma once

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// The positions of `SceneHistory`, entity by entity, so that a search along one path reads memory in order.
class TruePaths {
 public:
  explicit TruePaths(Tick kept_ticks);

  void add(const Scene& step);
  /// Whether the entity came within `radius_m` of `point` from `first` to `last`. The search starts at `likeliest`.
  bool passed_near(EntityId id, Vec3d point, double radius_m, Tick first, Tick likeliest, Tick last) const;

 private:
  struct Place {
    Tick tick = 0;
    EntityId id;
    Vec3f step_m;  ///< From where it was a tick before. None after a jump.
    Vec3d position;
  };

  std::size_t ring_size_;      ///< A power of two.
  std::vector<Place> places_;  ///< A ring for each slot.
};

}  // namespace fairshot::harness
