#include "rules/angles.hpp"
#include "skirmish/features/jeep.hpp"
#include "skirmish/features/seats.hpp"
#include "skirmish/playable/habit.hpp"

namespace fairshot::sim {
namespace {

/// Runs for a free seat, rides for several seconds, and then fights on foot for a few. As a driver it waits briefly for
/// a gunner, and then drives flat out, with a new heading every 0.3 to 1.5 s.
class JeepErrand final : public Habit {
 public:
  void act(const Situation& now) override {
    const bool was_seated = std::exchange(seated_, now.self.seat != Seat::none);
    if (seated_ != was_seated) {
      changed_s_ = now.sight.now_s;
      stay_s_ = seated_ ? now.random.uniform(5, 12) : now.random.uniform(1, 3);
    }
    const bool wants_change = now.sight.now_s - changed_s_ >= stay_s_;
    if (!seated_) {
      if (wants_change && !now.self.parent) run_for_seat(now);
      return;
    }
    now.input.sights = true;
    if (now.self.seat == Seat::driver) drive(now);
    if (wants_change && press_.strikes(now)) now.input.use = 1;
  }

 private:
  static bool is_free(const Situation& now, EntityId jeep, Seat seat) {
    return std::ranges::none_of(now.sight.frame, [&](const Drawn& other) { return sits_in(other, jeep, seat); });
  }

  void run_for_seat(const Situation& now) {
    const Drawn* jeep = now.nearest(skirmish_type::jeep, [&](const Drawn& each) {
      return is_free(now, each.id, Seat::driver) || is_free(now, each.id, Seat::gunner);
    });
    if (jeep == nullptr) return;
    const Seat seat = is_free(now, jeep->id, Seat::driver) ? Seat::driver : Seat::gunner;
    const Vec3d place = level(jeep->pose.to_world(seat_place_m(now.rules, seat)));
    const double distance_m = length(place - now.self.position);
    // It leaves the seat to someone who is nearer.
    const Drawn* rival = now.nearest(skirmish_type::trooper, [&](const Drawn& other) {
      return other.as<Trooper>().alive && !other.as<Trooper>().parent &&
             length(other.pose.position - place) < distance_m;
    });
    if (rival != nullptr) return;
    now.run_to(place);
    if (distance_m < 0.9 * now.rules.figures.body.reach_m && press_.strikes(now)) now.input.use = 1;
  }

  void drive(const Situation& now) {
    constexpr double wait_s = 2, look_ahead_m = 8;
    now.input.fire = now.input.reload = 0;
    const Drawn* jeep = now.sight.find(now.self.parent);
    if (jeep == nullptr) return;
    if (now.sight.now_s - changed_s_ < wait_s && is_free(now, jeep->id, Seat::gunner)) return now.run_along({});

    const Vec3d bonnet = jeep->pose.position + Vec3d{0, 0, 0.5};
    const auto is_clear = [&](Vec3d heading) {
      const Vec3d ahead = bonnet + heading * look_ahead_m;
      return std::abs(ahead.x) < now.rules.map.half_x_m && std::abs(ahead.y) < now.rules.map.half_y_m &&
             now.rules.map.cast(bonnet, ahead) >= 1;
    };
    if (swerve_.due(now.sight.now_s, now.random) || !is_clear(heading_)) {
      const float yaw_rad = aim_along(rotate(jeep->pose.orientation, forward_axis)).yaw_rad;
      for (int attempt = 0; attempt == 0 || (attempt < 8 && !is_clear(heading_)); ++attempt) {
        heading_ = Vec3d(direction_of({0, yaw_rad + static_cast<float>(now.random.uniform(-2.2, 2.2))}));
      }
    }
    now.run_along(heading_);
  }

  bool seated_ = false;
  double changed_s_ = 0, stay_s_ = 0;
  Whim press_{0.3, 0.5};
  JinkTimer swerve_;
  Vec3d heading_;
};

}  // namespace

std::unique_ptr<Habit> make_jeep_errand() { return std::make_unique<JeepErrand>(); }

}  // namespace fairshot::sim
