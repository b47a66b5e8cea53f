#include "reports/results.hpp"

#include "harness/support/files.hpp"
#include "reports/junit.hpp"

namespace fairshot::reports {

void write_results(const harness::Summary& summary, const std::filesystem::path& folder) {
  create_directories(folder);
  harness::write_file(folder / "summary.json", harness::summary_json(summary));
  harness::write_file(folder / "junit.xml", junit_xml(summary));
  harness::write_file(folder / "summary.md", markdown_report(summary));
}

}  // namespace fairshot::reports
