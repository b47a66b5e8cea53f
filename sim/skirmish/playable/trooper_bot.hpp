#pragma once

#include "infantry/playable/soldier_bots.hpp"
#include "skirmish/playable/habit.hpp"

namespace fairshot::sim {

/// One of infantry's bots, which fights as it always does. With habits, it also uses every feature in play.
class TrooperBot final : public SightedBot {
 public:
  struct Style {
    bool has_habits = false, lines_up = false;
  };

  TrooperBot(const SkirmishRules& rules, std::unique_ptr<SoldierBot> soldier, Style style, Random random);

  void act(const Sight& sight, void* controls) override;

 private:
  void fight(const Sight& sight, TrooperInput& input);

  const SkirmishRules& rules_;
  std::unique_ptr<SoldierBot> soldier_;
  std::vector<std::unique_ptr<Habit>> errands_, reflexes_;
  Random random_;
  std::size_t errand_ = 0;
  Whim change_errand_{8, 14};
  SoldierInput dash_;          ///< The soldier's own choice of run and stance, which a habit may have overridden.
  std::vector<Drawn> others_;  ///< What the soldier is shown.
};

}  // namespace fairshot::sim
