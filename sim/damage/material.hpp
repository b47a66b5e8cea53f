#pragma once

#include "data/catalogue.hpp"

namespace fairshot::sim {

struct Material {
  static constexpr std::string_view kind = "material";
  static Material read(const Table& table, const Catalogue& catalogue);

  /// The rolled armour that resists as much as this thickness.
  float as_rolled_mm(float thickness_mm) const { return thickness_mm * rolled_mm_per_40_mm / 40; }

  std::string name;
  float rolled_mm_per_40_mm = 0;
  float hardness = 0;                        ///< Rolled armour is 1. Nothing glances off 0.
  float spall_amount = 0, spall_spread = 0;  ///< They multiply a round's count of splinters, and its cone.
  float spall_from_mm = 0;                   ///< A thinner plate gives none.
};

}  // namespace fairshot::sim
