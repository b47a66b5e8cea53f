// What the harness needs in order to play `Infantry`: its options, its bots, and its exhibits.
#pragma once

#include "infantry/infantry.hpp"
#include "playable/playable_sim.hpp"

namespace fairshot::sim {

class PlayableInfantry final : public PlayableSim<Infantry> {
 public:
  PlayableInfantry(const MatchSetup& setup, Options& world);

  /// A "vehicle" is a weapon. The first, "mixed", hands them out in turn.
  std::vector<std::string> vehicles() const override;
  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override;

  void describe_round(RoundKindId kind, RoundSheet& sheet) const override;
  void describe_scenery(Scenery& scenery) const override;

 private:
  std::size_t loadout_of(const Player& player) const override;
};

}  // namespace fairshot::sim
