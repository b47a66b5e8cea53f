// The skirmish game's data files: the figures of its features, and its maps.
#pragma once

#include "infantry/figures.hpp"

namespace fairshot::sim {

/// What grenades, missiles and rockets have in common.
struct ExplosiveFigures {
  float interval_s = 0, speed_mps = 0, blast_radius_m = 0, lifetime_s = 0;
  int damage = 0;  ///< At the centre. It falls evenly to nothing at the radius.
};

/// sim/data/skirmish/skirmish.toml explains each figure whose name does not.
struct SkirmishFigures {
  static constexpr std::string_view kind = "skirmish";
  static SkirmishFigures read(const Table& table, const Catalogue& catalogue);

  struct Body {
    float radius_m, air_acceleration_mps2, fastest_shove_mps, reach_m;
  };
  struct Jeep {
    Vec3f half_size_m, driver_seat_m, gunner_seat_m;
    float radius_m, climb_mps, top_mps, acceleration_mps2, grip_mps2, turning_radius_m, steer_s;
  };
  struct Lift {
    float half_width_m, speed_mps, least_wait_s, most_wait_s;
  };
  struct Ball {
    float radius_m, restitution, rolling_mps2, top_mps;
  };
  struct Grenade : ExplosiveFigures {
    float loft_rad, restitution;
  };
  struct Missile : ExplosiveFigures {
    float turn_radps, lock_range_m, lock_half_angle_rad;
  };
  struct Rocket : ExplosiveFigures {
    float jump_mps;
  };
  struct Melee {
    float interval_s, range_m, half_angle_rad;
    int damage, victims;
  };
  struct Blink {
    float interval_s, distance_m;
  };
  struct Shield {
    float ahead_m, half_width_m;
  };
  struct Door {
    Vec3f half_size_m;
    float slide_s;
  };
  struct Barricade {
    Vec3f half_size_m;
    int hit_points;
    float rebuild_s;
  };
  struct Wallbang {
    float penetration_m, damage_share;
    int victims;
  };

  std::string name;
  Body body{};
  Jeep jeep{};
  Lift lift{};
  Ball ball{};
  Grenade grenade{};
  Missile missile{};
  Rocket rocket{};
  Melee melee{};
  Blink blink{};
  Shield shield{};
  Door door{};
  Barricade barricade{};
  Wallbang wallbang{};
};

/// An infantry map, with the places at which things start.
struct SkirmishMap : InfantryMap {
  static constexpr std::string_view kind = "skirmish-map";
  static SkirmishMap read(const Table& table, const Catalogue& catalogue);

  struct LiftTrack {
    Vec3d bottom;
    Vec3f travel_m;
  };

  std::vector<Pose> jeeps, balls;
  std::vector<Pose> doors, barricades;  ///< Each lies along one of the world's axes.
  std::vector<LiftTrack> lifts;
};

}  // namespace fairshot::sim
