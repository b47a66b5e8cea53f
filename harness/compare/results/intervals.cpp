#include "compare/results/intervals.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace fairshot::harness {
namespace {

constexpr double normal_95_squared = 3.8415;

double student_95(std::size_t batches) {
  return quantile(boost::math::students_t(static_cast<double>(batches - 1)), 0.975);
}

double share_below(const Histogram& values, int bucket) {
  const std::span<const std::uint64_t> counts = values.buckets();
  const auto end = counts.begin() + std::clamp<std::ptrdiff_t>(bucket - values.first_bucket(), 0, std::ssize(counts));
  return static_cast<double>(std::accumulate(counts.begin(), end, std::uint64_t{0})) /
         static_cast<double>(values.count());
}

}  // namespace

double jackknife_margin(std::span<const double> estimates) {
  const auto count = static_cast<double>(estimates.size());
  // From the first estimate, so that equal ones give exactly 0.
  double mean = 0, squares = 0;
  for (const double estimate : estimates) mean += (estimate - estimates.front()) / count;
  for (const double estimate : estimates) squares += std::pow(estimate - estimates.front() - mean, 2);
  return student_95(estimates.size()) * std::sqrt(squares * (count - 1) / count);
}

MetricInterval share_interval(double share, double trials) {
  const double pull = normal_95_squared / trials;
  const double margin = std::sqrt(pull * share * (1 - share) + pull * pull / 4);
  return {(share + pull / 2 - margin) / (1 + pull), (share + pull / 2 + margin) / (1 + pull)};
}

MetricInterval rate_interval(double rate, double time) {
  const double pull = normal_95_squared / time;
  const double margin = std::sqrt(pull * rate + pull * pull / 4);
  return {rate + pull / 2 - margin, rate + pull / 2 + margin};
}

// Woodruff's method. A percentile moves in steps, of a tick or a bucket, which misleads the jackknife. The share of
// values below it moves smoothly, so that share gets the interval, whose ends are then read off the histogram.
MetricInterval percentile_interval(const Histogram& all, std::span<const Histogram* const> with_one_left_out,
                                   double share) {
  Histogram estimate;
  estimate.add(*all.percentile(share));
  // Seeds that happen to agree prove no more than independent values would.
  double margin =
      student_95(with_one_left_out.size()) * std::sqrt(share * (1 - share) / static_cast<double>(all.count()));
  for (const int edge : {estimate.first_bucket(), estimate.first_bucket() + 1}) {
    std::vector<double> shares;
    shares.reserve(with_one_left_out.size());
    for (const Histogram* rest : with_one_left_out) shares.push_back(share_below(*rest, edge));
    margin = std::max(margin, jackknife_margin(shares));
  }
  constexpr double half_a_bucket = 1.0 / 128;
  return {*all.percentile(share - margin) * (1 - half_a_bucket), *all.percentile(share + margin) * (1 + half_a_bucket)};
}

}  // namespace fairshot::harness
