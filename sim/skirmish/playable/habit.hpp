// A habit is how an ace uses one feature. It changes the input that infantry's ace has already chosen for the fight.
#pragma once

#include "bots/human.hpp"
#include "bots/sight.hpp"
#include "skirmish/trooper.hpp"

namespace fairshot::sim {

/// One frame of a living trooper's bot.
struct Situation {
  /// Null if there is none that `suits`.
  const Drawn* nearest(TypeId type, const auto& suits) const {
    const Drawn* best = nullptr;
    for (const Drawn& other : sight.frame) {
      if (other.type != type || other.id == sight.self.id || !suits(other)) continue;
      if (best == nullptr || distance_m(other) < distance_m(*best)) best = &other;
    }
    return best;
  }
  const Drawn* nearest(TypeId type) const {
    return nearest(type, [](const Drawn&) { return true; });
  }
  float distance_m(const Drawn& other) const { return length(sight.offset_to(other)); }

  /// At full speed, or at `share` of it.
  void run_along(Vec3d direction, float share = 1) const {
    const Vec3f run = normalised(level(Vec3f(direction))) * share;
    input.run_x = run.x;
    input.run_y = run.y;
    input.crouch = input.sights = false;
  }
  /// Sidesteps a wall that is in the way.
  void run_to(Vec3d place) const {
    const Vec3d knee = self.position + Vec3d{0, 0, 0.5}, ahead = normalised(level(place - self.position));
    const bool is_blocked = rules.map.cast(knee, knee + ahead) < 1;
    run_along(is_blocked ? cross(ahead, Vec3d{0, 0, 1}) + ahead * 0.2 : ahead);
  }

  const SkirmishRules& rules;
  const Sight& sight;
  const Trooper& self;
  const Drawn* target;  ///< May be null.
  SoldierInput last;    ///< The input of the frame before.
  TrooperInput& input;
  Random& random;
};

class Habit {
 public:
  virtual ~Habit() = default;
  virtual void act(const Situation& now) = 0;
};

/// Comes due at random intervals.
class Whim {
 public:
  Whim(double least_s, double most_s) : least_s_(least_s), most_s_(most_s) {}

  void put_off(const Situation& now) { due_s_ = now.sight.now_s + now.random.uniform(least_s_, most_s_); }
  /// Once it has returned true, it is put off again.
  bool strikes(const Situation& now) {
    if (now.sight.now_s < due_s_) return false;
    put_off(now);
    return true;
  }

 private:
  double least_s_, most_s_, due_s_ = 0;
};

/// Habits that decide where the ace goes. It follows one at a time.
std::vector<std::unique_ptr<Habit>> make_errands(const SkirmishRules& rules, bool lines_up);
std::unique_ptr<Habit> make_jeep_errand();
/// Habits that use an ability whenever there is a chance.
std::vector<std::unique_ptr<Habit>> make_reflexes(const SkirmishRules& rules);

}  // namespace fairshot::sim
