// A soldier: what the two sides exchange about it, and how it moves and fires.
#pragma once

#include "infantry/figures.hpp"

namespace fairshot::sim {

struct SoldierInput {
  /// Where to run, in the world's axes, as shares of full speed. For keys, turn them by the view first: others then
  /// need not know how the view will turn to carry the soldier on.
  float run_x = 0, run_y = 0;
  float pitch_rad = 0, yaw_rad = 0;  ///< Where the player holds the view, before any kick.
  bool crouch = false;
  bool sights = false;
  bool trigger = false;     ///< Held: it keeps an automatic weapon firing.
  std::uint8_t fire = 0;    ///< An action: the trigger went down.
  std::uint8_t reload = 0;  ///< An action. An empty magazine is changed without it.
};

struct Soldier {
  static constexpr float long_ago_s = 60;

  Vec3d position;  ///< Of the feet.
  Vec3f velocity_mps;
  float crouch = 0;  ///< From 0, standing, to 1.
  float pitch_rad = 0, yaw_rad = 0;
  float run_x = 0, run_y = 0;  ///< As last held.
  bool crouching = false, sights = false;
  bool alive = true;
  std::uint8_t weapon = 0;  ///< A place among the game's weapons, and so a kind of round.
  std::uint16_t team = 0;

  // The rest is for its owner alone.
  std::int32_t hit_points = 0;
  std::uint8_t rounds_spent = 0;  ///< Of the magazine.
  float reloading_s = 0;          ///< What is left of it.
  float since_shot_s = long_ago_s;
  float eye_rise_m = 0;                                     ///< In the last step.
  std::array<float, 2> gun_rad{}, gun_radps{}, view_rad{};  ///< These four are a `Recoil`.
  std::uint8_t burst_shots = 0;

  Recoil recoil() const { return {gun_rad, gun_radps, view_rad, burst_shots}; }
};

Record soldier_input_record();
EntityType soldier_type(const SoldierFigures& figures, const InfantryMap& map);

Vec3d eye_of(const Soldier& soldier, const SoldierFigures& figures);
/// How far the eye moved in the step that led to this state.
Vec3d last_eye_move(const Soldier& soldier, float dt_s);

void hold_controls(Soldier& soldier, const SoldierInput& input);
/// The crouch's part of `move_soldier`.
void move_crouch(Soldier& soldier, const SoldierFigures& figures, float dt_s);
/// One step with the controls held in the state. The velocity that it leaves is the one that it truly moved at.
void move_soldier(Soldier& soldier, const SoldierFigures& figures, const InfantryMap& map, float dt_s);
/// The weapon's part of a step that has already moved the soldier on from `before`. Returns true if it began
/// to change the magazine.
bool work_weapon(const StepItem& item, const Soldier& before, const SoldierFigures& figures,
                 const InfantryWeapon& weapon, Step& step, bool may_reload = true);

/// What a first-person view shows of its own soldier's recoil.
struct ShownRecoil {
  Turn view, gun;  ///< The camera from where the player holds it, and the weapon from the camera.
  float weapon_back_m = 0;
};
/// For a frame that lies `before_tick_s` before the soldier's tick.
ShownRecoil shown_recoil(const Soldier& soldier, const InfantryWeapon& weapon, float before_tick_s);

}  // namespace fairshot::sim
