#pragma once

#include "damage/interior.hpp"
#include "damage/strike.hpp"

namespace fairshot::sim {

/// Gathers the harm of one hit: the round's own, and that of the spall, fragments and blast that it sets off.
class Wreckage {
 public:
  /// `cast_world` works in the victim's frame, and may be empty.
  Wreckage(const Victim& victim, std::uint64_t key, Trace* trace, CastWorld cast_world = {});

  Interior& interior() { return interior_; }
  void note(const TraceStep& step) const;
  void note(TraceLine::Of of, Vec3d from, Vec3d to) const;

  void harm(std::uint8_t module, float points, float fire_chance = 0);
  /// `ordinal` counts the obstacles that the round has met, and keys the cone.
  void spall(const Round& round, const Obstacle& plate, Vec3d from, Vec3d direction, std::uint64_t ordinal);
  void burst(const Charge& charge, Vec3d at);

  /// With `outcome`, unless the harm makes it a kill.
  StrikeResult result(StrikeOutcome outcome) const;

 private:
  void fly_splinter(const Splinters& splinters, Line line, TraceLine::Of of);
  void blast_module(const Blast& blast, Vec3d at, std::uint8_t module);

  const Victim& victim_;
  std::uint64_t key_;
  Trace* trace_;
  CastWorld cast_world_;
  Interior interior_;
  std::array<float, max_modules> points_{}, fire_chance_{};
};

}  // namespace fairshot::sim
