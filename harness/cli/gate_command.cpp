#include <fmt/core.h>

#include <cerrno>
#include <iostream>

#include "harness/cli/command_line.hpp"
#include "harness/cli/outcome.hpp"
#include "harness/gate/gate.hpp"
#include "harness/support/files.hpp"
#include "harness/support/input_error.hpp"
#include "harness/support/text.hpp"
#include "reports/gate_report.hpp"
#include "reports/html/report.hpp"

namespace fairshot::cli {
namespace {

using harness::Summary;

Summary read_gated(const std::string& path) {
  Summary summary = harness::read_summary(path);
  if (summary.cases.empty()) throw harness::InputError(path + ": has no cases to compare");
  return summary;
}

void update_baseline(const std::filesystem::path& path, const std::string& current_path,
                     const harness::Thresholds& thresholds) {
  const Summary current = as_baseline(read_gated(current_path), current_path);
  if (is_directory(path) || exists(path.parent_path() / "junit.xml")) {
    throw harness::InputError(path.string() +
                              ": --update would replace a run's results; name the baseline's file first");
  }
  // Reading it shows what is being accepted, and spares a file that is no baseline.
  if (exists(path)) {
    std::cout << reports::gate_terminal(run_gate(harness::read_summary(path), current, thresholds), "", false);
  }
  if (path.has_parent_path()) create_directories(path.parent_path());
  harness::write_file(path, summary_json(current));
  std::cout << harness::printable(fmt::format("{} now holds the results of {}.\n", path.string(), current_path));
}

}  // namespace

int gate_command(const Arguments& arguments) {
  std::string baseline_path, current_path, thresholds_path, out;
  bool update = false, all_checks = false, json = false;
  CommandLine line("gate BASELINE.json CURRENT.json [OPTIONS]",
                   "Compares a run's summary.json, or its folder, with a baseline. Fails unless every case passes.");
  line.positional("BASELINE.json", baseline_path)
      .positional("CURRENT.json", current_path)
      .text("thresholds", "FILE", thresholds_path, "a TOML file of the smallest effects that matter")
      .text("out", "DIR", out, "also write gate.html (the report), gate.xml (JUnit), gate.md and gate.json there")
      .flag("all", all_checks, "list every metric of every case")
      .flag("json", json, "print JSON")
      .flag("update", update, "make CURRENT the baseline");
  if (!line.parse(arguments)) return exit_fine;
  const harness::Thresholds thresholds =
      thresholds_path.empty() ? harness::Thresholds() : harness::read_thresholds(thresholds_path);
  if (update) {
    if (json || all_checks || !out.empty())
      line.fail("--update writes only the baseline: leave out --out, --all and --json");
    update_baseline(baseline_path, current_path, thresholds);
    return exit_fine;
  }

  const std::string update_command = fmt::format("{} gate {} {} --update", harness::shell_word(program_invocation_name),
                                                 harness::shell_word(baseline_path), harness::shell_word(current_path));
  if (!std::filesystem::exists(baseline_path)) {
    throw harness::InputError(
        fmt::format("{}: there is no such baseline; to make it: {}", baseline_path, update_command));
  }
  const Summary baseline = read_gated(baseline_path), current = read_gated(current_path);
  if (baseline.toolchain != current.toolchain) {
    std::cerr << harness::printable(
        fmt::format("The baseline was made with {} and these results with {}, so the same "
                    "seeds may play different matches.\n",
                    baseline.toolchain, current.toolchain));
  }
  const harness::GateResult result = run_gate(baseline, current, thresholds);
  if (!out.empty()) {
    const std::filesystem::path folder = out;
    prepare_results_folder(folder);
    harness::write_file(folder / "gate.xml", reports::gate_junit(result));
    harness::write_file(folder / "gate.md", reports::gate_markdown(result, update_command));
    harness::write_file(folder / "gate.json", reports::gate_json(result));
    const std::filesystem::path played = harness::results_folder_of(current_path);
    harness::write_file(folder / "gate.html",
                        reports::html_report(current, harness::read_details(played, current), played, &result));
  }
  std::cout << (json ? reports::gate_json(result) : reports::gate_terminal(result, update_command, all_checks));
  if (!result.passed()) {
    const std::string page = (std::filesystem::path(out) / "gate.html").string();
    std::cout << std::flush;
    std::cerr << (out.empty() ? "With --out DIR, DIR/gate.html shows why, with replays of the worst rounds.\n"
                              : harness::printable("To see why, open " + page + '\n'));
  }
  return result.passed() ? exit_fine : exit_check_failed;
}

}  // namespace fairshot::cli
