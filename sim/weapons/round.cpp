#include "weapons/round.hpp"

namespace fairshot::sim {

Round Round::read(const Table& table, const Catalogue& /*catalogue*/) {
  Round round;
  round.mass_kg = table.number("mass_kg", 0.0001, 2000);
  round.calibre_m = table.number("calibre_m", 0.001, 1);
  round.muzzle_speed_mps = table.number("muzzle_speed_mps", min_muzzle_speed_mps, max_muzzle_speed_mps);
  round.drag.model = static_cast<DragModel>(table.choice("drag", drag_model_names));
  round.drag.bc_lb_per_in2 = table.number("bc_lb_per_in2", Drag::min_bc, Drag::max_bc);
  round.lifetime_s = table.number("lifetime_s", 0.1, 30);
  round.muzzle_penetration_mm = table.number("muzzle_penetration_mm", 0, 2000);
  round.kinetic_damage = table.number("kinetic_damage", 0, 100000);
  round.warhead = read_warhead(table);
  return round;
}

float Round::penetration_mm(float speed_mps) const {
  constexpr float de_marre_exponent = 1.43F;
  return muzzle_penetration_mm * std::pow(speed_mps / muzzle_speed_mps, de_marre_exponent);
}

}  // namespace fairshot::sim
