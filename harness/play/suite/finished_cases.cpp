#include "play/suite/finished_cases.hpp"

#include <algorithm>

#include "common/files.hpp"
#include "messages/errors.hpp"
#include "play/recording/clips.hpp"

namespace fairshot::harness {
namespace {

namespace fs = std::filesystem;

}  // namespace

FinishedCases::FinishedCases(const OutputFolder& out, fs::path store, Summary suite, bool with_shots)
    : out_(out), store_(std::move(store)), suite_(std::move(suite)) {
  suite_.cases.clear();
  suite_.unplayed.clear();
  kept_.summary = suite_;
  if (with_shots) shots_.emplace(store_ / "shots");
}

FinishedCases::~FinishedCases() {
  std::error_code ignored;
  const bool has_begun = exists(checkpoint(0) / "summary.json", ignored);
  if (!has_begun || (checkpoints_ == 1 && kept_.summary.cases.empty())) remove_all(store_, ignored);
}

FinishedCases::Cases FinishedCases::read_cases(const PartialResults& part) {
  return {part.summary, read_details(part.folder, part.summary), read_timing(part.folder),
          read_manifest(part.folder).recordings};
}

void FinishedCases::keep(Cases cases) {
  std::vector<CaseSummary>& all = kept_.summary.cases;
  for (CaseSummary& result : cases.summary.cases) {
    const auto place = std::ranges::lower_bound(all, result.index, {}, &CaseSummary::index);
    if (place != all.end() && place->index == result.index) {
      *place = std::move(result);
    } else {
      all.insert(place, std::move(result));
    }
  }
  for (auto& [id, details] : cases.details) kept_.details[id] = std::move(details);
  for (auto& [wanted, name] : cases.recordings) kept_.recordings[wanted] = std::move(name);
  kept_.timing.cases.insert(kept_.timing.cases.end(), cases.timing.cases.begin(), cases.timing.cases.end());
}

void FinishedCases::take_in(const PartialResults& part) {
  Cases cases = read_cases(part);
  if (shots_ && exists(part.folder / "shots.csv")) shots_->take_in(part.folder / "shots.csv", part.summary);
  ClipFolder(store_, suite_).take_in(part.folder, part.summary);
  std::erase_if(cases.recordings, [&](const auto& entry) { return !is_plain_file(part.folder / entry.second); });
  if (!equivalent(part.folder, out_.path())) {
    for (auto& [wanted, name] : cases.recordings) name = out_.keep_recording(wanted, part.folder / name);
  }
  keep(std::move(cases));
}

void FinishedCases::resume(bool with_recordings) {
  const auto checked = [&](const fs::path& folder) {
    PartialResults part{out_.path(), read_summary(folder)};
    check_same_suite(part, suite_, "this run");
    part.folder = folder;
    return part;
  };
  for (; exists(checkpoint(checkpoints_) / "summary.json"); ++checkpoints_) {
    keep(read_cases(checked(checkpoint(checkpoints_))));
  }
  // Beside checkpoints, the folder's results are those same cases or an earlier run's.
  if (checkpoints_ == 0 && out_.has_results()) take_in(checked(out_.path()));
  std::erase_if(kept_.summary.cases, [&](const CaseSummary& result) {
    // An error's cause may have passed, as a full disk does.
    return !result.error.empty() || (shots_ && !shots_->has(result)) || (with_recordings && !is_recorded(result));
  });
}

bool FinishedCases::is_recorded(const CaseSummary& result) const {
  return std::ranges::all_of(result.per_seed, [&](const SeedFigures& played) {
    const auto found = kept_.recordings.find(recording_name(result.index, result.id, played.seed));
    return found != kept_.recordings.end() && exists(out_.path() / found->second);
  });
}

void FinishedCases::begin() {
  if (checkpoints_ == 0) write_checkpoint(kept_);
}

void FinishedCases::add(FinishedCase finished) {
  ClipFolder(store_, suite_).write(finished.result.index, finished.clips);
  Cases one{.summary = suite_, .recordings = std::move(finished.recordings)};
  one.details[finished.result.id] = std::move(finished.details);
  one.timing.cases.push_back(std::move(finished.timing));
  one.summary.cases.push_back(std::move(finished.result));
  write_checkpoint(one);
  keep(std::move(one));
}

fs::path FinishedCases::checkpoint(std::size_t number) const { return store_ / std::to_string(number); }

void FinishedCases::write_checkpoint(const Cases& cases) {
  const fs::path folder = checkpoint(checkpoints_);
  create_directories(folder);
  write_file(folder / "details.json", details_json(cases.summary, cases.details));
  write_file(folder / "timing.json", timing_json(cases.timing));
  write_manifest(folder, {.recordings = cases.recordings});
  // Last, since it is what makes the checkpoint count.
  write_file(folder / "summary.json", summary_json(cases.summary));
  ++checkpoints_;
}

void FinishedCases::copy_clips_to(const fs::path& folder) const {
  ClipFolder(folder, suite_).take_in(store_, kept_.summary);
}

}  // namespace fairshot::harness
