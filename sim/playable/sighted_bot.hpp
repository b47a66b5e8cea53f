#pragma once

#include "bots/human.hpp"
#include "bots/sight.hpp"
#include "fairshot/playable.hpp"

namespace fairshot::sim {

/// A driver that plays from a client's frames.
class SightedBot : public Bot, public Driver {
 public:
  void play(const Client& client, double now_s, void* input) final;

 private:
  std::optional<double> last_frame_s_;
  EntityId self_;
  std::size_t self_place_ = 0;  ///< In the last frame, which saves a search of a large one.
};

/// The bot options `reaction_ms` and `aim_error_mrad`.
Skill read_skill(Options& options, double usual_aim_error_mrad);

}  // namespace fairshot::sim
