// Gathers a suite's results case by case, from play, from shards, or from a run that was stopped.
#pragma once

#include "compare/output/output_folder.hpp"
#include "compare/results/timing.hpp"
#include "play/suite/merge.hpp"
#include "play/suite/runner.hpp"
#include "play/suite/shot_files.hpp"

namespace fairshot::harness {

/// Keeps clips and rows of shots in `store`, a folder of `out`'s, and from `begin` on a checkpoint of every case too.
class FinishedCases {
 public:
  /// `suite` says which build and suite the cases belong to.
  FinishedCases(const OutputFolder& out, std::filesystem::path store, Summary suite, bool with_shots);
  FinishedCases(const FinishedCases&) = delete;
  FinishedCases& operator=(const FinishedCases&) = delete;
  ~FinishedCases();

  /// Takes the cases of a results folder, and copies what belongs to them. Throws `InputError`.
  void take_in(const PartialResults& part);
  /// Takes what a stopped run left, but for cases that have an error or lack their shots or recordings. Throws
  /// `InputError` if it was a run of another suite.
  void resume(bool with_recordings);
  /// Call it before the first `add`.
  void begin();
  void add(FinishedCase finished);

  const Summary& summary() const { return kept_.summary; }
  const Details& details() const { return kept_.details; }
  const Timing& timing() const { return kept_.timing; }
  const RecordingNames& recordings() const { return kept_.recordings; }
  /// Null unless shots are wanted.
  const ShotSpool* shots() const { return shots_ ? &*shots_ : nullptr; }
  void copy_clips_to(const std::filesystem::path& folder) const;

 private:
  struct Cases {
    Summary summary;
    Details details;
    Timing timing;
    RecordingNames recordings;
  };

  static Cases read_cases(const PartialResults& part);
  void keep(Cases cases);
  std::filesystem::path checkpoint(std::size_t number) const;
  void write_checkpoint(const Cases& cases);
  bool is_recorded(const CaseSummary& result) const;

  const OutputFolder& out_;
  std::filesystem::path store_;
  Summary suite_;
  Cases kept_;
  std::optional<ShotSpool> shots_;
  std::size_t checkpoints_ = 0;
};

}  // namespace fairshot::harness
