#pragma once

#include <limits>
#include <vector>

#include "network/links/link_spec.hpp"

namespace fairshot::harness {

/// One direction's settings as its phases change them. The times that it is given must not go back.
class Conditions {
 public:
  Conditions(const LinkSpec& spec, Direction direction);

  /// Lays the phases that hold at `now_s` over the base. False if nothing can have changed.
  bool advance(double now_s) {
    if (now_s < next_change_s_) return false;
    enter(now_s);
    return true;
  }
  const PathSpec& now() const { return now_; }
  double next_change_s() const { return next_change_s_; }

 private:
  void enter(double now_s);

  Direction direction_;
  PathSpec base_, now_;
  std::vector<Phase> phases_;
  double next_change_s_ = -std::numeric_limits<double>::infinity();
};

}  // namespace fairshot::harness
