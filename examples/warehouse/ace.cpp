// Runs flat out, changes its course every 0.3 to 1 s, ducks, and shoots at the nearest enemy that it can see.
#include "ace.hpp"

#include <algorithm>

#include "entities.hpp"

namespace warehouse {

using namespace fairshot;

namespace {

class Ace final : public Bot {
 public:
  Ace(const Game& game, double aim_error_rad, Random random)
      : game_(game), aim_error_rad_(aim_error_rad), random_(random) {}

  void play(const Client& client, double now_s, void* input) override {
    auto& controls = *static_cast<Controls*>(input);
    const auto self = std::ranges::find(client.frame(), client.id(), &Drawn::owner);
    if (self == client.frame().end()) return;
    const auto& robot = self->as<Robot>();
    const Drawn* target = nearest_enemy(client, *self);
    if (now_s >= next_jink_s_) {
      next_jink_s_ = now_s + random_.uniform(0.3, 1);
      jink(Vec3f((target != nullptr ? target->pose.position : Vec3d{}) - robot.position), controls);
    }
    controls.trigger = target != nullptr;
    if (target != nullptr) aim(robot, *target, controls);
  }

 private:
  static Vec3d chest_of(const Drawn& robot) {
    return robot.pose.position + Vec3d(up * (1.2F - 0.35F * robot.as<Robot>().crouch));
  }

  const Drawn* nearest_enemy(const Client& client, const Drawn& self) const {
    const auto& robot = self.as<Robot>();
    const Drawn* nearest = nullptr;
    double nearest_m = std::numeric_limits<double>::infinity();
    for (const Drawn& other : client.frame()) {
      if (other.type != robot_type || other.id == self.id || !other.as<Robot>().alive) continue;
      if (robot.team != 0 && robot.team == other.as<Robot>().team) continue;
      const double range_m = length(other.pose.position - robot.position);
      if (range_m >= nearest_m || game_.cast_world(muzzle(robot), chest_of(other)) < 1) continue;
      nearest = &other;
      nearest_m = range_m;
    }
    return nearest;
  }

  /// Mostly it doubles back across the line of fire. From afar it also closes in, and now and then it rams.
  void jink(Vec3f to_enemy, Controls& controls) {
    if (random_.chance(0.75)) side_ = -side_;
    const Vec3f ahead = normalised(to_enemy);
    const bool charges = length(to_enemy) > 12 || random_.chance(0.15);
    const auto closing = static_cast<float>(charges ? random_.uniform(1, 3) : random_.uniform(-1, 0.5));
    controls.wish = normalised(cross(up, ahead) * side_ + ahead * closing);
    controls.crouch = random_.chance(0.25);
  }

  /// Leads the target as it is drawn, with an unsteady hand.
  void aim(const Robot& robot, const Drawn& target, Controls& controls) {
    Vec3f line(chest_of(target) - muzzle(robot));
    line += target.as<Robot>().velocity_mps * (length(line) / bolt_mps);
    const auto shaken = [&](float angle_rad) {
      return static_cast<float>(angle_rad + random_.normal() * aim_error_rad_);
    };
    controls.yaw_rad = shaken(std::atan2(line.y, line.x));
    controls.pitch_rad = std::clamp(shaken(std::atan2(line.z, std::hypot(line.x, line.y))), -1.5F, 1.5F);
  }

  const Game& game_;
  double aim_error_rad_;
  Random random_;
  double next_jink_s_ = 0;
  float side_ = 1;
};

}  // namespace

std::unique_ptr<Bot> make_ace(const Game& game, Options& options, Random random) {
  return std::make_unique<Ace>(game, options.number("aim_error_mrad", 20, 0, 500) / 1000, random);
}

}  // namespace warehouse
