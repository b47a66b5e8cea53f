#include "skirmish/features/ball.hpp"
#include "skirmish/features/barriers.hpp"
#include "skirmish/features/lift.hpp"
#include "skirmish/playable/habit.hpp"

namespace fairshot::sim {
namespace {

/// Waits at the foot of a lift and rides it, dodging about the deck. Now and then it runs off and fights on foot.
class LiftErrand final : public Habit {
 public:
  void act(const Situation& now) override {
    if (change_mind_.strikes(now)) rides_ = now.random.chance(0.7);
    const Drawn* lift = now.self.parent ? now.sight.find(now.self.parent) : now.nearest(skirmish_type::lift);
    if (!rides_ || lift == nullptr || lift->type != skirmish_type::lift) return;
    const Vec3d foot = now.rules.map.lifts[lift->as<Lift>().track].bottom;
    const Vec3d to_middle = now.self.parent ? -now.self.local_position : level(foot - now.self.position);
    const Vec3d soon = to_middle - Vec3d{now.input.run_x, now.input.run_y, 0} * 0.5;
    if (length(soon) > 0.8 * now.rules.figures.lift.half_width_m) now.run_to(now.self.position + to_middle);
  }

 private:
  Whim change_mind_{5, 10};
  bool rides_ = true;
};

/// Runs at where it expects the ball to be, from what it saw a reaction time ago.
class BallErrand final : public Habit {
 public:
  void act(const Situation& now) override {
    const Drawn* ball = now.nearest(skirmish_type::ball);
    if (ball == nullptr) return;
    if (const std::optional<Motion> motion = tracker_.watch(*ball, ball->as<Ball>().velocity_mps, now.sight.now_s)) {
      now.run_to(motion->position);
    }
  }

 private:
  Tracker tracker_{Skill::usual_reaction_ms / 1000, Tracker::Path::straight};
};

/// Charges its target, and breaks off for a dash about a third of the time.
class ChargeErrand final : public Habit {
 public:
  explicit ChargeErrand(float stop_m) : stop_m_(stop_m) {}

  void act(const Situation& now) override {
    if (jink_.due(now.sight.now_s, now.random)) charges_ = now.random.chance(0.7);
    if (now.target == nullptr) return;
    const auto motion = tracker_.watch(*now.target, now.target->as<Trooper>().velocity_mps, now.sight.now_s);
    if (motion && charges_ && now.distance_m(*now.target) > stop_m_) now.run_to(motion->position);
  }

 private:
  float stop_m_;
  Tracker tracker_{Skill::usual_reaction_ms / 1000, Tracker::Path::straight};
  JinkTimer jink_;
  bool charges_ = true;
};

/// Keeps near the other players, and sidesteps until its target hides a second enemy, so that one bullet hits both.
class LineUpErrand final : public Habit {
 public:
  void act(const Situation& now) override {
    constexpr double near_m = 3;
    if (now.target == nullptr) return;
    const auto front = tracker_.watch(*now.target, now.target->as<Trooper>().velocity_mps, now.sight.now_s);
    if (!front) return;
    const Vec3d line = level(front->position - now.self.position);
    Vec3d to_crowd, sidestep{near_m, 0, 0};
    double enemies = 0;
    for (const Drawn& other : now.sight.frame) {
      if (other.type != skirmish_type::trooper || other.id == now.sight.self.id) continue;
      if (!other.as<Trooper>().alive || !are_enemies(now.self.team, other.as<Trooper>().team)) continue;
      const Vec3d offset = level(other.pose.position - now.self.position), beyond = normalised(offset - line);
      to_crowd += offset, ++enemies;
      const Vec3d onto_line = line - beyond * dot(line, beyond);
      if (other.id != now.target->id && dot(line, beyond) > 0 && length(onto_line) < length(sidestep))
        sidestep = onto_line;
    }
    if (length(to_crowd) > near_m * enemies) return now.run_to(now.self.position + to_crowd / enemies);
    if (length(sidestep) < near_m / 2) now.run_to(now.self.position + sidestep);
  }

 private:
  Tracker tracker_{Skill::usual_reaction_ms / 1000, Tracker::Path::straight};
};

/// Runs through the nearest doorway, whether it is open or not. It opens a shut door, and shuts one behind it.
class DoorErrand final : public Habit {
 public:
  void act(const Situation& now) override {
    constexpr float beyond_m = 1.5F;
    const Drawn* door = now.nearest(skirmish_type::door);
    if (door == nullptr) return;
    const Vec3f local = door->pose.to_local(now.self.position);
    if (change_mind_.strikes(now)) far_side_ = now.random.chance(0.7) ? -std::copysign(1.0F, local.y) : 0;
    if (far_side_ == 0) return;
    const bool is_through = local.y * far_side_ > 0.3F, is_lined_up = std::abs(local.x) < 0.6F;
    if (local.y * far_side_ < beyond_m) {
      now.run_to(door->pose.to_world({0, far_side_ * (is_lined_up || is_through ? 2 * beyond_m : -0.8F), 0}));
    }
    const bool is_in_reach = now.distance_m(*door) < 0.8F * now.rules.figures.body.reach_m;
    if (is_in_reach && door->as<Door>().opening == is_through && press_.strikes(now)) now.input.use = 1;
  }

 private:
  Whim change_mind_{2, 4}, press_{0.7, 1.2};
  float far_side_ = 0;  ///< The sign of the door's y that it is making for, or 0 while it only fights.
};

}  // namespace

std::vector<std::unique_ptr<Habit>> make_errands(const SkirmishRules& rules, bool lines_up) {
  std::vector<std::unique_ptr<Habit>> errands;
  if (rules.has(Feature::jeep)) errands.push_back(make_jeep_errand());
  if (rules.has(Feature::lift)) errands.push_back(std::make_unique<LiftErrand>());
  if (rules.has(Feature::ball)) errands.push_back(std::make_unique<BallErrand>());
  if (rules.has(Feature::brawl)) errands.push_back(std::make_unique<ChargeErrand>(0));
  if (rules.has(Feature::melee)) errands.push_back(std::make_unique<ChargeErrand>(rules.figures.melee.range_m / 2));
  if (rules.has(Feature::doors)) errands.push_back(std::make_unique<DoorErrand>());
  if (lines_up) errands.push_back(std::make_unique<LineUpErrand>());
  return errands;
}

}  // namespace fairshot::sim
