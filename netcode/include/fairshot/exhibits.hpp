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

/// What a replay draws besides entities.
struct Scenery {};

/// The way that one hit takes inside its target.
struct HitPath {};

}  // namespace fairshot
