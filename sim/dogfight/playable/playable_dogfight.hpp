// What the harness needs in order to play `Dogfight`.
#pragma once

#include "battle/playable/playable_battle.hpp"
#include "dogfight/dogfight.hpp"

namespace fairshot::sim {

class PlayableDogfight final : public PlayableBattle<Dogfight> {
 public:
  PlayableDogfight(const MatchSetup& setup, Options& world);

  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
};

}  // namespace fairshot::sim
