#pragma once

#include <algorithm>

#include "fairshot/client.hpp"

namespace fairshot::sim {

/// All that a bot knows in one frame.
struct Sight {
  std::span<const Drawn> frame;
  const Drawn& self;
  double now_s = 0;
  float dt_s = 0;                  ///< Since the bot's last frame.
  bool was_hit = false;            ///< The server has just confirmed a hit on it.
  std::span<const HitEvent> hits;  ///< By it or on it, since the last frame.
  Moment moment;                   ///< The newest tick that the frame shows.

  /// Null if it is not drawn.
  const Drawn* find(EntityId id) const {
    const auto found = std::find_if(frame.begin(), frame.end(), [&](const Drawn& drawn) { return drawn.id == id; });
    return found == frame.end() ? nullptr : &*found;
  }
  /// The same, for a bot that asks in every frame. `place` is where in the frame it last was.
  const Drawn* find(EntityId id, std::size_t& place) const {
    if (!id) return nullptr;
    const Drawn* found = place < frame.size() && frame[place].id == id ? &frame[place] : find(id);
    if (found != nullptr) place = found - frame.data();
    return found;
  }
  Vec3f offset_to(const Drawn& other) const { return Vec3f(other.pose.position - self.pose.position); }
};

/// Drives one entity from what is drawn, whether it runs on a client or on the server.
class Driver {
 public:
  virtual ~Driver() = default;
  /// `input` holds the last frame's, with no actions.
  virtual void act(const Sight& sight, void* input) = 0;
};

}  // namespace fairshot::sim
