// One hit, plate by plate, to be printed or drawn. Points are in the victim's frame, and names point into its layout.
#pragma once

#include "damage/condition.hpp"

namespace fairshot::sim {

struct TraceStep {
  enum class Event : std::uint8_t { overmatched, penetrated, ricocheted, stopped, spall, fuse_armed, burst };

  Event event{};
  Vec3f point;
  // The first four events are at a plate or module.
  std::string_view name, material;
  float thickness_mm = 0;
  float angle_rad = 0;       ///< From its normal.
  float resistance_mm = 0;   ///< Along the path, as rolled armour.
  float penetration_mm = 0;  ///< What the round had on reaching it.
  int splinters = 0;         ///< Of spall, or of a burst.
};

struct TraceLine {
  enum class Of : std::uint8_t { round, spall, fragment };

  Of of{};
  Vec3f from, to;
};

struct Trace {
  std::vector<TraceStep> steps;
  std::vector<TraceLine> lines;
};

std::string describe_step(const TraceStep& step);
/// A line for each module that was harmed, given its health before.
std::vector<std::string> describe_harm(const Layout& layout, const ModulePoints& health, const Harm& harm);
/// A line for each step, then one for each module that was harmed, given its health before.
std::string describe(const Trace& trace, const Layout& layout, const ModulePoints& health, const Harm& harm);

}  // namespace fairshot::sim
