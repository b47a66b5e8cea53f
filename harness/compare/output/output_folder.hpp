// The one way into a folder that `--out` names. docs/reference/results.md gives the rules that it keeps.
#pragma once

#include <set>
#include <span>

#include "compare/output/manifest.hpp"

namespace fairshot::harness {

/// Holds the folder's lock while it lives. New files are written to `draft()`, and `publish` swaps them in together.
class OutputFolder {
 public:
  enum class Purpose {
    results,             ///< Of `run`, `merge` or `score`. They displace earlier results, and the verdicts on those.
    results_with_shots,  ///< The same, with shots.csv.
    verdicts,            ///< Of `gate --out`. They displace only earlier verdicts.
  };

  /// Makes the folder if need be. Throws `InputError` if it cannot be written, if another process is writing there, or
  /// if a file that would be replaced is not as Fairshot left it. `inputs` are never removed or replaced.
  OutputFolder(std::filesystem::path folder, Purpose purpose, std::span<const std::string> inputs = {});
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return folder_; }
  bool has_results() const { return manifest_.vouches_for(folder_, "summary.json"); }

  /// An empty folder, to fill before `publish`.
  std::filesystem::path draft() const;
  /// `recordings` are those of the new results. If the process dies meanwhile, the next to open the folder completes
  /// it.
  void publish(const RecordingNames& recordings = {});
  /// Gives one file of the present results another text. What they first had stays as `name.earlier`, and goes with
  /// them.
  void amend(const std::string& name, std::string_view text);

  /// A folder for work, which goes with this object.
  std::filesystem::path scratch() const { return work_ / "scratch"; }
  /// Where a run keeps its progress. It outlives a failure or a kill, until `discard_progress`.
  std::filesystem::path progress() const { return work_ / "progress"; }
  void discard_progress() const;

  /// Where to write the recording that should be called `name`: there, if that is free, so that a crash leaves it.
  std::filesystem::path start_recording(const std::string& name) const;
  /// Gives `file` the first of `name` and its numbered variants that loses nothing, and returns that name.
  std::string keep_recording(const std::string& name, const std::filesystem::path& file) const;

 private:
  void lock();
  void release();
  void check_free(const std::string& name) const;
  /// `next` lists what stays beside the draft.
  void swap_in_draft(Manifest next);
  void complete_swap();

  std::filesystem::path folder_, work_;
  Purpose purpose_;
  bool is_new_ = false;
  int descriptor_ = -1;
  Manifest manifest_;
  std::set<std::string> inputs_;  ///< Those that stand where results would.
};

/// `wanted` if nothing is in it, or else the first such of `wanted-2`, `wanted-3` and so on.
std::filesystem::path unused_folder(const std::filesystem::path& wanted);

}  // namespace fairshot::harness
