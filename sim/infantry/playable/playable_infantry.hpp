// What the harness needs in order to play `Infantry`: its options, its bots, and its exhibits.
#pragma once

#include "infantry/infantry.hpp"
#include "playable/playable_sim.hpp"

namespace fairshot::sim {

/// The world options that every game of soldiers has. The map is left to the caller.
InfantryConfig read_soldiers_config(const MatchSetup& setup, Options& world);

class PlayableInfantry : public PlayableSim<Infantry> {
 public:
  PlayableInfantry(const MatchSetup& setup, Options& world);

  /// A "vehicle" is a weapon. The first, "mixed", hands them out in turn.
  std::vector<std::string> vehicles() const override;
  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override;

  void describe_round(RoundKindId kind, RoundSheet& sheet) const override;
  void describe_scenery(Scenery& scenery) const override;

  void describe_controls(TypeId type, ControlScheme& scheme) const override;
  void describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const override;
  void describe_entity(const EntityView& entity, EntityBadge& badge) const override;

 protected:
  explicit PlayableInfantry(std::unique_ptr<Infantry> game) : PlayableSim(std::move(game)) {}

 private:
  std::size_t loadout_of(const Player& player) const override;
};

}  // namespace fairshot::sim
