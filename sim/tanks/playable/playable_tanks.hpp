// What the harness needs in order to play `Tanks`.
#pragma once

#include "battle/playable/playable_battle.hpp"
#include "tanks/tanks.hpp"

namespace fairshot::sim {

class PlayableTanks final : public PlayableBattle<Tanks> {
 public:
  PlayableTanks(const MatchSetup& setup, Options& world);

  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void describe_scenery(Scenery& scenery) const override;

  void describe_controls(TypeId type, ControlScheme& scheme) const override;
  void describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const override;
};

}  // namespace fairshot::sim
