// What the harness needs in order to play `Skirmish`, beyond what it needs for infantry.
#pragma once

#include "infantry/playable/playable_infantry.hpp"
#include "skirmish/skirmish.hpp"

namespace fairshot::sim {

class PlayableSkirmish final : public PlayableInfantry {
 public:
  PlayableSkirmish(const MatchSetup& setup, Options& world);

  const Skirmish& skirmish() const { return static_cast<const Skirmish&>(game()); }

  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void unseat(World& world, ClientId client) override;
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override;

  void describe_round(RoundKindId kind, RoundSheet& sheet) const override;
  void describe_scenery(Scenery& scenery) const override;

  void describe_controls(TypeId type, ControlScheme& scheme) const override;
  void describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const override;
};

}  // namespace fairshot::sim
