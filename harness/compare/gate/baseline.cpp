#include "compare/gate/baseline.hpp"

#include <fmt/format.h>

#include <set>

#include "compare/gate/seed_shift.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

/// Empty if it is fit.
std::string unfitness_of(const CaseSummary& result, const Thresholds& thresholds) {
  if (!result.error.empty()) return "has no result to keep: " + result.error;
  if (!result.failure.empty()) return "failed: " + result.failure;
  if (!result.passed) return "broke its limits; mend it, or change the limits";
  if (const std::size_t draws = independent_seeds(result); draws < thresholds.min_seeds) {
    return fmt::format("has too few seeds to compare with: {}, of the {} needed{}", draws, thresholds.min_seeds,
                       result.mirrored ? ", as a mirrored pair counts as one" : "");
  }
  return "";
}

}  // namespace

Summary as_baseline(Summary results, std::string_view source, const Thresholds& thresholds) {
  if (results.cases.size() < results.suite_cases) {
    throw InputError(fmt::format("{}: holds {} of its suite's {} cases; merge the shards, or finish the run, first",
                                 source, results.cases.size(), results.suite_cases));
  }
  for (CaseSummary& result : results.cases) {
    if (const std::string unfitness = unfitness_of(result, thresholds); !unfitness.empty()) {
      throw InputError(fmt::format("{}: cannot be a baseline, since the case '{}' {}", source, result.id, unfitness));
    }
    result.clients.clear();
    result.weapons.clear();
    result.limits.clear();
    if (result.groups.size() == 1) result.groups[0].per_seed.clear();
  }
  return results;
}

std::vector<std::string> cases_missing_from(const Summary& results, const Summary& baseline) {
  std::set<std::string_view> played;
  for (const CaseSummary& result : results.cases) played.insert(result.id);
  std::vector<std::string> missing;
  for (const CaseSummary& result : baseline.cases) {
    if (!played.contains(result.id)) missing.push_back(result.id);
  }
  return missing;
}

Summary with_other_cases(Summary renewed, const Summary& earlier, std::string_view source) {
  const std::vector<std::string> missing = cases_missing_from(renewed, earlier);
  if (missing.empty()) return renewed;
  if (renewed.metrics_version != earlier.metrics_version) {
    throw InputError(
        fmt::format("{}: its case '{}' is not in these results, and cannot be kept, since the metrics' definitions "
                    "have changed; play the whole suite, or give --drop-missing",
                    source, missing.front()));
  }
  std::vector<CaseSummary> cases = earlier.cases;
  std::map<std::string, std::size_t> places;
  for (const CaseSummary& result : cases) places.emplace(result.id, places.size());
  for (CaseSummary& result : renewed.cases) {
    const std::size_t place = places.emplace(result.id, places.size()).first->second;
    cases.resize(places.size());
    cases[place] = std::move(result);
  }
  for (std::size_t index = 0; index < cases.size(); ++index) cases[index].index = index;
  renewed.suite = earlier.suite;
  renewed.suite_cases = cases.size();
  renewed.cases = std::move(cases);
  return renewed;
}

}  // namespace fairshot::harness
