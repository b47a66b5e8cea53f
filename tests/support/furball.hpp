#pragma once

#include "dogfight/playable/playable_dogfight.hpp"
#include "support/sealed_match.hpp"

namespace fairshot::testing {

/// A dogfight at 200 ms in which every ace holds the trigger. Hits run the damage chain but harm nobody, so that all go
/// on firing.
inline SealedPlan furball(int players) {
  return {.make = [](const MatchSetup& setup,
                     Options& world) { return std::make_unique<sim::PlayableDogfight>(setup, world); },
          .players = players,
          .lethal = false,
          .hold = [](void* input) { static_cast<sim::PilotInput*>(input)->trigger = true; }};
}

}  // namespace fairshot::testing
