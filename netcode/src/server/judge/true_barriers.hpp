#pragma once

#include "judging/hull_poser.hpp"
#include "judging/sight_lines.hpp"
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

/// The cover and the shields that truly stood at the instant of a hit, whatever its shooter drew.
class TrueBarriers final : public Cover {
 public:
  TrueBarriers(const MatchContext& context, const EntityStore& store);
  virtual ~TrueBarriers() = default;

  /// Makes this the hit that the other calls are about. It must outlive them.
  void consider(const Hit& hit, std::uint32_t part_index) { hit_ = &hit, part_index_ = part_index; }

  /// The point that was hit, carried to the victim's true pose. Nothing if the victim has no true hull.
  std::optional<Vec3d> true_point();
  /// Whether walls or cover entities keep the round from `point`.
  bool covers(Vec3d point);
  /// Whether one of the victim's own shields keeps the round from the true point.
  bool is_shielded();
  /// Leaves out the victim and the shooter.
  bool blocks(Vec3d from, Vec3d to) override;

 private:
  std::optional<MovingHull> true_hull(const Entity& entity);
  Ray line(Vec3d from, Vec3d to) const { return {from, to, 0, context_.description.rounds[hit_->kind].layers}; }
  Vec3d line_start() const;

  const MatchContext& context_;
  const EntityStore& store_;
  HullPoser poser_;
  bool has_cover_;
  Vector<std::uint16_t> near_;
  const Hit* hit_ = nullptr;
  std::uint32_t part_index_ = 0;
};

}  // namespace fairshot::detail
