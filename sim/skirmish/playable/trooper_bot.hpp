#pragma once

#include "infantry/playable/soldier_bots.hpp"
#include "skirmish/playable/correspondent.hpp"
#include "skirmish/playable/habit.hpp"

namespace fairshot::sim {

/// One of infantry's bots, which fights as it always does. With habits, it also uses every feature in play.
class TrooperBot final : public SightedBot {
 public:
  struct Style {
    bool has_habits = false, lines_up = false;
  };

  TrooperBot(const Skirmish& game, std::unique_ptr<SoldierBot> soldier, Style style, Random random);

  void act(const Sight& sight, void* controls) override;
  void exchange_messages(Client& client, double now_s) override {
    correspondent_.exchange_messages(client, now_s, soldier_->target());
  }

 private:
  void fight(const Sight& sight, TrooperInput& input);
  void move_mouse(const Trooper& self, TrooperInput& input);

  const SkirmishRules& rules_;
  std::unique_ptr<SoldierBot> soldier_;
  std::vector<std::unique_ptr<Habit>> errands_, reflexes_;
  Random random_;
  Correspondent correspondent_;
  /// The look that its screen last showed, and the one that it expects once its turns since then have taken effect.
  std::array<float, 2> shown_look_rad_{}, expected_look_rad_{};
  std::size_t errand_ = 0;
  Whim change_errand_{8, 14};
  SoldierInput dash_;          ///< The soldier's own choice of run and stance, which a habit may have overridden.
  std::vector<Drawn> others_;  ///< What the soldier is shown.
};

}  // namespace fairshot::sim
