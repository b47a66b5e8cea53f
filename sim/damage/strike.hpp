// What a round does to a vehicle. These functions are pure and allocate nothing but a trace: the same arguments give
// the same result, on a server, in a replay or for the scorer. docs/reference/damage.md has the rules.
#pragma once

#include "damage/condition.hpp"
#include "damage/trace.hpp"
#include "weapons/round.hpp"

namespace fairshot::sim {

/// Fits `Hit::outcome`.
enum class StrikeOutcome : std::uint8_t {
  none,  ///< It met nothing, or a burst did no harm.
  ricochet,
  stopped,
  external,    ///< It went through external parts only, or a burst outside did harm.
  penetrated,  ///< The round got inside.
  kill,        ///< The vehicle was not lost before, and is now.
};
inline constexpr std::array<std::string_view, 6> strike_outcome_names = {"none",     "ricochet",   "stopped",
                                                                         "external", "penetrated", "kill"};

struct Victim {
  const Layout& layout;
  std::span<const Part> parts;  ///< As judged: `layout.hull`, or what `Layout::pose_hull` made of it.
  const ModulePoints& health;
};

/// In the victim's frame.
struct Impact {
  Vec3f point;
  Vec3f velocity_mps;
};

/// For a victim that was moving at `velocity_mps`, in world axes.
Impact impact_of(const Hit& hit, Vec3f velocity_mps);

/// A round's own random stream.
std::uint64_t damage_key(const Key& round);

struct StrikeResult {
  StrikeOutcome outcome = StrikeOutcome::none;
  Harm harm;
};

/// The whole chain, from the first plate to the burst. It fills `trace` if given one.
StrikeResult strike(const Victim& victim, const Round& round, const Impact& impact, std::uint64_t key,
                    Trace* trace = nullptr);

/// As `Game::cast_world`: how much of a line is clear of terrain and walls.
using CastWorld = std::function<float(Vec3d from, Vec3d to)>;

/// A round bursts at `point` in the world, which must be clear of the surface that it struck, near a victim at `pose`.
StrikeResult burst_near(const Victim& victim, const Pose& pose, const Round& round, Vec3d point, std::uint64_t key,
                        const CastWorld& cast_world, Trace* trace = nullptr);

/// A burst harms nothing beyond this distance. 0 for a round with no charge.
float burst_reach_m(const Round& round);

}  // namespace fairshot::sim
