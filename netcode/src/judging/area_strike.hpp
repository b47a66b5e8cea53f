#pragma once

#include "judging/hit_scene.hpp"
#include "judging/impact_listener.hpp"

namespace fairshot::detail {

/// A blast's sphere or a swing's cone, at one instant of the scene's step.
struct Area {
  Hit hit;  ///< What its hits share: the round, `strike`, `fraction`, `wall_m`, the first `order`, and `from`.
  Approach approach;
  float radius_m = 0;
  Vec3f axis;                        ///< Of a swing.
  EntityId absent;                   ///< It is not hit, and shelters nobody.
  std::span<const EntityId> exempt;  ///< These are not hit.
};

/// Finds the victims of blasts and swings. Each is hit at its nearest point that nothing shelters, nearest first.
class AreaStrike {
 public:
  explicit AreaStrike(const MatchContext& context);

  void strike(const Area& area, HitScene& scene, ImpactListener& listener);

 private:
  struct Candidate {
    Contact contact;
    EntityId entity;
    Vec3d point;
    double distance_m = 0;
  };

  void list_parts_within(const Area& area, HitScene& scene);
  bool is_sheltered(const Candidate& candidate, const Area& area, HitScene& scene) const;

  const MatchContext& context_;
  Vector<Candidate> candidates_, victims_;
};

}  // namespace fairshot::detail
