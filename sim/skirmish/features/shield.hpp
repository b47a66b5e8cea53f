// A shield that a trooper holds up in place of its weapon. Once it is truly up, it beats any shooter's view.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

/// `Part::id`, and its place in the hull.
inline constexpr std::uint16_t trooper_shield = soldier_legs + 1;

/// Adds the shield to the trooper's hull.
void add_shield(const SkirmishRules& rules, EntityType& type);
Part shield_part(const SkirmishRules& rules, const Trooper& trooper);
void hold_shield(const TrooperStep& now);

}  // namespace fairshot::sim
