// A match that some of its clients never played proves nothing, however fair it was for the rest.
#pragma once

#include "compare/results/summary.hpp"
#include "play/match/match_spec.hpp"

namespace fairshot::harness {

/// Takes seeds in any order, with the same result.
class AbsentClients {
 public:
  explicit AbsentClients(const MatchSpec& match) : match_(match) {}

  void add(const SeedTally& seed);
  /// Fails the case if any client was absent from any seed.
  void judge(CaseSummary& result) const;

 private:
  const MatchSpec& match_;
  std::uint64_t seeds_ = 0, first_seed_ = 0;
  std::string first_absence_;
};

}  // namespace fairshot::harness
