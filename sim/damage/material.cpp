#include "damage/material.hpp"

namespace fairshot::sim {

Material Material::read(const Table& table, const Catalogue& /*catalogue*/) {
  return {.rolled_mm_per_40_mm = table.number("rolled_mm_per_40_mm", 0.01, 200),
          .hardness = table.number("hardness", 0, 10),
          .spall_amount = table.number("spall_amount", 0, 4, 0),
          .spall_spread = table.number("spall_spread", 0.1, 1.4, 1),
          .spall_from_mm = table.number("spall_from_mm", 3, 1000, 4)};
}

}  // namespace fairshot::sim
