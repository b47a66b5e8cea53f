// What the scorer's flights report about a round.
#pragma once

#include <functional>

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

struct OpenRound;

/// Something that a round struck. It refers to a scene, so it lasts only for the call that passes it.
struct Impact {
  const Scene* scene = nullptr;
  const Mover* target = nullptr;
  Touch touch;
  double fraction = 0;  ///< Of the scene's step.
  Vec3d point;
  Vec3f velocity_mps;
  StrikeKind how = StrikeKind::direct;
  std::optional<Vec3d> from;  ///< As `Hit::from`. A plain round has none, and comes from its muzzle.
  float wall_m = 0;
  std::uint16_t order = 0;
  double margin_m = 0;  ///< How far within a blast or a swing the point lay.
};

/// A corner of a round's path, or the end of one of its steps.
struct Waypoint {
  double ticks = 0;
  Vec3d point;
  Vec3f velocity_mps;
};

struct FlightEvents {
  std::function<void(OpenRound&, const Impact&)> hit;
  std::function<void(OpenRound&, const Waypoint&)> passed;  ///< Only for rounds that are not plain.
  std::function<void(OpenRound&)> ended;                    ///< Once for each round, after its hits.
};

/// The step and the fraction of it at which a shot leaves. An instant round may reach back into the step before.
struct FiringTime {
  FiringTime(Tick key_tick, float shot_fraction)
      : tick(key_tick - (shot_fraction < 0 ? 1 : 0)),
        fraction(shot_fraction < 0 ? 1.0 + shot_fraction : shot_fraction) {}

  Tick tick;
  double fraction;
};

}  // namespace fairshot::harness
