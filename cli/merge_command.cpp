#include <algorithm>

#include "baseline_option.hpp"
#include "command_line.hpp"
#include "messages/errors.hpp"
#include "outcome.hpp"
#include "play/suite/finished_cases.hpp"
#include "writers/results.hpp"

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
  const auto has_shots = [](const harness::PartialResults& part) { return exists(part.folder / "shots.csv"); };
  const bool with_shots = std::ranges::any_of(parts, has_shots);
  for (const harness::PartialResults& part : parts) {
    if (!with_shots || has_shots(part)) continue;
    throw InputError((part.folder / "shots.csv").string() + ": cannot be read; was that run given --shots?");
  }

  using Purpose = harness::OutputFolder::Purpose;
  harness::OutputFolder folder(out, with_shots ? Purpose::results_with_shots : Purpose::results);
  harness::FinishedCases finished(folder, folder.scratch() / "shards", whole, with_shots);
  for (const harness::PartialResults& part : parts) finished.take_in(part);
  const std::filesystem::path draft = folder.draft();
  finished.copy_clips_to(draft);
  if (with_shots) finished.shots()->write_shots(draft, whole);
  reports::write_results(whole, draft, finished.details(), finished.timing(), baseline.compare(whole));
  folder.publish(finished.recordings());
  folder.discard_progress();
  return present(whole, out);
}

}  // namespace fairshot::cli
