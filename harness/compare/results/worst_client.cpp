#include "compare/results/worst_client.hpp"

#include <algorithm>
#include <cmath>

namespace fairshot::harness {

Better better_change(const Metric& metric) {
  return metric.name == "contested" || metric.name == "hit_rate" ? Better::higher : metric.better;
}

Figures worst_client_figures(const SeedTally& seed) {
  Figures worst;
  if (seed.clients.size() < 2) return worst;
  // One unfair round of one would make a score of 0, and the worst client's figures mere noise.
  constexpr std::uint64_t telling_rounds = 5;
  std::uint64_t contested = 0;
  for (const ClientTally& client : seed.clients) contested += client.tally.shots.contested;
  const std::uint64_t enough = std::min(telling_rounds, contested / seed.clients.size());

  for (const ClientTally& client : seed.clients) {
    Tally telling = client.tally;
    if (telling.shots.contested < enough) telling.shots = {};
    for (const Metric& metric : metrics()) {
      const Better better = better_change(metric);
      if (better == Better::neither) continue;
      // To have few hits is just what these are watched for.
      const bool counts_hits = metric.better == Better::neither;
      const std::optional<double> value = metric.value(counts_hits ? client.tally : telling);
      if (!value || !std::isfinite(*value)) continue;
      double& kept = worst.try_emplace(std::string(metric.name), *value).first->second;
      kept = better == Better::higher ? std::min(kept, *value) : std::max(kept, *value);
    }
  }
  return worst;
}

}  // namespace fairshot::harness
