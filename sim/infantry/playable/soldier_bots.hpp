#pragma once

#include "infantry/playable/marksman.hpp"

namespace fairshot::sim {

/// Picks a target and shoots at it. How it moves is left open, and by itself it stands still.
class SoldierBot : public SightedBot {
 public:
  SoldierBot(const Infantry& game, const Skill& skill, Random random)
      : game_(game), marksman_(game, skill, Random({random.next()})), random_(random) {}

  void act(const Sight& sight, void* controls) final;
  EntityId target() const { return target_; }

 protected:
  virtual void move(const Sight& /*sight*/, const Drawn* /*target*/, SoldierInput& input) { input.sights = true; }

  const Infantry& game_;
  Marksman marksman_;
  Random random_;

 private:
  /// The nearest enemy, with a liking for those in view and for the one that it has.
  const Drawn* best_target(const Sight& sight) const;

  EntityId target_;
  std::size_t target_place_ = 0;
  JinkTimer look_round_;
};

enum class SoldierBotKind : std::uint8_t { ace, peeker, holder, recorded };
inline constexpr std::array<std::string_view, 4> soldier_bot_names = {"ace", "peeker", "holder", "recorded"};

/// Null for `recorded` if the options give it no motion.
std::unique_ptr<SoldierBot> make_soldier_bot(const Infantry& game, SoldierBotKind kind, Options& options,
                                             Random random);

}  // namespace fairshot::sim
