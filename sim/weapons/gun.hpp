#pragma once

#include "weapons/round.hpp"

namespace fairshot::sim {

/// Shots cluster to the centre of an ellipse whose half-axes are four mean deviations, and none falls outside it.
struct Dispersion {
  /// The mean distance from the line of aim on each axis, for each metre of range.
  float across_rad = 0, up_rad = 0;

  /// A shot's direction, as a unit vector in the barrel's axes.
  Vec3f draw(Random random) const;
};

struct Gun {
  static constexpr std::string_view kind = "gun";
  static Gun read(const Table& table, const Catalogue& catalogue);

  std::string name;
  const Round* round = nullptr;  ///< Its usual load.
  float rounds_per_minute = 0;
  Dispersion dispersion;
};

/// The rounds that automatic fire looses within one step. They fall at fixed times of the match, so that no state is
/// needed and a lost input cannot put later rounds out of step.
class FiringSchedule {
 public:
  FiringSchedule(const Moment& moment, std::int64_t rounds_per_minute);

  int count() const { return count_; }
  /// Counts on from one step to the next: it tells which of several guns has its turn.
  std::uint64_t serial(int index) const { return static_cast<std::uint64_t>(first_ + index); }
  float fraction(int index) const;

 private:
  // Time is counted in units that make both a tick and the wait between two rounds whole.
  std::int64_t tick_length_, round_interval_, step_start_, first_;
  int count_;
};

}  // namespace fairshot::sim
