// `--baseline`, for the commands that write report.html.
#pragma once

#include "command_line.hpp"
#include "compare/gate/gate.hpp"

namespace fairshot::cli {

class BaselineOption {
 public:
  void declare(CommandLine& line);
  /// After `parse`, and before any time is spent. Throws `InputError`.
  void read(const CommandLine& line);
  /// The gate's verdicts, if there is a baseline.
  std::optional<harness::GateResult> compare(const harness::Summary& results) const;

 private:
  std::string path_, thresholds_path_;
  std::optional<harness::Summary> baseline_;
  harness::Thresholds thresholds_;
};

}  // namespace fairshot::cli
