#include <algorithm>

#include "harness/cli/baseline_option.hpp"
#include "harness/cli/command_line.hpp"
#include "harness/cli/outcome.hpp"
#include "harness/recording/clips.hpp"
#include "harness/suite/merge.hpp"
#include "harness/suite/shot_files.hpp"
#include "reports/results.hpp"

namespace fairshot::cli {

int merge_command(const Arguments& arguments) {
  std::vector<std::string> folders;
  std::string out;
  CommandLine line("merge DIR... --out DIR",
                   "Joins the results of `fairshot run --shard` into those that one run would have written.");
  line.positional("DIR", folders).text("out", "DIR", out, "where the whole suite's results go").required();
  BaselineOption baseline;
  baseline.declare(line);
  if (!line.parse(arguments)) return exit_fine;
  baseline.read(line);

  std::vector<harness::PartialResults> parts;
  for (const std::string& folder : folders) {
    const std::filesystem::path path = folder;
    // Read first: it explains a path that is not there.
    harness::Summary summary = harness::read_summary(path);
    parts.push_back({harness::results_folder_of(path), std::move(summary)});
  }
  const harness::Summary whole = harness::merged(parts);
  harness::Details details;
  for (const harness::PartialResults& part : parts) details.merge(harness::read_details(part.folder, part.summary));

  prepare_results_folder(out);
  std::optional<harness::ShotSpool> shots;
  if (std::any_of(parts.begin(), parts.end(), [](auto& part) { return exists(part.folder / "shots.csv"); })) {
    shots.emplace(out);
    for (const harness::PartialResults& part : parts) shots->take_in(part.folder, part.summary);
    shots->write_shots(whole);
  } else {
    harness::remove_old_shots(out);
  }
  const harness::ClipFolder clips(out, whole);
  for (const harness::PartialResults& part : parts) clips.take_in(part.folder, part.summary);
  clips.keep_only(whole);
  const auto in_place = std::ranges::find_if(parts, [&](auto& part) { return equivalent(part.folder, out); });
  keep_only_recordings(out, in_place != parts.end() ? in_place->summary : harness::Summary());
  for (const harness::PartialResults& part : parts) take_in_recordings(out, part.folder, part.summary);
  remove_old_reports(out);
  reports::write_results(whole, out, details, baseline.compare(whole));
  return present(whole, out);
}

}  // namespace fairshot::cli
