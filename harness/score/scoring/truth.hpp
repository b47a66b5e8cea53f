// What truly happened in a match, as far as it is final. All clients' scorers share it.
#pragma once

#include "score/scoring/interest.hpp"
#include "score/scoring/kill_ledger.hpp"
#include "score/scoring/true_paths.hpp"

namespace fairshot::harness {

struct Truth {
  /// A client that catches up after a stall draws ticks that are already final.
  static constexpr double kept_s = 2;

  explicit Truth(const ScoringRules& rules) : scenes(rules), paths(rules, scenes, rules.ticks_in(kept_s)) {}

  SceneHistory scenes;
  TruePaths paths;
  KillLedger kills;
  Interest interest;
};

}  // namespace fairshot::harness
