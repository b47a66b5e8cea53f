#include "writers/results.hpp"

#include "common/files.hpp"
#include "html/report.hpp"
#include "writers/junit.hpp"

namespace fairshot::reports {

void write_results(const harness::Summary& summary, const std::filesystem::path& folder,
                   const harness::Details& details, const harness::Timing& timing,
                   const std::optional<harness::GateResult>& gate) {
  harness::write_file(folder / "details.json", harness::details_json(summary, details));
  harness::write_file(folder / "summary.json", harness::summary_json(summary));
  harness::write_file(folder / "junit.xml", junit_xml(summary, timing));
  harness::write_file(folder / "summary.md", markdown_report(summary));
  harness::write_file(folder / "report.html", html_report(summary, details, folder, gate ? &*gate : nullptr));
}

}  // namespace fairshot::reports
