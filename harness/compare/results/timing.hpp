// Wall-clock figures, which are kept out of summary.json so that it stays the same from run to run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fairshot::harness {

struct Timing {
  struct OfCase {
    std::string id;
    double busy_s = 0, simulated_s = 0;  ///< Each summed over its seeds.
  };

  unsigned jobs = 1;
  double wall_s = 0;
  double writing_s = 0;  ///< The part of it spent on report.html and the other results, saves along the way included.
  std::vector<OfCase> cases;  ///< As they finished.
};

/// The text of timing.json.
std::string timing_json(const Timing& timing);
/// The cases' times alone. Empty if `folder` has no timing.json that can be understood.
Timing read_timing(const std::filesystem::path& folder);

}  // namespace fairshot::harness
