// Scenarios made from a seed, as text that `fairshot run` plays too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fairshot::soak {

/// A match is a run of equal cycles. Each starts with a storm: loss, outages, stalls, joins and departures. Then every
/// link heals, and the cycle's end shows whether the clients have converged.
struct Cycle {
  double storm_s = 0;
  static constexpr double settling_s = 6, checked_s = 2, rest_s = 2;

  double checked_from_s() const { return storm_s + settling_s; }
  double length_s() const { return checked_from_s() + checked_s + rest_s; }
};

struct RandomScenario {
  std::string toml;
  Cycle cycle;
};

/// One cycle, or as many as fill `hours`. Seeds take the games in turn.
RandomScenario random_scenario(std::uint64_t seed, std::optional<double> hours = {});

}  // namespace fairshot::soak
