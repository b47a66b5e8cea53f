#include <fmt/format.h>

#include <iostream>

#include "command_line.hpp"
#include "common/files.hpp"
#include "compare/gate/baseline.hpp"
#include "compare/gate/gate.hpp"
#include "compare/output/output_folder.hpp"
#include "games.hpp"
#include "html/report.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "text/wording.hpp"
#include "writers/gate_report.hpp"

namespace fairshot::cli {
namespace {

using harness::Summary;

Summary read_gated(const std::string& path) {
  Summary summary = harness::read_summary(path);
  if (summary.cases.empty()) throw InputError(path + ": has no cases to compare");
  return summary;
}

void update_baseline(const std::string& path, const std::string& current_path, const harness::Thresholds& thresholds,
                     bool drop_missing) {
  const std::filesystem::path file = harness::link_target(path);
  if (is_directory(file) ||
      harness::read_manifest(harness::results_folder_of(file)).digests.contains(file.filename().string())) {
    throw InputError(path + ": --update would replace a run's results; name the baseline's file first");
  }
  Summary renewed = as_baseline(read_gated(current_path), current_path, thresholds);
  std::string report;
  // Reading it shows what is being accepted, and spares a file that is no baseline.
  if (exists(file)) {
    const Summary earlier = harness::read_summary(path);
    report = reports::gate_terminal(run_gate(earlier, renewed, thresholds), "", false);
    if (const std::size_t missing = cases_missing_from(renewed, earlier).size(); missing > 0) {
      report += fmt::format("These results lack {} of the baseline: {}.\n", reports::counted(missing, "case"),
                            drop_missing ? "dropped" : "kept, since --drop-missing was not given");
    }
    if (!drop_missing) renewed = with_other_cases(std::move(renewed), earlier, path);
  }
  std::error_code reported_below;
  create_directories(file.parent_path(), reported_below);
  harness::write_named_file(path, summary_json(renewed));
  std::cout << report << printable(fmt::format("{} now holds the results of {}.\n", path, current_path));
}

void write_verdicts(harness::OutputFolder& folder, const harness::GateResult& result, const std::string& update_command,
                    const Summary& current, const std::filesystem::path& played) {
  const std::filesystem::path draft = folder.draft();
  harness::write_file(draft / "gate.xml", reports::gate_junit(result));
  harness::write_file(draft / "gate.md", reports::gate_markdown(result, update_command));
  harness::write_file(draft / "gate.json", reports::gate_json(result));
  harness::write_file(draft / "gate.html",
                      reports::html_report(current, harness::read_details(played, current), played, &result));
  folder.publish();
}

}  // namespace

int gate_command(const Arguments& arguments) {
  std::string baseline_path, current_path, thresholds_path, out;
  bool update = false, drop_missing = false, all_checks = false, json = false;
  CommandLine line("gate BASELINE.json CURRENT.json [OPTIONS]",
                   "Compares a run's summary.json, or its folder, with a baseline. Fails unless every case passes.");
  line.positional("BASELINE.json", baseline_path)
      .positional("CURRENT.json", current_path)
      .text("thresholds", "FILE", thresholds_path, "a TOML file of the smallest effects that matter")
      .text("out", "DIR", out, "also write gate.html (the report), gate.xml (JUnit), gate.md and gate.json there")
      .flag("all", all_checks, "list every metric of every case")
      .flag("json", json, "print JSON")
      .flag("update", update, "make CURRENT the baseline, which keeps the cases that CURRENT lacks")
      .flag("drop-missing", drop_missing, "with --update, drop those cases");
  if (!line.parse(arguments)) return exit_fine;
  const harness::Thresholds thresholds =
      thresholds_path.empty() ? harness::Thresholds() : harness::read_thresholds(thresholds_path);
  if (drop_missing && !update) line.fail("--drop-missing is for use with --update");
  if (update) {
    if (json || all_checks || !out.empty())
      line.fail("--update writes only the baseline: leave out --out, --all and --json");
    update_baseline(baseline_path, current_path, thresholds, drop_missing);
    return exit_fine;
  }

  std::string update_command =
      fmt::format("{} gate {} {} --update", invoked_as(), shell_word(baseline_path), shell_word(current_path));
  if (!thresholds_path.empty()) update_command += " --thresholds " + shell_word(thresholds_path);
  if (!std::filesystem::exists(baseline_path)) {
    throw InputError(fmt::format("{}: there is no such baseline; to make it: {}", baseline_path, update_command));
  }
  std::optional<harness::OutputFolder> folder;
  if (!out.empty()) folder.emplace(out, harness::OutputFolder::Purpose::verdicts);
  const Summary baseline = read_gated(baseline_path), current = read_gated(current_path);
  if (baseline.toolchain != current.toolchain) {
    std::cerr << printable(
        fmt::format("The baseline was made with {} and these results with {}, so the same "
                    "seeds may play different matches.\n",
                    baseline.toolchain, current.toolchain));
  }
  const harness::GateResult result = run_gate(baseline, current, thresholds);
  if (folder) write_verdicts(*folder, result, update_command, current, harness::results_folder_of(current_path));
  std::cout << (json ? reports::gate_json(result) : reports::gate_terminal(result, update_command, all_checks));
  if (!result.passed()) {
    const std::string page = (std::filesystem::path(out) / "gate.html").string();
    std::cout << std::flush;
    std::cerr << (out.empty() ? "With --out DIR, DIR/gate.html shows why, with replays of the worst rounds.\n"
                              : printable("To see why, open " + page + '\n'));
  }
  return result.passed() ? exit_fine : exit_check_failed;
}

}  // namespace fairshot::cli
