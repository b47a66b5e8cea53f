#include "skirmish/playable/trooper_bot.hpp"

namespace fairshot::sim {

TrooperBot::TrooperBot(const Skirmish& game, std::unique_ptr<SoldierBot> soldier, Style style, Random random)
    : rules_(game.rules()),
      soldier_(std::move(soldier)),
      random_(random),
      correspondent_(game, Random({random.next()})) {
  if (!style.has_habits) return;
  errands_ = make_errands(rules_, style.lines_up);
  reflexes_ = make_reflexes(rules_);
}

void TrooperBot::act(const Sight& sight, void* controls) {
  if (sight.self.type != skirmish_type::trooper) return;
  auto& input = *static_cast<TrooperInput*>(controls);
  const auto& self = sight.self.as<Trooper>();
  const Situation now{rules_, sight, self, sight.find(soldier_->target()), input, input, random_};
  fight(sight, input);
  if (!self.alive) return;
  if (!errands_.empty()) {
    if (!self.parent && change_errand_.strikes(now)) errand_ = random_.below(errands_.size());
    errands_[errand_]->act(now);
  }
  for (const std::unique_ptr<Habit>& reflex : reflexes_) reflex->act(now);
  if (rules_.has(Extra::mouse)) move_mouse(self, input);
}

void TrooperBot::move_mouse(const Trooper& self, TrooperInput& input) {
  if (std::exchange(shown_look_rad_, self.look_rad) != self.look_rad) expected_look_rad_ = self.look_rad;
  input.turn_rad = {input.pitch_rad - expected_look_rad_[0],
                    std::remainder(input.yaw_rad - expected_look_rad_[1], 2 * pi)};
  expected_look_rad_ = {input.pitch_rad, input.yaw_rad};
}

/// The soldier knows only of soldiers, and is not shown those who share its jeep or lift.
void TrooperBot::fight(const Sight& sight, TrooperInput& input) {
  const auto& self = sight.self.as<Trooper>();
  others_.clear();
  for (const Drawn& other : sight.frame) {
    if (other.type != skirmish_type::trooper) continue;
    if (!self.parent || other.as<Trooper>().parent != self.parent) others_.push_back(other);
  }
  std::tie(input.run_x, input.run_y, input.crouch, input.sights) =
      std::tie(dash_.run_x, dash_.run_y, dash_.crouch, dash_.sights);
  Sight shown = sight;
  shown.frame = others_;
  soldier_->act(shown, static_cast<SoldierInput*>(&input));
  dash_ = input;
}

}  // namespace fairshot::sim
