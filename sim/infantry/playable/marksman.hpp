#pragma once

#include "bots/human.hpp"
#include "infantry/infantry.hpp"
#include "playable/sighted_bot.hpp"

namespace fairshot::sim {

/// A bot's eyes and hands. It keeps its aim near a target that is out of sight, as a player who hears footsteps does,
/// but fires only a reaction time after it comes into view, and stops a reaction time after it has gone.
class Marksman {
 public:
  static constexpr float fastest_turn_radps = radians(540);

  Marksman(const Infantry& game, const Skill& skill, Random random);

  /// Sets the aim, the trigger and the reload. `target` may be null.
  void act(const Sight& sight, const Drawn* target, SoldierInput& input);

  /// The height of the best part of `other` that shows to an eye at `eye`, if any does.
  std::optional<float> exposed_height_m(Vec3d eye, const Soldier& other) const;
  Vec3d eye_of(const Soldier& soldier) const;

 private:
  Turn kick_of(const Soldier& self, const InfantryWeapon& weapon);
  void work_trigger(const Sight& sight, bool on_target, SoldierInput& input);

  const Infantry& game_;
  double reaction_s_;
  Tracker tracker_;
  AimError aim_error_;
  Random random_;
  EntityId target_;
  bool in_view_ = false, noticed_ = false;
  double view_changed_s_ = 0;
  float aim_height_m_ = 1;
  Turn pull_;                        ///< Against the kick.
  float steady_from_s_ = HUGE_VALF;  ///< From this long after the last shot, the kick is known to be over.
  double burst_ends_s_ = 0, next_burst_s_ = 0;
};

}  // namespace fairshot::sim
