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
  /// Ballistics at one range, for a level shot.
  struct AtRange {
    double range_m = 0, speed_mps = 0, time_s = 0, drop_m = 0;
    double penetration_mm = 0;  ///< 0 throughout for a round that meets no armour.
  };

  std::string name;  ///< The caller fills this in.
  std::vector<Fact> facts;
  std::vector<Icon> icons;
  std::vector<AtRange> ranges;  ///< Nearest first.
};

// The replay

/// Heights on a square grid from the origin, row by row along +y, which repeats without end. With no heights, the
/// ground is level at z = 0.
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
  /// An internal component that a hit can damage or be stopped by. It is drawn while a hit's path is shown.
  struct Innard {
    std::string name;
    Part shape;                 ///< In the frame of its carrier.
    std::uint16_t carrier = 0;  ///< The index of the hull part that carries it.
  };
  /// What a replay knows of a type besides its hull. All of it is optional.
  struct Look {
    std::vector<std::string> part_names;  ///< In the order of the hull.
    std::vector<Innard> innards;
    float marker_radius_m = 0;  ///< Draws a type that has no hull, as a ball.
    Vec3f eye_m;                ///< Where its player looks from, along +x.
    /// Overrides `eye_m` for a camera that moves or turns. The pose is in the entity's frame.
    std::function<Pose(const void* state)> eye;
    std::optional<std::uint16_t> canopy;  ///< The index of a hull part that the player looks out through.
  };

  std::optional<SceneryGround> ground;
  std::vector<Block> blocks;
  /// Half the size of the field, about the origin, if it has an edge. With z = 0, it is flat.
  std::optional<Vec3d> field_half_size_m;
  std::vector<Look> looks;                 ///< The caller provides one entry for each type.
  std::vector<std::string> outcome_names;  ///< Indexed by `Hit::outcome`.
};

struct HitBurst {
  Vec3f point;
  float radius_m = 0;
};

/// The path of one hit inside its target. Points are in the target's frame.
struct HitPath {
  struct Line {
    enum class Of : std::uint8_t { round, spall, fragment };

    Of of = Of::round;
    Vec3f from, to;
  };

  std::vector<Line> lines;
  std::vector<Vec3f> plates;  ///< Where the round met armour.
  std::optional<HitBurst> burst;
  std::vector<std::uint16_t> harmed;        ///< Indices into `Scenery::Look::innards`.
  std::vector<std::string> notes;           ///< What happened, in order, a line each.
  std::vector<std::uint16_t> harmed_parts;  ///< Indices of damaged hull parts, such as a track or a wing.
};

}  // namespace fairshot
