// What a round does once it strikes. docs/reference/damage.md explains the figures.
#pragma once

#include <array>

#include "data/table.hpp"

namespace fairshot::sim {

enum class RoundType : std::uint8_t { ball, ap, aphe, he };
inline constexpr std::array<std::string_view, 4> round_type_names = {"ball", "AP", "APHE", "HE"};

/// Pieces that fly straight: a plate's spall, or a shell's fragments.
struct Splinters {
  int count = 0;
  float radius_m = 0;        ///< How far they fly.
  float penetration_mm = 0;  ///< Of rolled armour, each.
  float damage = 0;          ///< Hit points, each.
};

/// It weakens evenly with distance, to nothing at its radius.
struct Blast {
  float armour_mm = 0;  ///< Rolled armour that it defeats close up.
  float radius_m = 0;
  float damage = 0;
  float fire_chance = 0;
};

struct Charge {
  float arming_mm = 0;  ///< Rolled armour along the path, in one plate, that arms the fuse.
  float delay_m = 0;    ///< From there to the burst.
  Blast blast;
  Splinters fragments;
};

struct Warhead {
  RoundType type = RoundType::ap;
  float hardness = 1;  ///< Rolled armour is 1. A round glances less often off what is softer than itself.
  /// The chance of a ricochet rises evenly between these two angles from the plate's normal, to `ricochet_chance`.
  float ricochet_from_rad = 0, ricochet_full_rad = 0;
  float ricochet_chance = 0;
  float fire_chance = 0;     ///< By its tracer or sparks.
  Splinters spall;           ///< From rolled armour half a calibre thick, or more.
  float spall_cone_rad = 0;  ///< From the round's path to the cone's edge.
  std::optional<Charge> charge;
};

/// From the top level of a round's file.
Warhead read_warhead(const Table& table);

}  // namespace fairshot::sim
