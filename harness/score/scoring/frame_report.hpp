#pragma once

#include "fairshot/client.hpp"

namespace fairshot::harness {

/// What a client shows after an update.
struct FrameReport {
  ClientId client = no_client;
  double now_s = 0;
  float fraction = 0;
  std::span<const Drawn> frame;
  std::span<const FiredRound> fired;
  std::span<const HitEvent> hits;
  double match_s = 0;  ///< `now_s` on the clock that the whole match shares.
  std::span<const EffectEvent> effects;
  std::optional<std::uint64_t> corrections;  ///< `ClientStatistics::corrections`.
  bool pressed = false;                      ///< The update's input held an action.
  std::span<const Correction> corrected;
};

}  // namespace fairshot::harness
