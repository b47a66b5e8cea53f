#include "infantry/playable/soldier_bots.hpp"

#include "playable/clip_player.hpp"

namespace fairshot::sim {

void SoldierBot::act(const Sight& sight, void* controls) {
  auto& input = *static_cast<SoldierInput*>(controls);
  const Drawn* target = sight.find(target_, target_place_);
  if (target == nullptr || !target->as<Soldier>().alive || look_round_.due(sight.now_s, random_)) {
    target = best_target(sight);
    target_ = target != nullptr ? target->id : EntityId{};
  }
  if (sight.self.as<Soldier>().alive) move(sight, target, input);
  marksman_.act(sight, target, input);
}

const Drawn* SoldierBot::best_target(const Sight& sight) const {
  const auto& self = sight.self.as<Soldier>();
  const Drawn* best = nullptr;
  float least = std::numeric_limits<float>::max();
  for (const Drawn& other : sight.frame) {
    if (other.type != sight.self.type || other.id == sight.self.id) continue;
    const auto& soldier = other.as<Soldier>();
    if (!soldier.alive || !are_enemies(self.team, soldier.team)) continue;
    float cost = length(sight.offset_to(other)) * (other.id == target_ ? 0.5F : 1);
    if (cost < least && !marksman_.exposed_height_m(marksman_.eye_of(self), soldier)) cost *= 3;
    if (cost < least) least = cost, best = &other;
  }
  return best;
}

namespace {

/// Every 0.2 to 0.8 s it takes a new dash, at full speed and across the line of fire if it can. The dash ends in view
/// of its target, or out of it when it reloads, has been hit or has been out for long enough.
class SoldierAce final : public SoldierBot {
 public:
  using SoldierBot::SoldierBot;

 private:
  void move(const Sight& sight, const Drawn* target, SoldierInput& input) override {
    marker_.watch(sight.hits, sight.self.id, sight.now_s);
    was_hit_ |= sight.was_hit;
    if (sight.now_s < next_dash_s_) return;
    const double dash_s = random_.uniform(0.2, 0.8);
    next_dash_s_ = sight.now_s + dash_s;

    const auto& self = sight.self.as<Soldier>();
    const double urge_to_hide = hiding_ ? 0 : std::exchange(was_hit_, false) ? 0.7 : marker_.shown() ? 0.2 : 0.4;
    hiding_ = self.reloading_s > dash_s || random_.chance(urge_to_hide);
    const Soldier enemy = target != nullptr ? target->as<Soldier>() : Soldier{};
    input.sights = !hiding_ && length(enemy.position - self.position) > 10;

    constexpr int bearings = 12;
    const bool feels_like_crouching = random_.chance(0.25);
    const double first_rad = random_.uniform(0, 2 * pi);
    double most = std::numeric_limits<double>::lowest();
    for (int bearing = 0; bearing < bearings; ++bearing) {
      const Vec3f run = direction_of({0, static_cast<float>(first_rad + bearing * 2 * pi / bearings)});
      for (const bool crouch : {false, true}) {
        const double worth = worth_of(run, crouch, dash_s, input.sights, self, enemy) +
                             (crouch == feels_like_crouching ? 1 : 0) + random_.uniform(0, 0.7);
        if (worth <= most) continue;
        most = worth;
        input.run_x = run.x;
        input.run_y = run.y;
        input.crouch = crouch;
      }
    }
  }

  double worth_of(Vec3f run, bool crouch, double dash_s, bool sights, const Soldier& self, const Soldier& enemy) const {
    constexpr double liked_range_m = 12;
    const SoldierFigures& figures = game_.figures();
    const double dash_m = dash_s * figures.run_mps * (crouch ? figures.crouched_speed_share : 1) *
                          (sights ? figures.sights_speed_share : 1);
    const Vec3d ankle{0, 0, 0.1}, unhindered = self.position + Vec3d(run) * dash_m;
    const double free_share = game_.cast_world(self.position + ankle, unhindered + ankle);
    const Soldier then{.position = game_.map().standing_room(lerp(self.position, unhindered, 0.99 * free_share),
                                                             figures.torso_radius_m),
                       .crouch = crouch ? 1.0F : 0};
    const bool hidden = !marksman_.exposed_height_m(marksman_.eye_of(enemy), then);

    const Vec3d to_enemy = enemy.position - self.position;
    const double closing = dot(Vec3d(run), normalised(to_enemy));
    const double too_far = std::clamp(length(to_enemy) / liked_range_m - 1, -1.0, 1.0);
    const double reversal = -dot(run, normalised(self.velocity_mps));
    return (hidden == hiding_ ? 4 : 0) + 2 * length(then.position - self.position) / (dash_m + 1e-3) -
           closing * closing + closing * (too_far + (hidden && !hiding_ ? 1.5 : 0)) + 0.3 * reversal;
  }

  HitMarker marker_;
  double next_dash_s_ = 0;
  bool hiding_ = false, was_hit_ = false;
};

/// Waits where it started, runs a set way along +y, stands there and fires, and runs back.
class Peeker final : public SoldierBot {
 public:
  Peeker(const Infantry& game, const Skill& skill, Random random, double peek_m, double stay_s)
      : SoldierBot(game, skill, random), peek_m_(peek_m), stay_s_(stay_s) {}

 private:
  void move(const Sight& sight, const Drawn* /*target*/, SoldierInput& input) override {
    const auto& self = sight.self.as<Soldier>();
    if (!home_y_m_ || sight.self.teleported) {
      home_y_m_ = self.position.y;
      out_ = false;
      turn_s_ = sight.now_s + 1;
    }
    if (sight.now_s >= turn_s_ && (out_ || self.reloading_s == 0)) {
      out_ = !out_;
      const double pause_s = random_.uniform(1.2, 1.6);
      turn_s_ = sight.now_s + peek_m_ / game_.figures().run_mps + (out_ && stay_s_ > 0 ? stay_s_ : pause_s);
    }
    const double left_m = *home_y_m_ + (out_ ? peek_m_ : 0) - self.position.y;
    const double speed_mps = length(self.velocity_mps);
    const double stopping_m = speed_mps * (speed_mps / (2 * game_.figures().acceleration_mps2) + sight.dt_s);
    input.run_y = (out_ ? left_m : -left_m) <= stopping_m + 0.05 ? 0.0F : out_ ? 1 : -1;
    input.sights = out_ && input.run_y == 0;
  }

  double peek_m_;
  double stay_s_;  ///< 0 for as long as it waits in cover.
  std::optional<double> home_y_m_;
  bool out_ = false;
  double turn_s_ = 0;
};

/// Moves as people did, as far as the soldier's speed and the walls allow.
class RecordedSoldier final : public SoldierBot {
 public:
  RecordedSoldier(const Infantry& game, const Skill& skill, Random random,
                  std::shared_ptr<const std::vector<MotionClip>> clips)
      : SoldierBot(game, skill, random), player_(std::move(clips), Random({random_.next()})) {}

 private:
  void move(const Sight& sight, const Drawn* /*target*/, SoldierInput& input) override {
    if (sight.self.teleported) player_.stop();
    const Vec3f wanted_mps(player_.velocity_mps(sight.self.pose.position, sight.now_s, sight.dt_s));
    // It uses its sights, as the holder does, unless they would hold it back.
    const float run_mps = game_.figures().run_mps, sighted_mps = run_mps * game_.figures().sights_speed_share;
    input.sights = std::min(length(wanted_mps), run_mps) <= sighted_mps;
    const Vec3f run = wanted_mps / std::max(length(wanted_mps), input.sights ? sighted_mps : run_mps);
    input.run_x = run.x;
    input.run_y = run.y;
  }

  ClipPlayer player_;
};

}  // namespace

std::unique_ptr<SoldierBot> make_soldier_bot(const Infantry& game, SoldierBotKind kind, Options& options,
                                             Random random) {
  const Skill skill = read_skill(options, 8);
  if (kind == SoldierBotKind::ace) return std::make_unique<SoldierAce>(game, skill, random);
  if (kind == SoldierBotKind::holder) return std::make_unique<SoldierBot>(game, skill, random);
  if (kind == SoldierBotKind::recorded) {
    auto clips = options.motion();
    return clips ? std::make_unique<RecordedSoldier>(game, skill, random, std::move(clips)) : nullptr;
  }
  const double peek_m = options.number("peek_m", 1.5, 0.1, 100);
  return std::make_unique<Peeker>(game, skill, random, peek_m, options.number("stay_s", 0, 0, 60));
}

}  // namespace fairshot::sim
