// Finds what is wrong with how a game describes its rounds, its cover and its shields.
#pragma once

#include <algorithm>
#include <numbers>

#include "fairshot/description.hpp"
#include "support/errors.hpp"

namespace fairshot::detail {

inline std::optional<Error> check_round_ranges(const RoundKind& kind) {
  for (const auto& [name, value] :
       {std::pair{"instant_range_m", kind.instant_range_m}, std::pair{"blast_radius_m", kind.blast_radius_m},
        std::pair{"penetration_m", kind.penetration_m}, std::pair{"homing_radps", kind.homing_radps}}) {
    if (!(value >= 0 && std::isfinite(value))) return Error{std::string(name) + " must be finite and not negative"};
  }
  const bool is_blast = kind.lifetime_s == 0 && kind.blast_radius_m > 0 && kind.instant_range_m == 0;
  if (!is_blast && !(kind.lifetime_s > 0 && kind.lifetime_s <= 600))
    return Error{"lifetime_s must be above 0 and at most 600, or 0 for a blast with no instant_range_m"};
  if (!(kind.swing_half_angle_rad >= 0 && kind.swing_half_angle_rad <= std::numbers::pi_v<float>))
    return Error{"swing_half_angle_rad must be from 0 to pi"};
  if (kind.max_victims == 0 || kind.max_victims > max_round_victims)
    return Error{"max_victims must be from 1 to " + std::to_string(max_round_victims)};
  return error_unless(kind.restitution >= 0 && kind.restitution <= 1, "restitution must be from 0 to 1");
}

inline std::optional<Error> check_round(const RoundKind& kind) {
  if (auto error = check_round_ranges(kind)) return error;
  const bool is_swing = kind.swing_half_angle_rad > 0, is_blast = kind.lifetime_s == 0;
  if (is_swing && kind.instant_range_m == 0) return Error{"a swing needs an instant_range_m, which is its reach"};
  if (is_swing && kind.blast_radius_m > 0) return Error{"a swing cannot have a blast_radius_m"};
  if ((is_swing || is_blast) && (kind.bounces > 0 || kind.penetration_m > 0))
    return Error{"a swing or a blast has no path, so it cannot have bounces or penetration_m"};
  if (is_blast && kind.max_victims > 1) return Error{"a blast hits all within its radius, so it takes no max_victims"};
  return error_unless(kind.homing_radps == 0 || !kind.is_instant(), "only a round that flies can have homing_radps");
}

inline std::optional<Error> check_barriers(const EntityType& type) {
  if (type.is_cover && type.hull.empty()) return Error{"cover needs a hull"};
  if (type.shield_layers == 0) return std::nullopt;
  if (type.is_cover) return Error{"all of cover stops rounds, so it takes no shield_layers"};
  const auto is_shield = [&](const Part& part) { return (part.layers & type.shield_layers) != 0; };
  if (std::ranges::none_of(type.hull, is_shield)) return Error{"no part has one of its shield_layers"};
  return error_unless(!std::ranges::all_of(type.hull, is_shield),
                      "every part has one of its shield_layers: give the shield a layer of its own");
}

}  // namespace fairshot::detail
