// Shot logs as the same results that a run gives.
#pragma once

#include "compare/results/summary.hpp"
#include "score/logs/shot_log.hpp"
#include "toml/toml_value.hpp"

namespace fairshot::harness {

/// The `--set` keys of `fairshot score`.
struct LogOptions {
  std::string name = "shots";  ///< Of the case, for rows that give none.
  std::optional<double> fair_distance_m;
  std::optional<std::string> miss;
  std::optional<TomlValue> limits;  ///< As a scenario's `[limits]`.
};

/// Each is "KEY=VALUE". Throws `InputError`.
LogOptions read_log_options(std::span<const std::string> sets);

/// `log` must be finished. Sets `notes` to what its owner should know about it. Throws `InputError`.
Summary score_log(const ShotLog& log, const LogOptions& options, std::vector<std::string>& notes);

}  // namespace fairshot::harness
