// The bulky parts of the report. Each kind has a budget of bytes, so that 500 cases still make a file to pass around.
#pragma once

#include "compare/results/details.hpp"

namespace fairshot::reports {

/// Adds what still fits to a case's part of the page, and notes there what did not. The first cases served get most.
class Exhibits {
 public:
  Exhibits(std::filesystem::path results_folder, const harness::Summary& summary)
      : folder_(std::move(results_folder)), summary_(summary) {}

  void add_timeline(nlohmann::json& page, const harness::Timeline& timeline);
  /// A round of `suspected_cause` comes before the others.
  void add_worst_rounds(nlohmann::json& page, const harness::CaseSummary& result, std::string_view suspected_cause);
  bool has_replays() const { return replay_bytes_ > 0; }

 private:
  std::filesystem::path folder_;
  const harness::Summary& summary_;
  std::size_t replay_bytes_ = 0, timeline_bytes_ = 0;
};

}  // namespace fairshot::reports
