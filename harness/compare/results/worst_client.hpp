// The figures of whichever client fared worst in a seed, which a mean over many clients would hide.
#pragma once

#include "compare/results/summary.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

/// Which way a change is for the better. Beyond `Metric::better`, fewer hits mean that something broke.
Better better_change(const Metric& metric);

/// Each metric that has a worse direction, at its worst over the clients. Empty for a lone client.
Figures worst_client_figures(const SeedTally& seed);

}  // namespace fairshot::harness
