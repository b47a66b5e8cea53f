#pragma once

#include "fairshot/client.hpp"

namespace fairshot::sim {

/// What `Infantry::apply_hit` returns, from least to most.
enum class Wound : std::uint8_t { none, body, head, fatal };

/// The sign at a player's crosshair that a round hit. It waits for the server's word, so it is never taken back.
class HitMarker {
 public:
  static constexpr double shown_s = 0.3;

  /// Call it each frame.
  void watch(std::span<const HitEvent> hits, EntityId own, double now_s) {
    if (now_s >= until_s_) shown_.reset();
    for (const HitEvent& hit : hits) {
      if (hit.verdict != Verdict::confirmed || hit.round.entity != own) continue;
      if (shown_ != Wound::fatal) shown_ = static_cast<Wound>(hit.outcome);
      until_s_ = now_s + shown_s;
    }
  }
  std::optional<Wound> shown() const { return shown_; }

 private:
  std::optional<Wound> shown_;
  double until_s_ = 0;
};

}  // namespace fairshot::sim
