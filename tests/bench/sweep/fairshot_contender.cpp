#include "bench/sweep/battle.hpp"

namespace fairshot::bench {
namespace {

class FairshotContender final : public Contender, HullSource {
 public:
  FairshotContender(const Battle& battle, Targets targets)
      : battle_(battle), step_(targets == Targets::moving ? 1 / history_ticks : 0), bounds_(battle.vehicles.size()) {}

  void judge_tick(std::vector<RoundHit>& hits) override {
    for (const Shooter& shooter : battle_.shooters) {
      view_time_ = shooter.view_time;
      place_bounds();
      const auto column = [&](std::size_t index) { return &battle_.columns[index][shooter.first_round]; };
      const Segments segments{shooter.round_count, column(0), column(1), column(2),
                              column(3),           column(4), column(5), &battle_.start_fractions[shooter.first_round]};
      for (const Contact& contact : sweeper_.sweep(segments, bounds_, *this)) {
        hits.push_back({shooter.first_round + contact.segment, contact.target, contact.fraction});
      }
    }
  }

 private:
  void place_bounds() {
    const float time = view_time_, before = time - step_;
    TargetBound* bound = bounds_.data();
    for (const Vehicle& vehicle : battle_.vehicles) {
      *bound++ = {vehicle.position_at(before), vehicle.position_at(time), Battle::bound_radius_m};
    }
  }

  std::optional<MovingHull> hull(std::uint32_t target) override {
    const Vehicle& vehicle = battle_.vehicles[target];
    const std::vector<Part>& parts = battle_.hulls[vehicle.hull];
    const Pose pose = vehicle.pose_at(view_time_);
    return MovingHull{step_ == 0 ? pose : vehicle.pose_at(view_time_ - step_), pose, parts, parts};
  }

  const Battle& battle_;
  float step_, view_time_ = 0;
  std::vector<TargetBound> bounds_;
  Sweeper sweeper_;
};

}  // namespace

std::unique_ptr<Contender> make_fairshot(const Battle& battle, Targets targets) {
  return std::make_unique<FairshotContender>(battle, targets);
}

}  // namespace fairshot::bench
