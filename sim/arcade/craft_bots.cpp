#include "arcade/craft_bots.hpp"

#include "bots/lead.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {
namespace {

/// Every 0.3 to 1.5 s it takes a new thrust, and either attacks or breaks away. It fires whenever its gun bears.
class CraftAce final : public Driver {
 public:
  CraftAce(const ArcadeFigures& figures, const Skill& skill, Random random)
      : figures_(figures),
        // Craft turn too sharply, and shots fly too long, for a curve to be worth following.
        tracker_(skill.reaction_s, Tracker::Path::straight),
        aim_error_(skill.aim_error_rad, Random({random.next()})),
        random_(random) {}

  void act(const Sight& sight, void* controls) override {
    auto& input = *static_cast<CraftInput*>(controls) = {.name = player_name("ace")};
    const auto& craft = sight.self.as<Craft>();
    if (!craft.alive) return;
    if (timer_.due(sight.now_s, random_)) plan(sight);
    input.thrust = thrust_;

    const std::optional<Lead> lead = aim(sight);
    const Vec3f nose = rotate(craft.orientation, forward_axis);
    if (const std::optional<Vec3f> away = way_round_asteroids(sight)) {
      steer(sight, *away, input);
    } else {
      steer(sight, attacking_ && lead ? lead->direction + drift_radps_ * settle_s(sight) : course_, input);
    }
    if (lead && lead->flight_s < figures_.shot_life_s && craft.reload_ticks <= 1) {
      const float miss_m = length(lead->direction - nose) * lead->flight_s * figures_.shot_speed_mps;
      input.fire = miss_m < 3 * figures_.radius_m && dot(lead->direction, nose) > 0 ? 1 : 0;
    }
  }

 private:
  void plan(const Sight& sight) {
    const auto& craft = sight.self.as<Craft>();
    const Vec3f nose = rotate(craft.orientation, forward_axis);
    float least_s = std::numeric_limits<float>::max();
    std::optional<Vec3d> extra_life;
    target_ = {};
    for (const Drawn& other : sight.frame) {
      if (other.type == extra_life_type) extra_life = other.pose.position;
      if (other.type != craft_type || other.id == sight.self.id) continue;
      if (!other.as<Craft>().alive || !are_enemies(craft.team, other.as<Craft>().team)) continue;
      const Vec3f offset = sight.offset_to(other);
      const float turn_rad = (1 - dot(nose, normalised(offset))) * pi / 2;
      const float time_s = length(offset) / figures_.shot_speed_mps + turn_rad / figures_.turn_radps;
      if (time_s < least_s) least_s = time_s, target_ = other.id;
    }
    // A ship needs several plans in a row to come about, and its turns carry it far out.
    attacking_ = random_.chance(figures_.flat() ? 0.6 : 0.8);
    // Breaking away towards some place near the middle keeps the fight together and off the walls.
    const Vec3d anywhere = figures_.random_place(random_, figures_.start_radius_m * (figures_.flat() ? 1 : 0.3));
    const bool collecting = extra_life && random_.chance(0.3);
    course_ = normalised(Vec3f((collecting ? *extra_life : anywhere) - craft.position));
    if (figures_.flat()) {
      thrust_ = attacking_ && random_.chance(0.5) ? -1 : 1;
    } else {
      thrust_ = static_cast<float>(random_.uniform());
    }
  }

  std::optional<Lead> aim(const Sight& sight) {
    const Drawn* target = sight.find(target_);
    if (target == nullptr || !target->as<Craft>().alive) return std::nullopt;
    const std::optional<Motion> motion = tracker_.watch(*target, target->as<Craft>().velocity_mps, sight.now_s);
    const Motion seen = motion.value_or(Motion{target->pose.position});
    Lead lead = straight_lead(sight.self.pose.position, figures_.shot_speed_mps, seen);
    lead.direction = aim_error_.applied_to(lead.direction, sight.now_s);
    if (figures_.flat()) lead.direction = normalised(Vec3f{lead.direction.x, lead.direction.y, 0});
    const Vec3f offset = Vec3f(seen.position - sight.self.pose.position);
    const Vec3f crossing_mps = seen.velocity_mps - sight.self.as<Craft>().velocity_mps;
    drift_radps_ = (crossing_mps - lead.direction * dot(crossing_mps, lead.direction)) /
                   std::max(length(offset), 4 * figures_.radius_m);
    if (!motion) lead.flight_s = figures_.shot_life_s;  // It turns that way, but has no aim yet.
    return lead;
  }

  /// A direction away from the nearest asteroid that lies in its path, if one does.
  std::optional<Vec3f> way_round_asteroids(const Sight& sight) const {
    const auto& craft = sight.self.as<Craft>();
    const Vec3f path = normalised(craft.velocity_mps);
    float nearest_m = 1.5F * length(craft.velocity_mps) / figures_.turn_radps;
    std::optional<Vec3f> away;
    for (const Drawn& other : sight.frame) {
      if (other.type < first_asteroid_type) continue;
      const float berth_m = figures_.asteroids.sizes[other.type - first_asteroid_type].radius_m + 2 * figures_.radius_m;
      const Vec3f offset = sight.offset_to(other);
      const float ahead_m = dot(offset, path);
      const Vec3f aside = path * ahead_m - offset;
      if (ahead_m <= 0 || ahead_m - berth_m > nearest_m || length(aside) > berth_m) continue;
      nearest_m = ahead_m - berth_m;
      away = normalised(aside);
    }
    return away;
  }

  /// A ship turns as fast as it can, and eases off over the last 10 degrees or the last two frames.
  float settle_s(const Sight& sight) const {
    return figures_.flat() ? 0 : std::max(2 * sight.dt_s, radians(10) / figures_.turn_radps);
  }

  void steer(const Sight& sight, Vec3f direction, CraftInput& input) const {
    if (figures_.flat()) {
      input.course = direction;
      return;
    }
    const Vec3f local = rotate(inverse(sight.self.as<Craft>().orientation), direction);
    const float gain = 1 / (figures_.turn_radps * settle_s(sight));
    input.yaw = std::clamp(gain * std::atan2(local.y, local.x), -1.0F, 1.0F);
    input.pitch = std::clamp(gain * std::atan2(local.z, std::abs(local.x)), -1.0F, 1.0F);
  }

  const ArcadeFigures& figures_;
  Tracker tracker_;
  AimError aim_error_;
  Random random_;
  JinkTimer timer_;
  EntityId target_;
  bool attacking_ = false;
  float thrust_ = 0;
  Vec3f course_;
  Vec3f drift_radps_;  ///< How the line of aim is moving.
};

}  // namespace

std::unique_ptr<Driver> make_craft_ace(const ArcadeFigures& figures, const Skill& skill, Random random) {
  return std::make_unique<CraftAce>(figures, skill, random);
}

}  // namespace fairshot::sim
