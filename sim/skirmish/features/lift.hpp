// A platform that the server sends up and down a sloping track, at times that no client can foresee.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

struct Lift {
  Vec3d position;  ///< Of the middle of its deck.
  Vec3f velocity_mps;
  std::uint8_t track = 0;  ///< A place among the map's lifts.
  bool rising = false;
  float waited_s = 0, wait_s = 0;  ///< At this stop. Only the server knows them.
};

EntityType lift_type(const SkirmishRules& rules);
void step_lift(const SkirmishRules& rules, Step& step, const StepItem& item);
/// On the server. Sends the lift back once it has waited at a stop.
void dispatch_lift(const SkirmishRules& rules, World& world, const EntityView& entity);

/// Attaches a trooper whose feet have met a deck.
void board_lift(const TrooperStep& now);
/// Moves an attached trooper about the deck, and detaches it at the edge.
void ride_lift(const TrooperStep& now);

}  // namespace fairshot::sim
