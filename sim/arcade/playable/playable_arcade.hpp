// What the harness needs in order to play `Arcade`.
#pragma once

#include "arcade/arcade.hpp"
#include "playable/playable_sim.hpp"

namespace fairshot::sim {

class PlayableArcade final : public PlayableSim<Arcade> {
 public:
  /// `name` is that of an "arcade" data file.
  PlayableArcade(const MatchSetup& setup, Options& world, std::string name);

  std::vector<std::string> vehicles() const override { return game().figures().models; }
  std::vector<std::string> bots() const override { return {"ace", "idle"}; }
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  double fair_distance_m() const override { return game().figures().radius_m; }
  std::uint8_t outcome(const Hit& /*hit*/, TypeId type, const void* state) const override {
    return game().outcome_for(type, state);
  }

  void describe_round(RoundKindId kind, RoundSheet& sheet) const override;
  void describe_scenery(Scenery& scenery) const override;

  void describe_controls(TypeId type, ControlScheme& scheme) const override;
  void describe_hud(const Client& client, const Drawn& self, HudReadout& hud) const override;
  void describe_entity(const EntityView& entity, EntityBadge& badge) const override;
  void describe_room_bots(RoomBotOptions& options) const override;
  std::optional<EntityId> winner(const World& world) const override;
};

}  // namespace fairshot::sim
