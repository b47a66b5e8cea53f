#include "harness/cli/outcome.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <iostream>

#include "harness/cli/commands.hpp"
#include "harness/support/files.hpp"
#include "harness/support/input_error.hpp"
#include "harness/support/text.hpp"
#include "reports/results.hpp"

namespace fairshot::cli {

void prepare_results_folder(const std::filesystem::path& folder) {
  try {
    create_directories(folder);
    const harness::AtomicFile never_committed(folder / "summary.json");
  } catch (const std::system_error& error) {
    throw harness::InputError("--out " + folder.string() +
                              ": results cannot be written there: " + error.code().message());
  }
}

void remove_old_reports(const std::filesystem::path& folder) {
  if (!exists(folder / "summary.json")) return;
  remove(folder / "timing.json");
  // A gate.json without the others may be a baseline.
  const std::array gate_files{folder / "gate.html", folder / "gate.xml", folder / "gate.md", folder / "gate.json"};
  if (!std::ranges::all_of(gate_files, [](const auto& file) { return exists(file); })) return;
  for (const std::filesystem::path& file : gate_files) remove(file);
}

int present(const harness::Summary& summary, const std::filesystem::path& folder) {
  // As it was called, so that a printed command works when pasted.
  std::cout << reports::terminal_report(summary, program_invocation_name) << std::flush;
  std::cerr << "Results are in " << harness::printable(folder.string()) << ": open report.html\n";
  int status = exit_fine;
  for (const harness::CaseSummary& result : summary.cases) {
    if (!result.error.empty()) {
      std::cerr << harness::printable("fairshot: " + result.id + ": " + result.error) << '\n';
      status = exit_other_failure;
    } else if (!result.passed && status == exit_fine) {
      status = exit_check_failed;
    }
  }
  return status;
}

}  // namespace fairshot::cli
