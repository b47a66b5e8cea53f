// A type of tank, as its data file gives it. See docs/reference/data-files.md.
#pragma once

#include "damage/layout.hpp"
#include "weapons/gun.hpp"

namespace fairshot::sim {

inline constexpr std::size_t max_loads = 4;

struct DriveFigures {
  float power_w_per_kg = 0;
  float top_speed_mps = 0, reverse_speed_mps = 0;
  float traction_mps2 = 0, braking_mps2 = 0, rolling_mps2 = 0;
  float turn_radps = 0, turn_radps2 = 0;
  float half_length_m = 0, half_width_m = 0;
};

struct TurretFigures {
  float traverse_radps = 0, elevation_radps = 0;
  float lowest_rad = 0, highest_rad = 0;
};

struct MountedGun {
  const Gun* gun = nullptr;
  Vec3f muzzle_m;  ///< At rest. It moves with the layout's `gun` mount.
};

struct TankType {
  static constexpr std::string_view kind = "tank";
  static TankType read(const Table& table, const Catalogue& catalogue);

  std::string name;
  const Layout* layout = nullptr;
  DriveFigures drive;
  TurretFigures turret;
  MountedGun main, coaxial;
  std::vector<const Round*> loads;  ///< Of the main gun.
};

}  // namespace fairshot::sim
