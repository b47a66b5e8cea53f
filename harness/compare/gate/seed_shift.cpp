#include "compare/gate/seed_shift.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <set>

namespace fairshot::harness {
namespace {

double seed_variance(std::span<const SeedValue> values, double least_deviation) {
  const double mean = mean_value(values);
  double squares = 0;
  for (const SeedValue& item : values) squares += (item.value - mean) * (item.value - mean);
  return std::max(squares / static_cast<double>(values.size() - 1), least_deviation * least_deviation);
}

}  // namespace

double mean_value(std::span<const SeedValue> values) {
  double sum = 0;
  for (const SeedValue& item : values) sum += item.value;
  return sum / static_cast<double>(values.size());
}

std::vector<SeedValue> independent_draws(std::span<const SeedValue> values, bool mirrored) {
  std::vector<SeedValue> draws;
  for (const auto& [seed, value] : values) {
    const std::uint64_t draw = draw_of_seed(seed, mirrored);
    if (!draws.empty() && draws.back().seed == draw) {
      draws.back().value = (draws.back().value + value) / 2;
    } else {
      draws.push_back({draw, value});
    }
  }
  return draws;
}

std::size_t independent_seeds(const CaseSummary& result) {
  std::set<std::uint64_t> draws;
  for (const SeedFigures& played : result.per_seed) draws.insert(draw_of_seed(played.seed, result.mirrored));
  return draws.size();
}

double CriticalValues::at(double tail, std::size_t degrees_of_freedom) {
  const auto [entry, is_new] = known_.try_emplace({tail, degrees_of_freedom});
  if (is_new) {
    entry->second = quantile(complement(boost::math::students_t(static_cast<double>(degrees_of_freedom)), tail));
  }
  return entry->second;
}

ShiftMargins shift_margins(std::span<const SeedValue> baseline, std::span<const SeedValue> current, double tail,
                           double least_deviation, CriticalValues& critical) {
  constexpr double loose_tail = 0.05;
  const auto before = static_cast<double>(baseline.size()), after = static_cast<double>(current.size());
  const double variance_before = seed_variance(baseline, least_deviation);
  const double variance_after = seed_variance(current, least_deviation);
  const double weight = 1 / before + 1 / after;

  // Unchanged code has one variance on both sides, which is the pooled test's premise. Welch's error is the larger
  // when a change has made the smaller sample the noisier.
  const double pooled = ((before - 1) * variance_before + (after - 1) * variance_after) / (before + after - 2);
  const double error = std::sqrt(std::max(pooled * weight, variance_before / before + variance_after / after));
  const std::size_t freedom = baseline.size() + current.size() - 2;
  ShiftMargins margins{critical.at(tail, freedom) * error, critical.at(loose_tail, freedom) * error,
                       critical.at(tail, baseline.size() - 1) * std::sqrt(variance_before * weight)};
  margins.unpaired = margins.strict;

  // The same seeds play much the same matches after a small change, and then their differences say more.
  const auto same_seed = [](const SeedValue& a, const SeedValue& b) { return a.seed == b.seed; };
  if (std::equal(baseline.begin(), baseline.end(), current.begin(), current.end(), same_seed)) {
    std::vector<SeedValue> differences(current.begin(), current.end());
    for (std::size_t i = 0; i < differences.size(); ++i) differences[i].value -= baseline[i].value;
    const double paired_error = std::sqrt(seed_variance(differences, least_deviation) / after);
    const double strict = critical.at(tail, current.size() - 1) * paired_error;
    if (strict < margins.strict) {
      margins.strict = strict;
      margins.loose = critical.at(loose_tail, current.size() - 1) * paired_error;
    }
  }
  return margins;
}

}  // namespace fairshot::harness
