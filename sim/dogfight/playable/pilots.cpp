#include "dogfight/playable/pilots.hpp"

#include "ballistics/atmosphere.hpp"
#include "bots/lead.hpp"

namespace fairshot::sim {
namespace {

constexpr float gun_range_m = 550;
constexpr float open_fire_miss_m = 15, cease_fire_miss_m = 22;  // How far the sights are from the lead point.
constexpr float closest_chase_m = 80;
constexpr float attack_fire_s = 8;  // After so much fire at one enemy, an ace looks for another.
constexpr float threat_range_m = 350;
constexpr double fright_s = 1.2;  // Evasion outlasts the threat by this.
constexpr float leash_m = 700;
// A pass at a target on the ground starts this far out, and opens fire early because it must pull up early.
constexpr float run_in_m = 1300, strafing_range_m = 900;

/// One frame's flying: turns what a pilot wants into stick positions.
class Cockpit {
 public:
  Cockpit(const Sky& sky, const Drawn& self)
      : aircraft(self.as<Aircraft>()),
        airframe(sky.airframe(self.type)),
        pose(self.pose),
        nose(rotate(pose.orientation, forward_axis)),
        airspeed_mps(length(aircraft.velocity_mps - sky.battle.surroundings().wind_mps)),
        most_g_(0.97F * stall_load_g(airframe.flight, airspeed_mps, static_cast<float>(pose.position.z))) {}

  /// The stick for a rate of roll and a load, short of a stall.
  Vec3f stick(float roll_radps, float load_g, float rudder = 0) const {
    return {std::clamp(roll_radps / airframe.flight.roll_rate_radps, -1.0F, 1.0F),
            stick_for_load(airframe.flight, std::min(load_g, most_g_)), std::clamp(rudder, -1.0F, 1.0F)};
  }

  /// Banks and pulls to bring the nose onto a direction that itself moves at `drift_radps`.
  Vec3f steer(Vec3f direction, Vec3f drift_radps = {}) const {
    constexpr float bank_gain = 1.5F, pull_gain = 4, roll_gain = 4, rudder_gain = 2.5F;
    constexpr float pull_damping = 0.3F, roll_damping = 0.4F, rudder_damping = 0.4F;
    const Quat to_body = inverse(pose.orientation);
    Vec3f error = rotate(to_body, direction);
    if (error.x < 0) error = normalised(Vec3f{0, error.y, error.z + 0.01F});
    const Vec3f drift = rotate(to_body, drift_radps);
    const Vec3f zenith = rotate(to_body, up_axis);
    const float g_per_radps = airspeed_mps / gravity_mps2;
    const Vec3f lift_g = (error * bank_gain + drift) * g_per_radps + zenith;
    const float lag_radps = drift.z + aircraft.rate_radps.y;
    const float load_g = (error.z * pull_gain + drift.z + pull_damping * lag_radps) * g_per_radps + zenith.z;
    // When little lift is needed, its direction hardly matters, and a push serves better than half a roll.
    const float bank = std::atan2(-lift_g.y, lift_g.z < -2 ? lift_g.z : std::max(lift_g.z, 0.0F) + 1);
    const float rudder =
        (error.y * rudder_gain + rudder_damping * (drift.y - aircraft.rate_radps.z)) / airframe.flight.max_slip_rad;
    return stick(roll_gain * bank - roll_damping * aircraft.rate_radps.x, load_g, error.x > 0.95F ? rudder : 0);
  }

  /// Whether it must pull up now to clear the ground: time to roll upright, then the arc of the pull.
  bool ground_is_near(bool strafing) const {
    const float sink_mps = std::max(-aircraft.velocity_mps.z, 0.0F);
    const bool upright = strafing && rotate(pose.orientation, up_axis).z > 0.7F;
    const float roll_s = 0.7F + (upright ? 0 : pi / airframe.flight.roll_rate_radps);
    const float pull_mps2 = gravity_mps2 * std::max(std::min(most_g_, airframe.flight.max_g) - 1.5F, 1.0F);
    return pose.position.z < (upright ? 40 : 80) + sink_mps * roll_s + sink_mps * sink_mps / pull_mps2;
  }

  /// Keeps the heading, and points the nose above the horizon by `slope`.
  Vec3f climb(float slope) const { return steer(normalised(normalised(Vec3f{nose.x, nose.y, 0}) + up_axis * slope)); }

  const Aircraft& aircraft;
  const Airframe& airframe;
  const Pose pose;
  const Vec3f nose;
  const float airspeed_mps;

 private:
  float most_g_;
};

/// A new stick position every 0.3 to 1.5 s: from -1 to 6 g, and rolling at up to 90 degrees a second.
class Jinks {
 public:
  explicit Jinks(Random random) : random_(random) {}

  /// The further from home, the more often the roll is to the side that leads back. Its size stays as drawn.
  Vec3f stick(const Cockpit& cockpit, Vec3f homeward, double now_s) {
    if (timer_.due(now_s, random_)) {
      roll_radps_ = radians(static_cast<float>(random_.uniform(-90, 90)));
      homeward.z *= 2;
      if (random_.chance(length(homeward) / leash_m)) {
        roll_radps_ = std::copysign(roll_radps_, -rotate(inverse(cockpit.pose.orientation), homeward).y);
      }
      // A load near the last one would spoil nobody's aim.
      const float last_g = load_g_;
      while (std::abs(load_g_ - last_g) < 2) load_g_ = static_cast<float>(random_.uniform(-1, 6));
    }
    return cockpit.stick(roll_radps_, load_g_);
  }

 private:
  Random random_;
  JinkTimer timer_;
  float roll_radps_ = 0, load_g_ = 1;
};

class LevelPilot final : public SightedBot {
 public:
  explicit LevelPilot(const Sky& sky) : sky_(sky) {}

  void act(const Sight& sight, void* input) override {
    const Cockpit cockpit(sky_, sight.self);
    const Vec3f zenith = rotate(inverse(cockpit.pose.orientation), up_axis);
    *static_cast<PilotInput*>(input) = {
        .stick = cockpit.stick(-2 * std::atan2(zenith.y, zenith.z), 1 - 0.1F * cockpit.aircraft.velocity_mps.z),
        .throttle = 0.6F};
  }

 private:
  const Sky& sky_;
};

/// The ace, or without `attacks`, the evader.
class FighterPilot final : public SightedBot {
 public:
  FighterPilot(const Sky& sky, bool attacks, const Skill& skill, Random random)
      : sky_(sky),
        attacks_(attacks),
        reaction_s_(skill.reaction_s),
        tracker_(skill.reaction_s),
        aim_error_(skill.aim_error_rad, Random({random.next()})),
        jinks_(Random({random.next()})) {}

  void act(const Sight& sight, void* controls) override {
    auto& input = *static_cast<PilotInput*>(controls) = {};
    const Cockpit cockpit(sky_, sight.self);
    if (!cockpit.aircraft.alive) return;
    if (!cockpit.aircraft.damage.on_fire()) burning_since_s_ = sight.now_s;
    if (sight.now_s > burning_since_s_ + reaction_s_ && cockpit.aircraft.extinguishers > 0) input.extinguish = 1;
    // Each sortie opens with evasion, so that no two go alike.
    if (sight.self.teleported || sight.dt_s == 0) take_fright(sight.now_s);
    if (sight.now_s >= next_look_s_) look_around(sight, cockpit);
    if (sight.was_hit) take_fright(sight.now_s);

    const bool attacking = attacks_ && attack(sight, cockpit, input);
    const bool frightened = sight.now_s >= evade_from_s_ && sight.now_s < evade_until_s_;
    const Vec3f homeward = Vec3f(sky_.centre - cockpit.pose.position);
    if (cockpit.ground_is_near(strafing_)) {
      running_out_ = strafing_;
      input.stick = cockpit.climb(0.5F);
    } else if (frightened || (!attacks_ && length(homeward) < 2000)) {
      input.stick = jinks_.stick(cockpit, homeward, sight.now_s);
    } else if (cockpit.airspeed_mps < 0.9F * cockpit.airframe.flight.handling_speed_mps && !input.trigger) {
      input.stick = cockpit.climb(-0.3F);
    } else if (!attacking) {
      input.stick = cockpit.steer(normalised(homeward));
    } else {
      return;
    }
    input.throttle = 1;
  }

 private:
  /// Picks the enemy that is quickest to get behind, and notices any whose guns bear.
  void look_around(const Sight& sight, const Cockpit& cockpit) {
    constexpr float quarter_turn_cost_m = 400;
    next_look_s_ = sight.now_s + 0.1;
    if (fired_s_ > attack_fire_s) last_victim_ = target_;
    float least_cost = std::numeric_limits<float>::max();
    EntityId best;
    for (const Drawn& other : sight.frame) {
      const auto& enemy = other.as<Vehicle>();
      if (other.id == sight.self.id || !enemy.alive || !are_enemies(cockpit.aircraft.team, enemy.team)) continue;
      const Vec3f offset = sight.offset_to(other);
      const float range_m = std::max(length(offset), 1.0F);
      const float ahead = dot(cockpit.nose, offset) / range_m;
      const float fleeing = dot(rotate(other.pose.orientation, forward_axis), offset) / range_m;
      if (sky_.has(other.type) && range_m < threat_range_m && fleeing < -0.98F && ahead < 0.5F)
        take_fright(sight.now_s);
      const auto astray_m = static_cast<float>(length(other.pose.position - sky_.centre));
      float cost = range_m + quarter_turn_cost_m * (2 - ahead - fleeing) + astray_m / 5;
      if (other.id == target_) cost *= 0.7F;
      if (other.id == last_victim_) cost *= 4;
      if (cost < least_cost) least_cost = cost, best = other.id;
    }
    if (best != target_) fired_s_ = 0;
    target_ = best;
  }

  void take_fright(double now_s) {
    if (now_s >= evade_until_s_) evade_from_s_ = now_s + reaction_s_;
    evade_until_s_ = now_s + reaction_s_ + fright_s;
  }

  /// Flies away from a target on the ground until there is room for another pass. False when there is.
  bool run_out(const Cockpit& cockpit, Vec3f to_target, PilotInput& input) {
    const float level_range_m = std::hypot(to_target.x, to_target.y);
    if (level_range_m < -2 * to_target.z) running_out_ = true;
    if (level_range_m > std::max(run_in_m, -3 * to_target.z)) running_out_ = false;
    if (running_out_) input.stick = cockpit.climb(to_target.z > -250 ? 0.2F : -0.1F);
    return running_out_;
  }

  /// Sets the controls for a gun attack. False when there is nobody to attack.
  bool attack(const Sight& sight, const Cockpit& cockpit, PilotInput& input) {
    const Drawn* target = sight.find(target_);
    strafing_ = target != nullptr && !sky_.has(target->type);
    if (target == nullptr) return false;
    if (strafing_ && run_out(cockpit, sight.offset_to(*target), input)) return true;
    const std::optional<Motion> motion = tracker_.watch(*target, target->as<Vehicle>().velocity_mps, sight.now_s);
    if (!motion) {
      input.stick = cockpit.aircraft.stick;
      return true;
    }
    const Round& round = *cockpit.airframe.gun->round;
    const Vec3f offset = Vec3f(motion->position - cockpit.pose.position);
    const float range_m = std::max(length(offset), 1.0F);
    const Vec3f line = offset / range_m;
    const Vec3f relative_mps = motion->velocity_mps - cockpit.aircraft.velocity_mps;
    const float opening_mps = dot(relative_mps, line);
    Vec3f aim = line;
    if (range_m < 1000) {
      const Projectile gun{cockpit.pose.position, cockpit.aircraft.velocity_mps};
      aim = ballistic_lead(gun, round.muzzle_speed_mps, round.drag, sky_.battle.surroundings(), *motion).direction;
    }
    aim = aim_error_.applied_to(aim, sight.now_s);
    input.stick = cockpit.steer(aim, (relative_mps - line * opening_mps) / std::max(range_m, 50.0F));

    const bool overshooting = dot(motion->velocity_mps, line) > 0 && range_m + 3 * opening_mps < closest_chase_m;
    input.throttle = overshooting ? 0 : 1;
    const float miss_m = length(aim - cockpit.nose) * range_m;
    input.trigger = range_m < (strafing_ ? strafing_range_m : gun_range_m) && dot(aim, cockpit.nose) > 0.9F &&
                    miss_m < (firing_ ? cease_fire_miss_m : open_fire_miss_m);
    firing_ = input.trigger;
    if (firing_) fired_s_ += sight.dt_s;
    return true;
  }

  const Sky& sky_;
  bool attacks_;
  double reaction_s_;
  Tracker tracker_;
  AimError aim_error_;
  Jinks jinks_;
  EntityId target_;
  EntityId last_victim_;
  float fired_s_ = 0;
  bool firing_ = false, strafing_ = false, running_out_ = false;
  double burning_since_s_ = 0;
  double next_look_s_ = std::numeric_limits<double>::lowest();
  double evade_from_s_ = 0, evade_until_s_ = std::numeric_limits<double>::lowest();
};

}  // namespace

std::unique_ptr<SightedBot> make_pilot(const Sky& sky, PilotKind kind, Options& options, Random random) {
  if (kind == PilotKind::level) return std::make_unique<LevelPilot>(sky);
  const bool attacks = kind == PilotKind::ace;
  return std::make_unique<FighterPilot>(sky, attacks, attacks ? read_skill(options, 3) : Skill{}, random);
}

Vec3f stick_toward(const Sky& sky, const Drawn& self, Vec3f direction) { return Cockpit(sky, self).steer(direction); }

}  // namespace fairshot::sim
