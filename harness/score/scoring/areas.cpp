#include "score/scoring/areas.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

/// How far the point can move and stay within the area. It is negative outside.
double margin_in(const Area& area, Vec3d point) {
  const Vec3d way = point - area.centre;
  const double distance_m = length(way), margin_m = area.radius_m - distance_m;
  if (area.half_angle_rad <= 0 || distance_m == 0) return margin_m;
  return std::min(margin_m, (area.half_angle_rad - angle_between_rad(way, area.axis)) * distance_m);
}

bool is_sheltered(const ScoringRules& rules, const Scene& scene, const Area& area, Vec3d point, EntityId left_out) {
  if (point == area.centre) return false;
  if (rules.game.cast_world(area.centre, point) < 1) return true;
  const Chord line{area.centre, point, area.fraction, area.fraction};
  bool is_blocked = false;
  scene.for_each_target_near(Box::around(line.from, line.to), [&](const Mover& other) {
    is_blocked = is_blocked || (other.id != area.absent && other.id != left_out &&
                                scene.blocks(other, line, area.layers, rules.types[other.type].barrier_layers));
  });
  return is_blocked;
}

std::optional<Impact> nearest_exposed(const ScoringRules& rules, const Scene& scene, const Area& area,
                                      const Mover& target) {
  std::optional<Impact> nearest;
  for (std::size_t index = 0; index < rules.description.types[target.type].hull.size(); ++index) {
    // Posing a barrier ends the life of this hull's spans, so each part asks again.
    const HullMotion hull = scene.hull(target);
    const Part part = hull.parts_to[index];
    if (!part.enabled || (part.layers & area.layers) == 0) continue;
    const auto [point, point_in_part] = nearest_on_part(hull, index, area.centre, area.fraction);
    const double margin_m = margin_in(area, point);
    if (!(margin_m >= 0) || (nearest && length(nearest->point - area.centre) <= length(point - area.centre))) continue;
    const bool is_barrier = (part.layers & rules.types[target.type].barrier_layers) != 0;
    if (is_sheltered(rules, scene, area, point, is_barrier ? target.id : EntityId{})) continue;
    nearest = {.scene = &scene,
               .target = &target,
               .touch = {.part_index = index, .point_in_part = point_in_part},
               .fraction = area.fraction,
               .point = point,
               .velocity_mps = point == area.centre ? Vec3f{} : Vec3f(normalised(point - area.centre)),
               .how = area.half_angle_rad > 0 ? StrikeKind::swing : StrikeKind::blast,
               .from = area.centre,
               .margin_m = margin_m};
  }
  return nearest;
}

}  // namespace

void find_in_area(const ScoringRules& rules, const Scene& scene, const Area& area, std::vector<Impact>& impacts) {
  impacts.clear();
  scene.for_each_target_near(Box::around(area.centre, area.centre, area.radius_m), [&](const Mover& target) {
    if (target.id == area.absent || std::ranges::count(area.spared, target.id) != 0) return;
    const Vec3d position = lerp(target.from.position, target.to.position, area.fraction);
    if (length(position - area.centre) > area.radius_m + rules.types[target.type].radius_m) return;
    if (const auto impact = nearest_exposed(rules, scene, area, target)) impacts.push_back(*impact);
  });
  std::ranges::sort(impacts, {}, [&](const Impact& each) {
    return std::pair(length(each.point - area.centre), each.target->id.slot);
  });
}

}  // namespace fairshot::harness
