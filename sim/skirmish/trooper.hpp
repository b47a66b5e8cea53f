// A trooper is infantry's soldier, with what it needs to ride, jostle, jump and use its abilities.
#pragma once

#include "skirmish/rules.hpp"

namespace fairshot::sim {

enum class Ability : std::uint8_t { grenade, missile, rocket, swing, blink };
inline constexpr std::size_t ability_count = 5;

struct TrooperInput : SoldierInput {
  bool shield = false;              ///< Held.
  std::array<float, 2> turn_rad{};  ///< With `Extra::mouse`, this sum is sent in place of the pitch and the yaw.
  // The rest are actions.
  std::uint8_t use = 0;  ///< Gets into or out of a jeep, or opens or shuts a door.
  std::uint8_t grenade = 0, missile = 0, rocket = 0, swing = 0, blink = 0;
};

enum class Seat : std::uint8_t { none, driver, gunner };

struct Trooper : Soldier {
  EntityId parent;  ///< The jeep or lift that carries it.
  Vec3d local_position;
  Vec3f local_velocity_mps;  ///< On a lift's deck.
  Seat seat = Seat::none;
  bool shielding = false;
  /// The level direction in which the last step pushed it out of something, or zero. Extrapolation reads no neighbours,
  /// so this is what stops others from drawing it running on.
  Vec3f contact_normal;

  // The rest is for its owner alone.
  EntityId touching;
  std::array<float, ability_count> ready_in_s{};
  std::array<float, 2> look_rad{};  ///< With `Extra::mouse`: the pitch and yaw that its turns add up to.

  bool is_ready(Ability ability) const { return ready_in_s[static_cast<std::size_t>(ability)] == 0; }
};

/// One step of one trooper, as each feature is given it.
struct TrooperStep {
  /// Starts the ability's interval and returns true, if it was pressed and is ready.
  bool uses(Ability ability, std::uint8_t presses, float interval_s) const;
  const TrooperInput& input() const { return *item.input_as<TrooperInput>(); }
  Vec3d eye() const { return eye_of(before, rules.soldier); }
  Vec3f aim() const { return direction_of({self.pitch_rad, self.yaw_rad}); }
  bool is_extrapolated() const { return step.reason == Reason::extrapolate; }

  const SkirmishRules& rules;
  Step& step;
  const StepItem& item;
  Trooper& self;
  Soldier before;  ///< At the start of the step, with its velocity over the ground.
};

Record trooper_input_record(const SkirmishRules& rules);
EntityType trooper_type(const SkirmishRules& rules);
void step_trooper(const SkirmishRules& rules, Step& step, const StepItem& given);

}  // namespace fairshot::sim
