// What the harness needs in order to play `Dogfight`.
#pragma once

#include "battle/playable/playable_battle.hpp"
#include "dogfight/dogfight.hpp"

namespace fairshot::sim {

/// For any game whose input starts with a `PilotInput`. The aircraft flies toward where its player looks.
void describe_pilot_controls(const Sky& sky, ControlScheme& scheme);
void describe_pilot_hud(const Sky& sky, const Drawn& self, HudReadout& hud);

class PlayableDogfight final : public PlayableBattle<Dogfight> {
 public:
  PlayableDogfight(const MatchSetup& setup, Options& world);

  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;

  void describe_controls(TypeId type, ControlScheme& scheme) const override;
  void describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const override;
};

}  // namespace fairshot::sim
