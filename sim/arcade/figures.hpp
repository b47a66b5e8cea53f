// An arcade game, as its data file gives it. The file counts in sixtieths of a second, and this in seconds.
#pragma once

#include "data/catalogue.hpp"

namespace fairshot::sim {

struct AsteroidFigures {
  struct Size {
    float radius_m = 0;
    int hits = 0;
  };

  int count = 0;
  float field_radius_m = 0;
  int pieces = 0;
  float return_s = 0;
  std::vector<Size> sizes;  ///< Each breaks into the next. Empty in a game without asteroids.
};

struct ArcadeFigures {
  static constexpr std::string_view kind = "arcade";
  static ArcadeFigures read(const Table& table, const Catalogue& catalogue);

  bool flat() const { return half_size_m.z == 0; }
  /// The nearest place where a craft is clear of the walls.
  Vec3d inside(Vec3d position) const;
  /// Evenly spread over the ball, or on a flat field the disc, about the origin.
  Vec3d random_place(Random& random, double within_m) const;

  std::string name;
  Vec3d half_size_m;
  float radius_m = 0;
  float top_speed_mps = 0;
  /// Speed closes on `thrust * full_thrust_mps`, and this is the rate. At 0, it gets there at once.
  float settling_per_s = 0;
  float full_thrust_mps = 0;
  float turn_radps = 0;
  float shot_speed_mps = 0, reload_s = 0, shot_life_s = 0;
  float start_radius_m = 0;
  std::vector<std::string> models;
  AsteroidFigures asteroids;
};

}  // namespace fairshot::sim
