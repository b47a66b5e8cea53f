#include "infantry/playable/marksman.hpp"
#include "skirmish/playable/habit.hpp"

namespace fairshot::sim {
namespace {

bool has_free_hands(const Situation& now) {
  return now.self.seat != Seat::driver && !now.input.shield && !now.self.shielding;
}

/// Presses an ability's button a moment after it is ready and the target is within a band of distances.
class AbilityReflex final : public Habit {
 public:
  AbilityReflex(Ability ability, std::uint8_t TrooperInput::*button, float least_m, float most_m, Whim hesitation)
      : ability_(ability), button_(button), least_m_(least_m), most_m_(most_m), hesitation_(hesitation) {}

  void act(const Situation& now) override {
    const bool has_chance = now.target != nullptr && now.self.is_ready(ability_) && has_free_hands(now) &&
                            now.distance_m(*now.target) >= least_m_ && now.distance_m(*now.target) <= most_m_;
    if (!has_chance) return hesitation_.put_off(now);
    if (hesitation_.strikes(now)) now.input.*button_ = 1;
  }

 private:
  Ability ability_;
  std::uint8_t TrooperInput::*button_;
  float least_m_, most_m_;
  Whim hesitation_;
};

/// Fires each rocket at its target, or looks down as fast as a hand can and jumps with it.
class RocketReflex final : public Habit {
 public:
  void act(const Situation& now) override {
    constexpr float down_rad = -1.4F;
    if (!now.self.is_ready(Ability::rocket) || !has_free_hands(now)) {
      jumps_ = false;
      return hesitation_.put_off(now);
    }
    if (!jumps_ && hesitation_.strikes(now)) {
      jumps_ = !now.self.parent && now.random.chance(0.5);
      now.input.rocket = jumps_ ? 0 : 1;
    }
    if (!jumps_) return;
    now.input.pitch_rad = std::max(now.last.pitch_rad - Marksman::fastest_turn_radps * now.sight.dt_s, down_rad);
    now.input.fire = 0;
    now.input.trigger = false;
    jumps_ = now.input.pitch_rad > down_rad;
    now.input.rocket = jumps_ ? 0 : 1;
  }

 private:
  Whim hesitation_{0.3, 1.5};
  bool jumps_ = false;
};

/// Raises the shield for a moment while it reloads, and often when it has been hit.
class ShieldReflex final : public Habit {
 public:
  void act(const Situation& now) override {
    was_hit_ |= now.sight.was_hit;
    if (change_mind_.strikes(now)) {
      const bool is_startled = std::exchange(was_hit_, false) && now.random.chance(0.5);
      now.input.shield = !now.input.shield && (now.self.reloading_s > 0 || is_startled);
    }
    if (now.input.shield) now.input.fire = 0;
  }

 private:
  Whim change_mind_{0.3, 0.9};
  bool was_hit_ = false;
};

}  // namespace

std::vector<std::unique_ptr<Habit>> make_reflexes(const SkirmishRules& rules) {
  constexpr float any_range_m = 1e6F;
  const SkirmishFigures& figures = rules.figures;
  const Whim at_leisure{0.2, 1}, at_once{0.1, 0.25};
  std::vector<std::unique_ptr<Habit>> reflexes;
  const auto add = [&](Feature feature, auto habit) {
    if (rules.has(feature)) reflexes.push_back(std::make_unique<decltype(habit)>(std::move(habit)));
  };
  add(Feature::doors, ShieldReflex());
  add(Feature::grenade,
      AbilityReflex(Ability::grenade, &TrooperInput::grenade, figures.grenade.blast_radius_m, 18, at_leisure));
  add(Feature::missile, AbilityReflex(Ability::missile, &TrooperInput::missile, figures.missile.blast_radius_m,
                                      figures.missile.lock_range_m, at_leisure));
  add(Feature::missile, RocketReflex());
  add(Feature::melee, AbilityReflex(Ability::swing, &TrooperInput::swing, 0, 1.2F * figures.melee.range_m, at_once));
  add(Feature::blink, AbilityReflex(Ability::blink, &TrooperInput::blink, 0, any_range_m, at_leisure));
  return reflexes;
}

}  // namespace fairshot::sim
