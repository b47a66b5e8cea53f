#pragma once

#include <span>

namespace fairshot::harness {

/// Half the width of a 95% interval, from two or more estimates that each left out one independent batch of the data.
/// For a plain mean it is Student's interval, and it serves ratios of pooled counts and percentiles as well.
double jackknife_margin(std::span<const double> estimates);

}  // namespace fairshot::harness
