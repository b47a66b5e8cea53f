#include "skirmish/features/shield.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {

void add_shield(const SkirmishRules& rules, EntityType& type) {
  const Part& shield = type.hull.emplace_back(shield_part(rules, {}));
  type.shield_layers = shield.layers;
  type.articulated_radius_m = std::max(type.articulated_radius_m, length(shield.centre) + shield.radius_m());
}

Part shield_part(const SkirmishRules& rules, const Trooper& trooper) {
  constexpr float half_thickness_m = 0.03F;
  const SkirmishFigures::Shield& figures = rules.figures.shield;
  const float half_height_m = rules.soldier.standing_m / 2;
  const Quat turn = Quat::about(up_axis, trooper.yaw_rad);
  Part part = Part::box(trooper_shield, rotate(turn, Vec3f{figures.ahead_m, 0, half_height_m}),
                        {half_thickness_m, figures.half_width_m, half_height_m}, turn);
  part.layers = skirmish_layer::shield;
  part.enabled = trooper.shielding;
  return part;
}

void hold_shield(const TrooperStep& now) {
  now.self.shielding = now.input().shield && now.self.seat == Seat::none && now.rules.has(Feature::doors);
}

}  // namespace fairshot::sim
