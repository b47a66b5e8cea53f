// What `fairshot gate --update` keeps.
#pragma once

#include "compare/gate/thresholds.hpp"
#include "compare/results/summary.hpp"

namespace fairshot::harness {

/// Without what the gate does not read. Throws `InputError`, which starts with `source`, if the run is not fit to be a
/// baseline.
Summary as_baseline(Summary results, std::string_view source, const Thresholds& thresholds = {});

/// The ids of the baseline's cases that `results` lack.
std::vector<std::string> cases_missing_from(const Summary& results, const Summary& baseline);

/// `renewed`, with those cases of `earlier` that it lacks. Throws `InputError`, which starts with `source`, if figures
/// of two versions would then stand side by side.
Summary with_other_cases(Summary renewed, const Summary& earlier, std::string_view source);

}  // namespace fairshot::harness
