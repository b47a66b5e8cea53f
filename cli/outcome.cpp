#include "outcome.hpp"

#include <cerrno>
#include <iostream>

#include "commands.hpp"
#include "messages/text.hpp"
#include "writers/results.hpp"

namespace fairshot::cli {

int present(const harness::Summary& summary, const std::filesystem::path& folder) {
  // As it was called, so that a printed command works when pasted.
  std::cout << reports::terminal_report(summary, program_invocation_name) << std::flush;
  std::cerr << "Results are in " << printable(folder.string()) << ": open report.html\n";
  int status = exit_fine;
  for (const harness::CaseSummary& result : summary.cases) {
    if (!result.error.empty()) {
      std::cerr << printable("fairshot: " + result.id + ": " + result.error) << '\n';
      status = exit_other_failure;
    } else if (!result.passed && status == exit_fine) {
      status = exit_check_failed;
    }
  }
  return status;
}

}  // namespace fairshot::cli
