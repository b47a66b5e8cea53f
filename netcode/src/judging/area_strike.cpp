#include "judging/area_strike.hpp"

#include "judging/hull_geometry.hpp"

namespace fairshot::detail {

AreaStrike::AreaStrike(const MatchContext& context)
    : context_(context), candidates_(context.memory), victims_(context.memory) {
  const auto has_area = [](const RoundKind& kind) { return kind.blast_radius_m > 0 || kind.swing_half_angle_rad > 0; };
  if (std::ranges::none_of(context.description.rounds, has_area)) return;
  constexpr std::size_t usual_victims = 16;
  victims_.reserve(usual_victims);
  for (const TypeInfo& type : context.types) candidates_.reserve(usual_victims * type.type.hull.size());
}

void AreaStrike::list_parts_within(const Area& area, HitScene& scene) {
  const RoundKind& kind = context_.description.rounds[area.hit.kind];
  const Vec3d centre = area.hit.from, axis = normalised(Vec3d(area.axis));
  const auto is_in_cone = [&](Vec3d offset) {
    return std::atan2(length(cross(offset, axis)), dot(offset, axis)) <= kind.swing_half_angle_rad;
  };
  candidates_.clear();
  scene.focus(segment_of({centre, centre}), area.radius_m);
  for (std::uint32_t target = 0; target < scene.targets().size(); ++target) {
    const EntityId entity = scene.targets()[target].id;
    if (!passes_through(scene.bounds()[target], area.hit.fraction, {centre, centre, area.radius_m})) continue;
    if (entity == area.absent || std::ranges::find(area.exempt, entity) != area.exempt.end()) continue;
    const std::optional<MovingHull> hull = scene.hull_of(target);
    for (std::uint32_t index = 0; hull && index < hull->parts_to.size(); ++index) {
      const Part& part = hull->parts_to[index];
      if (!can_be_hit(part, kind.layers)) continue;
      const Pose pose = part_pose(*hull, index, area.hit.fraction);
      const Vec3f local = pose.to_local(centre), nearest = nearest_in_part(part, local);
      const Vec3d point = nearest == local ? centre : pose.to_world(nearest);
      const double distance_m = length(point - centre);
      if (!(distance_m <= area.radius_m)) continue;
      if (area.hit.strike == StrikeKind::swing && distance_m > 0 && !is_in_cone(point - centre)) continue;
      candidates_.push_back({{.target = target, .part_index = index, .part_id = part.id, .point_in_part = nearest},
                             entity,
                             point,
                             distance_m});
    }
  }
  std::ranges::sort(candidates_, {}, [](const Candidate& each) {
    return std::tuple(each.distance_m, each.entity.slot, each.contact.part_index);
  });
}

bool AreaStrike::is_sheltered(const Candidate& candidate, const Area& area, HitScene& scene) const {
  if (candidate.distance_m == 0) return false;
  const Ray line{area.hit.from, candidate.point, 0, context_.description.rounds[area.hit.kind].layers};
  if (context_.game.cast_world(line.from, line.to) < 1) return true;
  const bool ends_on_barrier =
      is_barrier(scene.targets()[candidate.contact.target].type->type, candidate.contact.part_index);
  for (std::uint32_t target = 0; target < scene.targets().size(); ++target) {
    const auto& [entity, type] = scene.targets()[target];
    if (!has_barriers(type->type) || entity == area.absent || (ends_on_barrier && entity == candidate.entity)) continue;
    if (!passes_through(scene.bounds()[target], area.hit.fraction, line)) continue;
    const std::optional<MovingHull> hull = scene.hull_of(target);
    if (hull && touches_barrier(type->type, *hull, area.hit.fraction, line)) return true;
  }
  return false;
}

// All victims are chosen before the first is hit, so that a barricade shelters from the blast that breaks it.
void AreaStrike::strike(const Area& area, HitScene& scene, ImpactListener& listener) {
  list_parts_within(area, scene);
  victims_.clear();
  for (const Candidate& each : candidates_) {
    if (std::ranges::find(victims_, each.entity, &Candidate::entity) != victims_.end()) continue;
    if (!is_sheltered(each, area, scene)) victims_.push_back(each);
  }
  const bool is_swing = area.hit.strike == StrikeKind::swing;
  Hit hit = area.hit;
  for (const Candidate& victim : victims_) {
    if (is_swing && hit.order == context_.description.rounds[hit.kind].max_victims) return;
    hit.point = victim.point;
    hit.velocity_mps = Vec3f(normalised(victim.point - hit.from));
    scene.describe(victim.contact, hit.fraction, hit);
    if (!scene.allows(hit, victim.contact, area.approach)) continue;
    listener.hit(hit, victim.contact.part_index, scene.posed(victim.contact.target, hit.tick).state);
    ++hit.order;
  }
}

}  // namespace fairshot::detail
