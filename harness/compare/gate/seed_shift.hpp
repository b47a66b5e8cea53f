// How far one metric moved between two sets of seeds, and how sure that is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "compare/results/summary.hpp"

namespace fairshot::harness {

struct SeedValue {
  std::uint64_t seed = 0;
  double value = 0;

  friend auto operator<=>(const SeedValue&, const SeedValue&) = default;
};

double mean_value(std::span<const SeedValue> values);

/// `values` is sorted by seed. A mirrored pair becomes one value, its mean.
std::vector<SeedValue> independent_draws(std::span<const SeedValue> values, bool mirrored);
/// A mirrored pair counts as one.
std::size_t independent_seeds(const CaseSummary& result);

/// Student's t, remembered, since a suite asks for the same few many times.
class CriticalValues {
 public:
  /// What t exceeds with probability `tail`.
  double at(double tail, std::size_t degrees_of_freedom);

 private:
  std::map<std::pair<double, std::size_t>, double> known_;
};

/// Noise alone moves the mean by more than a margin, in a given direction, with the probability asked for.
struct ShiftMargins {
  double strict = 0;  ///< At `tail`.
  double loose = 0;   ///< At 5%.
  /// At `tail`, if the current seeds varied only as the baseline's do. A fault that strikes some seeds and not others
  /// widens the other two, and could hide behind them.
  double by_baseline = 0;
  double unpaired = 0;  ///< At `tail`, whether or not the seeds are the same.
};

/// Each side has two or more values, sorted by seed. `least_deviation` stands in for a smaller standard deviation: a
/// few seeds that agree exactly, as counts and rounded figures often do, do not prove that there is no noise.
ShiftMargins shift_margins(std::span<const SeedValue> baseline, std::span<const SeedValue> current, double tail,
                           double least_deviation, CriticalValues& critical);

}  // namespace fairshot::harness
