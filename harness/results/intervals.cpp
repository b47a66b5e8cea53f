#include "harness/results/intervals.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace fairshot::harness {

double jackknife_margin(std::span<const double> estimates) {
  const auto count = static_cast<double>(estimates.size());
  // From the first estimate, so that equal ones give exactly 0.
  double mean = 0, squares = 0;
  for (const double estimate : estimates) mean += (estimate - estimates.front()) / count;
  for (const double estimate : estimates) squares += std::pow(estimate - estimates.front() - mean, 2);
  return quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares * (count - 1) / count);
}

}  // namespace fairshot::harness
