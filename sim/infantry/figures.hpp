// The infantry game's data files: the soldier, its weapons and the maps.
#pragma once

#include "ballistics/drag.hpp"
#include "data/catalogue.hpp"
#include "infantry/recoil.hpp"
#include "world/walls.hpp"

namespace fairshot::sim {

/// `Part::id`, and the order of the hull.
enum SoldierPart : std::uint16_t { soldier_head, soldier_torso, soldier_legs };

struct SoldierFigures {
  static constexpr std::string_view kind = "soldier";
  static SoldierFigures read(const Table& table, const Catalogue& catalogue);

  /// `crouch` runs from 0, standing, to 1. The eye is in the middle of the head.
  float eye_height_m(float crouch) const { return std::lerp(standing_m, crouched_m, crouch) - head_radius_m; }
  std::array<Part, 3> hull(float crouch) const;

  std::string name;
  int hit_points = 0;
  float standing_m = 0, crouched_m = 0, crouch_s = 0;
  float head_radius_m = 0, torso_radius_m = 0, legs_radius_m = 0;
  float run_mps = 0, acceleration_mps2 = 0;
  float crouched_speed_share = 0, sights_speed_share = 0;
};

struct InfantryWeapon {
  static constexpr std::string_view kind = "infantry-weapon";
  static InfantryWeapon read(const Table& table, const Catalogue& catalogue);

  bool hitscan() const { return round.instant_range_m > 0; }
  /// No round of it goes further.
  float reach_m() const { return hitscan() ? round.instant_range_m : muzzle_speed_mps * round.lifetime_s; }

  std::string name;
  RoundKind round;  ///< Without its name.
  float muzzle_speed_mps = 0;
  Drag drag;
  bool automatic = false;
  float interval_s = 0, reload_s = 0;
  int magazine = 0;
  std::array<int, 3> damage{};  ///< By `SoldierPart`.
  RecoilFigures recoil;
};

/// Level ground at z = 0 with walls on it, and an edge that nobody can cross.
struct InfantryMap {
  static constexpr std::string_view kind = "infantry-map";
  static InfantryMap read(const Table& table, const Catalogue& catalogue);

  /// The share of the line that is free of walls and ground.
  float cast(Vec3d from, Vec3d to) const;
  /// The nearest place on the ground where a soldier fits.
  Vec3d standing_room(Vec3d position, double radius_m) const;

  std::string name;
  double half_x_m = 0, half_y_m = 0;
  double start_radius_m = 0;
  Walls walls;
};

}  // namespace fairshot::sim
