// Plays cases, their seeds in parallel. Results do not depend on the number of threads.
#pragma once

#include "compare/output/manifest.hpp"
#include "compare/results/details.hpp"
#include "compare/results/timing.hpp"
#include "describe/scenario/scenario.hpp"

namespace fairshot::harness {

class OutputFolder;
class ShotSpool;
class TimelineRecorder;
struct Clip;

struct SuiteProgress {
  double share = 0;  ///< Of the work, from 0 to 1.
  std::uint64_t seeds_done = 0, seeds = 0;
};

struct FinishedCase {
  CaseSummary result;
  Timing::OfCase timing;
  CaseDetails details;
  std::vector<std::string> clips;  ///< Recordings of its worst rounds, if they were asked for.
  RecordingNames recordings;
};

/// The callbacks run on the calling thread.
struct SuiteRun {
  unsigned jobs = 1;
  unsigned server_threads = 1;              ///< For each match.
  const ShotSpool* shots = nullptr;         ///< Where to leave each seed's rows, if they are wanted.
  const std::atomic<bool>* stop = nullptr;  ///< Once it is set, cases that are not finished are dropped.
  bool clips = false;
  const OutputFolder* record_in = nullptr;  ///< If every seed is to be recorded.
  std::function<void(FinishedCase)> on_case;
  std::function<void(const SuiteProgress&)> on_progress;  ///< Ten times a second, and after each case.
};

/// The results of a case whose one seed was played elsewhere, as a `LiveMatch` is. `index` is its place in its suite.
FinishedCase summarise_seed(const Case& one, std::size_t index, const SeedTally& tally,
                            const TimelineRecorder& timeline, std::vector<Clip> clips);

/// Plays the cases at the places `chosen`. A seed that throws becomes its case's error, and the others go on.
void play_cases(std::span<const Case> cases, std::span<const std::size_t> chosen, const SuiteRun& run);

}  // namespace fairshot::harness
