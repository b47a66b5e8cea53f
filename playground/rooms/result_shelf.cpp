#include "rooms/result_shelf.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "common/files.hpp"
#include "compare/output/output_folder.hpp"
#include "describe/scenario/fingerprints.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "writers/results.hpp"

namespace fairshot::playground {

void check_can_write_in(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::path nearest = absolute(folder);
  while (!exists(symlink_status(nearest, ignored)) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (is_directory(nearest, ignored) && access(nearest.c_str(), W_OK | X_OK) == 0) return;
  throw InputError(
      fmt::format("{}: results cannot go there, because {} is not a folder that can be written; give another --out",
                  folder.string(), nearest.string()));
}

ResultShelf::Shelved ResultShelf::write(std::span<const StretchResult> stretches,
                                        const std::map<std::string, std::string>& extras) {
  if (folder_.empty() || stretches.empty()) return {};
  std::vector<harness::Case> cases;
  harness::Summary summary = harness::new_summary();
  harness::Details details;
  for (const StretchResult& stretch : stretches) {
    summary.cases.emplace_back(stretch.finished.result).index = cases.size();
    details[stretch.scenario.id] = stretch.finished.details;
    cases.push_back(stretch.scenario);
  }
  summary.suite = harness::suite_hash(cases);
  summary.suite_cases = cases.size();

  harness::OutputFolder out(harness::unused_folder(folder_ / cases.front().match.game.name),
                            harness::OutputFolder::Purpose::results);
  const std::filesystem::path draft = out.draft();
  for (std::size_t index = 0; index < stretches.size(); ++index) {
    harness::ClipFolder(draft, summary).write(index, stretches[index].finished.clips);
  }
  reports::write_results(summary, draft, details, {}, std::nullopt);
  for (const auto& [name, text] : extras) harness::write_file(draft / name, text);
  out.publish();

  Shelved shelved{out.path()};
  ++matches_;
  const auto offer = [&](const std::string& name) {
    files_[shelved.urls[name] = fmt::format("results/{}/{}", matches_, name)] = out.path() / name;
  };
  offer("report.html");
  for (const auto& [name, text] : extras) offer(name);
  out_ << reports::terminal_report(summary)
       << printable(fmt::format("\nThe report is {}\n", (out.path() / "report.html").string())) << std::flush;
  return shelved;
}

void ResultShelf::write_files(const std::string& game, const std::map<std::string, std::string>& files) {
  if (folder_.empty() || files.empty()) return;
  const std::filesystem::path folder = harness::unused_folder(folder_ / game);
  create_directories(folder);
  for (const auto& [name, text] : files) harness::write_file(folder / name, text);
  out_ << printable(fmt::format("The inputs are in {}\n", folder.string())) << std::flush;
}

void ResultShelf::report_failure(std::string_view why) {
  has_failed_ = true;
  log_ << printable(fmt::format("a match failed: {}\n", why)) << std::flush;
}

std::optional<std::filesystem::path> ResultShelf::find(const std::string& url) const {
  const auto found = files_.find(url);
  return found == files_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace fairshot::playground
