// What a round does, at a glance.
#pragma once

#include "weapons/round.hpp"

namespace fairshot::sim {

struct EffectIcon {
  std::string_view name;  ///< "kinetic", "ricochet", "spall", "fire", "blast" or "fragments".
  int grade = 1;          ///< How strong the effect is, from 1 to 3.
  std::string figures;    ///< What it is derived from, in words.
};

/// One for each effect that the round has.
std::vector<EffectIcon> effect_icons(const Round& round);

}  // namespace fairshot::sim
