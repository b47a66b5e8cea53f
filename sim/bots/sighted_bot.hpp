#pragma once

#include <algorithm>

#include "fairshot/playable.hpp"

namespace fairshot::sim {

/// All that a bot knows in one frame.
struct Sight {
  std::span<const Drawn> frame;
  const Drawn& self;
  double now_s = 0;
  float dt_s = 0;                  ///< Since the bot's last frame.
  bool was_hit = false;            ///< The server has just confirmed a hit on it.
  std::span<const HitEvent> hits;  ///< By it or on it, since the last frame.

  /// Null if it is not drawn.
  const Drawn* find(EntityId id) const {
    const auto found = std::find_if(frame.begin(), frame.end(), [&](const Drawn& drawn) { return drawn.id == id; });
    return found == frame.end() ? nullptr : &*found;
  }
  Vec3f offset_to(const Drawn& other) const { return Vec3f(other.pose.position - self.pose.position); }
};

/// A bot that drives one entity from what is drawn.
class SightedBot : public Bot {
 public:
  /// `input` holds the last frame's, with no actions.
  virtual void act(const Sight& sight, void* input) = 0;

  void play(const Client& client, double now_s, void* input) final;

 private:
  std::optional<double> last_frame_s_;
};

}  // namespace fairshot::sim
