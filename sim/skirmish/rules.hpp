// What every part of skirmish agrees on: its features, the numbers of its types, rounds and effects, and its figures.
#pragma once

#include "infantry/infantry.hpp"
#include "skirmish/figures.hpp"

namespace fairshot::sim {

enum class Feature : std::uint8_t { all, jeep, lift, ball, brawl, grenade, missile, melee, blink, doors, wallbang };
inline constexpr std::array<std::string_view, 11> feature_names = {
    "all", "jeep", "lift", "ball", "brawl", "grenade", "missile", "melee", "blink", "doors", "wallbang"};

/// What surrounds the fight. Each can be added to any feature.
enum class Extra : std::uint8_t { none, mouse, radio, kill_cam, timeouts, all };
inline constexpr std::array<std::string_view, 6> extra_names = {"none",     "mouse",    "radio",
                                                                "kill-cam", "timeouts", "all"};

/// Places in `Description::channels`.
namespace skirmish_channel {
enum : ChannelId { requests, chat, markers, briefings, kill_cam };
}

/// Places in `Description::types`.
namespace skirmish_type {
enum : TypeId { trooper = Infantry::soldier_type_id, jeep, lift, ball, rocket, door, barricade, standings };
}

/// The kinds of round that follow infantry's weapons in `Description::rounds`.
enum class Ordnance : std::uint8_t { grenade, missile, rocket_blast, swing };

/// `Effect::code`. A trooper emits each, and `Effect::other` is what it touched or used.
namespace skirmish_effect {
enum : std::uint16_t { bumped = Infantry::soldier_killed + 1, got_in, got_out, used_door, launched, blinked };
}

/// `Part::layers`. No round hits the ball: each client predicts its own, so no two screens agree on what it hides.
namespace skirmish_layer {
enum : std::uint32_t { body = 1, shield = 2, ball = 4 };
}

struct SkirmishRules {
  bool has(Feature wanted) const { return feature == Feature::all || feature == wanted; }
  bool has(Extra wanted) const { return extra == Extra::all || extra == wanted; }
  RoundKindId kind_of(Ordnance ordnance) const { return weapons.size() + static_cast<std::size_t>(ordnance); }

  /// A position field that covers the map and the air above it.
  template <typename State>
  Field position_field(Vec3d State::*member) const {
    constexpr double ceiling_m = 60;
    const double limit_m = std::max({map.half_x_m, map.half_y_m, ceiling_m});
    return field("position", member).as(Role::position).range(-limit_m, limit_m).precision(1.0 / 512);
  }
  template <typename State>
  static Field velocity_field(Vec3f State::*member) {
    return field("velocity", member).as(Role::velocity).range(-100, 100).precision(1.0 / 32);
  }

  Feature feature;
  Extra extra;
  const SkirmishFigures& figures;
  const SkirmishMap& map;
  const SoldierFigures& soldier;
  std::span<const InfantryWeapon> weapons;
  SoldierFigures airborne;  ///< The soldier, with the little control that it has in the air.
};

template <typename T>
constexpr Vec3<T> level(Vec3<T> vector) {
  return {vector.x, vector.y, 0};
}

}  // namespace fairshot::sim
