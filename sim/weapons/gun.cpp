#include "weapons/gun.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

std::int64_t divide_up(std::int64_t value, std::int64_t divisor) { return value / divisor + (value % divisor > 0); }

}  // namespace

Vec3f Dispersion::draw(Random random) const {
  // A normal distribution cut off at 4 mean deviations. With this sigma, in mean deviations, what is left has a mean
  // deviation of 1.
  constexpr float sigma = 1.269F;
  constexpr float share_inside = 0.99304F;
  const float radius = sigma * std::sqrt(-2 * std::log(1 - share_inside * static_cast<float>(random.uniform())));
  const float angle = 2 * pi * static_cast<float>(random.uniform());
  return normalised(Vec3f{1, across_rad * radius * std::cos(angle), up_rad * radius * std::sin(angle)});
}

Gun Gun::read(const Table& table, const Catalogue& catalogue) {
  Gun gun;
  gun.round = &catalogue.named_by<Round>(table, "round");
  gun.rounds_per_minute = table.number("rounds_per_minute", 0.1, 10000);
  const Table deviation = table.table("mean_deviation_mrad");
  gun.dispersion = {deviation.number("across", 0, 50) / 1000, deviation.number("up", 0, 50) / 1000};
  return gun;
}

FiringSchedule::FiringSchedule(const Moment& moment, std::int64_t rounds_per_minute)
    : tick_length_(rounds_per_minute),
      round_interval_(std::llround(60 / double{moment.dt_s})),
      step_start_((moment.tick - 1) * tick_length_),
      first_(divide_up(step_start_, round_interval_)),
      count_(static_cast<int>(divide_up(step_start_ + tick_length_, round_interval_) - first_)) {}

float FiringSchedule::fraction(int index) const {
  return static_cast<float>((first_ + index) * round_interval_ - step_start_) / static_cast<float>(tick_length_);
}

}  // namespace fairshot::sim
