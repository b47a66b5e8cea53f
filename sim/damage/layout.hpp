// What a vehicle is made of: the hull that rounds are judged against, its armour, and what is inside.
#pragma once

#include <array>

#include "damage/material.hpp"

namespace fairshot::sim {

inline constexpr std::size_t max_hull_parts = 32, max_solids = 32, max_modules = 32;
inline constexpr std::uint8_t no_module = 0xff;

/// What a module is for. A game asks how well each role is served; see `efficiency`.
enum class ModuleRole : std::uint8_t {
  structure,
  engine,
  transmission,
  radiator,
  fuel,
  ammunition,
  gun,
  turret_drive,
  left_track,
  right_track,
  left_wing,
  right_wing,
  tail,
  controls,
  pilot,
  driver,
  gunner,
  loader,
  commander,
};
inline constexpr std::array<std::string_view, 19> role_names = {
    "structure",    "engine",     "transmission", "radiator",  "fuel",       "ammunition", "gun",
    "turret_drive", "left_track", "right_track",  "left_wing", "right_wing", "tail",       "controls",
    "pilot",        "driver",     "gunner",       "loader",    "commander"};

constexpr bool is_crew(ModuleRole role) { return role >= ModuleRole::pilot; }

/// Something that can be damaged.
struct Module {
  std::string name;
  ModuleRole role = ModuleRole::structure;
  std::uint16_t health = 0;
  bool vital = false;      ///< The vehicle is lost with it.
  float flammability = 0;  ///< Multiplies a round's chance to start a fire.
  Vec3f centre;            ///< At rest.
};

enum class Mount : std::uint8_t { body, turret, gun };

/// The plates of one hull part, which is hollow. Parts that touch or overlap make one room, plated only on the outside.
struct Skin {
  std::string name;
  const Material* material = nullptr;
  /// Of the faces that look along the part's own +x, -x, +y, -y, +z and -z.
  std::array<float, 6> thickness_mm{};
  bool external = false;  ///< It joins no room, like a track or a barrel.
  Mount mount = Mount::body;
  std::uint8_t module = no_module;  ///< Damaged by each hole.
};

/// An inner plate or module, of one material throughout.
struct Solid {
  std::string name;
  const Material* material = nullptr;
  Part shape;               ///< In the frame of its carrier.
  std::size_t carrier = 0;  ///< The hull part that it moves with.
  std::uint8_t module = no_module;
};

struct Layout {
  static constexpr std::string_view kind = "layout";
  static Layout read(const Table& table, const Catalogue& catalogue);

  /// Writes `hull` with the turret turned to the left and the gun raised. `parts` is at least as long.
  void pose_hull(float turret_rad, float gun_rad, std::span<Part> parts) const;
  /// Carries a point on a mount from where it is at rest to where `pose_hull` puts it.
  Pose mount_pose(Mount mount, float turret_rad, float gun_rad) const;

  std::string name;
  std::vector<Part> hull;  ///< At rest. A part's id is its place here, and in `skins`.
  std::vector<Skin> skins;
  std::vector<Solid> solids;
  std::vector<Module> modules;
  Vec3f turret_pivot_m, gun_pivot_m;
  int least_crew = 0;  ///< With fewer alive, the vehicle is lost.
  int extinguishers = 0;
  float fire_damage_per_s = 0;
};

}  // namespace fairshot::sim
