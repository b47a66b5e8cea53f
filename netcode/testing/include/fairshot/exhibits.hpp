// What a `Playable` game can tell reports and replays about itself. None of it changes play or a score.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot {

/// One kind of round, as the report lists it.
struct RoundSheet {
  struct Fact {
    std::string label, text;  ///< As "calibre" and "122 mm".
  };
  struct Icon {
    /// "kinetic", "ricochet", "spall", "fire", "blast" and "fragments" have a picture. Any other gets a plain one.
    std::string name;
    int grade = 1;        ///< How strong the effect is, from 1 to 3.
    std::string figures;  ///< What the grade is derived from, in words.
  };
  /// For level fire.
  struct AtRange {
    double range_m = 0, speed_mps = 0, time_s = 0, drop_m = 0;
    double penetration_mm = 0;  ///< 0 throughout for a round that meets no armour.
  };

  std::string name;  ///< Comes filled in.
  std::vector<Fact> facts;
  std::vector<Icon> icons;
  std::vector<AtRange> ranges;  ///< Nearest first.
};

// The replay

/// Heights on a square grid from the origin, row by row along +y, which repeats without end. None is level at z = 0.
struct SceneryGround {
  double cell_m = 1;
  std::uint32_t columns = 0;
  std::vector<float> heights_m;
};

/// What a replay draws besides entities.
struct Scenery {
  /// A solid box: a wall, a crate, a house.
  struct Block {
    Pose pose;
    Vec3f half_size_m;
  };
  /// Something inside a hull that a hit can harm or be stopped by. It shows while a hit's path does.
  struct Innard {
    std::string name;
    Part shape;                 ///< In the frame of its carrier.
    std::uint16_t carrier = 0;  ///< A place in the hull.
  };
  /// What a replay knows of a type besides its hull. All of it is optional.
  struct Look {
    std::vector<std::string> part_names;  ///< In the order of the hull.
    std::vector<Innard> innards;
    float marker_radius_m = 0;  ///< Draws a type that has no hull, as a ball.
    Vec3f eye_m;                ///< Where its player looks from, along +x.
    /// In place of `eye_m`, for an eye that moves or turns. In the entity's frame.
    std::function<Pose(const void* state)> eye;
    std::optional<std::uint16_t> canopy;  ///< The place in the hull of a part that the player looks out through.
  };

  std::optional<SceneryGround> ground;
  std::vector<Block> blocks;
  /// Half the size of the field, about the origin, if it has an edge. With z = 0, it is flat.
  std::optional<Vec3d> field_half_size_m;
  std::vector<Look> looks;                 ///< Comes with one for each type.
  std::vector<std::string> outcome_names;  ///< By `Hit::outcome`.
};

struct HitBurst {
  Vec3f point;
  float radius_m = 0;
};

/// The way that one hit takes inside its target. Points are in the target's frame.
struct HitPath {
  struct Line {
    enum class Of : std::uint8_t { round, spall, fragment };

    Of of = Of::round;
    Vec3f from, to;
  };

  std::vector<Line> lines;
  std::vector<Vec3f> plates;  ///< Where the round met armour.
  std::optional<HitBurst> burst;
  std::vector<std::uint16_t> harmed;        ///< Places in `Scenery::Look::innards`.
  std::vector<std::string> notes;           ///< What happened, in order, a line each.
  std::vector<std::uint16_t> harmed_parts;  ///< Places in the hull, as of a track or a wing.
};

}  // namespace fairshot
