// A grenade is a round that bounces, and bursts on a victim or when its fuse runs out.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

RoundKind grenade_kind(const SkirmishRules& rules);
void throw_grenade(const TrooperStep& now);
void fly_grenades(const SkirmishRules& rules, const Moment& moment, const RoundBatch& rounds);

}  // namespace fairshot::sim
