#pragma once

#include "play/match/forwarding_game.hpp"
#include "score/scoring/interest.hpp"

namespace fairshot::harness {

/// Tells the scorer what the server's game hides. Asking the game a second time could change its answers.
class HidingGame final : public ForwardingGame {
 public:
  using ForwardingGame::ForwardingGame;

  void report_to(Interest& interest) { interest_ = &interest; }

  void select_visible(const World& world, ClientId viewer, std::span<const EntityView> entities,
                      std::span<bool> shown) override {
    game().select_visible(world, viewer, entities, shown);
    for (std::size_t i = 0; i < entities.size(); ++i) {
      if (!shown[i]) interest_->hide(viewer, entities[i].id, world.moment().tick);
    }
  }

 private:
  Interest* interest_ = nullptr;
};

}  // namespace fairshot::harness
