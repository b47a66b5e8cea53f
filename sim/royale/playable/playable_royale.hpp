// What the harness needs in order to play `Royale`, beyond what it needs for infantry.
#pragma once

#include "infantry/playable/playable_infantry.hpp"
#include "royale/royale.hpp"

namespace fairshot::sim {

class PlayableRoyale final : public PlayableInfantry {
 public:
  PlayableRoyale(const MatchSetup& setup, Options& world);

  const Royale& royale() const { return static_cast<const Royale&>(game()); }

  std::vector<std::string> bots() const override { return {"ace", "holder"}; }
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void describe_scenery(Scenery& scenery) const override;

  void describe_controls(TypeId type, ControlScheme& scheme) const override;
  void describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const override;
  void describe_entity(const EntityView& entity, EntityBadge& badge) const override;
};

}  // namespace fairshot::sim
