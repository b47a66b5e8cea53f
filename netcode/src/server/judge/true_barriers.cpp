#include "server/judge/true_barriers.hpp"

#include "judging/hull_geometry.hpp"
#include "judging/walls.hpp"

namespace fairshot::detail {

TrueBarriers::TrueBarriers(const MatchContext& context, const EntityStore& store)
    : context_(context),
      store_(store),
      poser_(context),
      has_cover_(std::ranges::any_of(context.description.types, &EntityType::is_cover)),
      near_(with_room<std::uint16_t>(has_cover_ ? 256 : 0, context.memory)) {}

std::optional<MovingHull> TrueBarriers::true_hull(const Entity& entity) {
  return poser_.hull(*entity.type, hit_->tick, store_.truth(entity, hit_->tick - 1), store_.truth(entity, hit_->tick));
}

std::optional<Vec3d> TrueBarriers::true_point() {
  const std::optional<MovingHull> hull = true_hull(*store_.slots()[hit_->target.slot]);
  if (!hull) return std::nullopt;
  return part_pose(*hull, part_index_, hit_->fraction).to_world(hit_->point_in_part);
}

Vec3d TrueBarriers::line_start() const {
  return hit_->strike == StrikeKind::direct ? cover_line_start(hit_->from, hit_->point, hit_->velocity_mps)
                                            : hit_->from;
}

bool TrueBarriers::covers(Vec3d point) {
  const float penetration_m =
      hit_->strike == StrikeKind::direct ? context_.description.rounds[hit_->kind].penetration_m : 0;
  return !penetrates(context_.game, line_start(), point, penetration_m) || blocks(line_start(), point);
}

bool TrueBarriers::is_shielded() {
  const Entity& victim = *store_.slots()[hit_->target.slot];
  const std::optional<Vec3d> point = true_point();
  return point && touches_barrier(victim.type->type, *true_hull(victim), hit_->fraction, line(line_start(), *point));
}

bool TrueBarriers::blocks(Vec3d from, Vec3d to) {
  if (!has_cover_) return false;
  const Tick tick = hit_->tick;
  const Ray sight{from, to};
  store_.paths().list_along(segment_of(sight), near_, [](const TypeInfo& type) {
    return type.type.is_cover ? std::optional<double>(type.radius_m) : std::nullopt;
  });
  return std::ranges::any_of(near_, [&](std::uint16_t slot) {
    const Entity* entity = store_.slots()[slot];
    const TypeInfo& type = *entity->type;
    if (entity->last_tick <= tick) return false;
    const Posed after = store_.truth(*entity, tick);
    if (after.state == nullptr || entity->id == hit_->target || entity->id == hit_->round.entity) return false;
    const TargetBound bound = StepMotion(type.roles, store_.truth(*entity, tick - 1), after).bound(type.radius_m);
    if (!passes_through(bound, hit_->fraction, line(from, to))) return false;
    const std::optional<MovingHull> hull = true_hull(*entity);
    return hull && touches_barrier(type.type, *hull, hit_->fraction, line(from, to));
  });
}

}  // namespace fairshot::detail
