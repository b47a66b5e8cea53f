// A survivor is infantry's soldier, with what it carries.
#pragma once

#include "infantry/soldier.hpp"
#include "royale/figures.hpp"

namespace fairshot::sim {

namespace royale_type {
inline constexpr TypeId survivor = 0, item = 1, zone = 2;
}  // namespace royale_type

/// `Effect::code`, after infantry's own.
namespace royale_effect {
inline constexpr std::uint16_t reached_down = 2;  ///< Its player predicts it.
inline constexpr std::uint16_t picked_up = 3;     ///< `other` is the item, and `value` is its `ItemKind`.
}  // namespace royale_effect

struct SurvivorInput : SoldierInput {
  std::uint8_t pick_up = 0;  ///< An action.
};

/// What it adds is for its owner alone.
struct Survivor : Soldier {
  std::int32_t magazines = 0;  ///< Besides the one in the weapon.
  std::int32_t armour_points = 0;
  /// What is left of a pick-up. The server decides who gets an item, and the hands are busy while its word is on the
  /// way, so no round is predicted from a weapon that has been swapped.
  float picking_up_s = 0;
};

Record survivor_input_record();
EntityType survivor_type(const SoldierFigures& figures, std::span<const InfantryWeapon> weapons, const RoyaleMap& map);

/// The hands' part of a step that has already moved the survivor on from `before`.
void use_hands(const StepItem& item, const Soldier& before, const SoldierFigures& soldier, const InfantryWeapon& weapon,
               const RoyaleFigures& figures, Step& step);

}  // namespace fairshot::sim
