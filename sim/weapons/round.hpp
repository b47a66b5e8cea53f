#pragma once

#include "ballistics/drag.hpp"
#include "data/catalogue.hpp"
#include "weapons/warhead.hpp"

namespace fairshot::sim {

inline constexpr double min_muzzle_speed_mps = 10, max_muzzle_speed_mps = 2000;

struct Round {
  static constexpr std::string_view kind = "round";
  static Round read(const Table& table, const Catalogue& catalogue);

  /// Rolled armour that it defeats head-on, by de Marre's law.
  float penetration_mm(float speed_mps) const;

  std::string name;
  float mass_kg = 0;
  float calibre_m = 0;
  float muzzle_speed_mps = 0;
  Drag drag;
  float lifetime_s = 0;
  float muzzle_penetration_mm = 0;
  float kinetic_damage = 0;  ///< Hit points, at the muzzle speed.
  Warhead warhead;
};

}  // namespace fairshot::sim
