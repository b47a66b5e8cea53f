#pragma once

#include <span>

#include "compare/results/summary.hpp"
#include "score/scoring/histogram.hpp"

namespace fairshot::harness {

/// Half the width of a 95% interval, from two or more estimates that each left out one independent batch of the data.
/// For a plain mean it is Student's interval, and it serves ratios of pooled counts as well.
double jackknife_margin(std::span<const double> estimates);

/// Wilson's 95% interval of a share of so many independent trials.
MetricInterval share_interval(double share, double trials);
/// The same for independent events that came at `rate` over so much time.
MetricInterval rate_interval(double rate, double time);

/// A 95% interval of the percentile `share` of `all`. Each of `with_one_left_out` lacks one independent batch of it,
/// and none is empty.
MetricInterval percentile_interval(const Histogram& all, std::span<const Histogram* const> with_one_left_out,
                                   double share);

}  // namespace fairshot::harness
