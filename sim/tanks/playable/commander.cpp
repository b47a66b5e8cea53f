#include "tanks/playable/commander.hpp"

#include "bots/lead.hpp"

namespace fairshot::sim {
namespace {

/// From -1 to 1: how hard to steer for a level direction.
float steer_for(const Drawn& self, Vec3f direction) {
  const Vec3f local = rotate(inverse(self.pose.orientation), direction);
  return std::clamp(2 * std::atan2(local.y, local.x), -1.0F, 1.0F);
}

/// Takes new levers every 0.3 to 1.5 s: any rate of turn, and full ahead, the brakes or full reverse.
class TankDriver {
 public:
  TankDriver(const Tanks& game, Random random) : game_(game), random_(random) {}

  /// It tends towards `goal`. With `steady`, it turns little enough for the turret to keep up.
  void drive(const Sight& sight, Vec3d goal, bool steady, TankInput& input) {
    if (timer_.due(sight.now_s, random_)) {
      const double draw = random_.uniform();
      drive_ = draw < 0.7 ? 1.0F : draw < 0.8 ? 0.0F : -1.0F;
      steer_ = static_cast<float>(random_.uniform(-1, 1));
      const Vec3f way(goal - sight.self.pose.position);
      if (random_.chance(length(way) / (2 * game_.radius_m())))
        steer_ = std::copysign(steer_, steer_for(sight.self, way));
    }
    if (sight.now_s >= next_look_s_) look_ahead(sight);
    input.drive = backing_off_ ? -1 : drive_;
    input.steer = swerve_ != 0 ? swerve_ : steady ? 0.3F * steer_ : steer_;
  }

 private:
  /// Swerves from a wall or a tank ahead, and backs off from one that is very near. It does not look behind.
  void look_ahead(const Sight& sight) {
    constexpr float look_m = 20, too_near_m = 6, eye_height_m = 1.5F, lane_m = 2;
    next_look_s_ = sight.now_s + 0.2;
    const Pose& pose = sight.self.pose;
    const auto free_m = [&](float side_m) {
      float nearest_m = look_m * game_.terrain().cast(pose.to_world({0, side_m, eye_height_m}),
                                                      pose.to_world({look_m, side_m, eye_height_m}));
      for (const Drawn& other : sight.frame) {
        const Vec3f at = pose.to_local(other.pose.position);
        if (other.id != sight.self.id && game_.is_tank(other.type) && at.x > 0 &&
            std::abs(at.y - side_m) < 2 * lane_m) {
          nearest_m = std::min(nearest_m, at.x);
        }
      }
      return nearest_m;
    };
    const float left_m = free_m(lane_m), right_m = free_m(-lane_m), nearest_m = std::min(left_m, right_m);
    backing_off_ = nearest_m < too_near_m;
    if (nearest_m >= look_m) {
      swerve_ = 0;
    } else if (swerve_ == 0) {
      swerve_ = left_m > right_m ? 1 : -1;
    }
  }

  const Tanks& game_;
  Random random_;
  JinkTimer timer_;
  float drive_ = 0, steer_ = 0, swerve_ = 0;
  bool backing_off_ = false;
  double next_look_s_ = std::numeric_limits<double>::lowest();
};

class IdleCommander final : public SightedBot {
 public:
  void act(const Sight& /*sight*/, void* input) override { *static_cast<TankInput*>(input) = {}; }
};

/// The ace, or with no gun to use, the evader.
class TankCommander final : public SightedBot {
 public:
  struct Uses {
    bool main_gun = false, coaxial = false;
  };

  TankCommander(const Tanks& game, Uses uses, const Skill& skill, Random random)
      : game_(game),
        uses_(uses),
        reaction_s_(skill.reaction_s),
        tracker_(skill.reaction_s, Tracker::Path::straight),
        aim_error_(skill.aim_error_rad, Random({random.next()})),
        driver_(game, Random({random.next()})),
        random_(random) {}

  void act(const Sight& sight, void* controls) override {
    auto& input = *static_cast<TankInput*>(controls);
    input = {.aim = input.aim, .load = input.load};
    const auto& tank = sight.self.as<Tank>();
    look_after(tank, sight.now_s, input);
    if (!tank.alive) return;
    if ((uses_.main_gun || uses_.coaxial) && sight.now_s >= next_look_s_) look_around(sight);
    const Drawn* target = sight.find(target_);
    const bool shell_due = target != nullptr && uses_.main_gun && game_.is_tank(target->type) && tank.reload_s < 2;
    if (target != nullptr) attack(sight, *target, shell_due, input);
    const bool hunting = target != nullptr && !in_sight_ && game_.is_tank(target->type);
    driver_.drive(sight, hunting ? target->pose.position : Vec3d{}, shell_due && in_sight_, input);
  }

 private:
  static constexpr float eye_height_m = 2, coaxial_range_m = 600;

  /// Puts out a fire, and asks for a new tank when this one is dead or can no longer fight.
  void look_after(const Tank& tank, double now_s, TankInput& input) {
    const bool finished = !tank.alive || tank.damage.fitness(Tank::main_gun) == 0;
    if (!finished && !(tank.damage.on_fire() && tank.extinguishers > 0)) {
      next_press_s_ = now_s + reaction_s_;
    } else if (now_s >= next_press_s_) {
      (finished ? input.respawn : input.extinguish) = 1;
      next_press_s_ = now_s + 1;
    }
  }

  /// The middle of what a vehicle shows.
  Vec3d aim_offset(const Drawn& target) const { return {0, 0, game_.is_tank(target.type) ? 1.4 : 0}; }

  /// Picks the enemy that is nearest, in sight, and least far round from the gun.
  void look_around(const Sight& sight) {
    constexpr float hidden_cost_m = 1000, quarter_turn_cost_m = 150;
    next_look_s_ = sight.now_s + 0.25;
    const auto& tank = sight.self.as<Tank>();
    const Vec3d eye = sight.self.pose.to_world({0, 0, eye_height_m});
    const Vec3f barrel = rotate(tank.orientation * Quat::about(up_axis, tank.turret_rad), forward_axis);
    float least_cost = std::numeric_limits<float>::max();
    EntityId best;
    for (const Drawn& other : sight.frame) {
      const auto& enemy = other.as<Vehicle>();
      if (other.id == sight.self.id || !enemy.alive || !are_enemies(tank.team, enemy.team)) continue;
      const Vec3f offset = sight.offset_to(other);
      const float keen = other.id == target_ ? 0.6F : 1;
      const float cost = keen * (length(offset) + quarter_turn_cost_m * (1 - dot(barrel, normalised(offset))));
      if (cost >= least_cost) continue;
      const bool seen = game_.terrain().cast(eye, other.pose.position + aim_offset(other)) >= 1;
      const float full_cost = cost + (seen ? 0 : hidden_cost_m);
      if (full_cost < least_cost) least_cost = full_cost, best = other.id, in_sight_ = seen;
    }
    target_ = best;
  }

  void attack(const Sight& sight, const Drawn& target, bool with_shell, TankInput& input) {
    std::optional<Motion> motion = tracker_.watch(target, target.as<Vehicle>().velocity_mps, sight.now_s);
    if (!motion) return;
    motion->position += aim_offset(target);
    const auto& tank = sight.self.as<Tank>();
    const TankType& type = game_.tank_types()[sight.self.type];
    const Round& round = with_shell ? *type.loads[tank.loaded % type.loads.size()] : *type.coaxial.gun->round;
    const Pose muzzle = barrel_pose(tank, *type.layout, (with_shell ? type.main : type.coaxial).muzzle_m);
    const Lead lead = ballistic_lead({muzzle.position, tank.velocity_mps}, round.muzzle_speed_mps, round.drag,
                                     game_.surroundings(), *motion);
    input.aim = aim_error_.applied_to(lead.direction, sight.now_s);
    if (!in_sight_) return;

    const auto range_m = static_cast<float>(length(motion->position - muzzle.position));
    const float miss_m = length(input.aim - rotate(muzzle.orientation, forward_axis)) * range_m;
    if (with_shell && tank.reload_s == 0 && miss_m < 0.5F + range_m / 2000) {
      input.fire = 1;
      input.load = static_cast<std::uint8_t>(random_.below(static_cast<std::uint32_t>(type.loads.size())));
    }
    constexpr double burst_s = 1, pause_s = 1.5;
    const float near_enough_m = game_.is_tank(target.type) ? 2 : 20;
    if (uses_.coaxial && !with_shell && range_m < coaxial_range_m && miss_m < near_enough_m &&
        sight.now_s >= burst_until_s_ + pause_s) {
      burst_until_s_ = sight.now_s + burst_s;
    }
    input.coaxial = sight.now_s < burst_until_s_;
  }

  const Tanks& game_;
  Uses uses_;
  double reaction_s_;
  Tracker tracker_;
  AimError aim_error_;
  TankDriver driver_;
  Random random_;
  EntityId target_;
  bool in_sight_ = false;
  double next_look_s_ = std::numeric_limits<double>::lowest();
  double next_press_s_ = std::numeric_limits<double>::lowest();
  double burst_until_s_ = std::numeric_limits<double>::lowest();
};

}  // namespace

std::unique_ptr<SightedBot> make_commander(const Tanks& game, CommanderKind kind, Options& options, Random random) {
  if (kind == CommanderKind::idle) return std::make_unique<IdleCommander>();
  if (kind == CommanderKind::evader)
    return std::make_unique<TankCommander>(game, TankCommander::Uses{}, Skill{}, random);
  const TankCommander::Uses uses{options.flag("main_gun", true), options.flag("coaxial", true)};
  return std::make_unique<TankCommander>(game, uses, read_skill(options, 2), random);
}

}  // namespace fairshot::sim
