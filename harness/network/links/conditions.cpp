#include "network/links/conditions.hpp"

#include <algorithm>
#include <cmath>

namespace fairshot::harness {

Conditions::Conditions(const LinkSpec& spec, Direction direction)
    : direction_(direction), base_(spec.path(direction)), now_(base_), phases_(spec.phases) {}

void Conditions::enter(double now_s) {
  now_ = base_;
  next_change_s_ = std::numeric_limits<double>::infinity();
  for (const Phase& phase : phases_) {
    double start_s = phase.at_s;
    if (phase.every_s > 0 && now_s > start_s) start_s += std::floor((now_s - start_s) / phase.every_s) * phase.every_s;
    if (now_s < start_s) {
      next_change_s_ = std::min(next_change_s_, start_s);
    } else if (now_s < start_s + phase.for_s) {
      next_change_s_ = std::min(next_change_s_, start_s + phase.for_s);
      for (const Phase::Change& change : phase.changes) {
        if (change.direction == direction_) set_field(now_, change.field, change.value);
      }
    } else if (phase.every_s > 0) {
      next_change_s_ = std::min(next_change_s_, start_s + phase.every_s);
    }
  }
}

}  // namespace fairshot::harness
