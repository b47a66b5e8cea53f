// Plays cases, their seeds in parallel. Results do not depend on the number of threads.
#pragma once

#include "harness/results/details.hpp"
#include "harness/scenario/scenario.hpp"

namespace fairshot::harness {

class ShotSpool;

struct SuiteProgress {
  double share = 0;  ///< Of the work, from 0 to 1.
  std::uint64_t seeds_done = 0, seeds = 0;
};

struct FinishedCase {
  CaseSummary result;
  double busy_s = 0;  ///< Wall-clock time, summed over its seeds.
  CaseDetails details;
  std::vector<std::string> clips;  ///< Recordings of its worst rounds, if they were asked for.
};

/// The callbacks run on the calling thread.
struct SuiteRun {
  unsigned jobs = 1;
  const ShotSpool* shots = nullptr;         ///< Where to leave each seed's rows, if they are wanted.
  const std::atomic<bool>* stop = nullptr;  ///< Once it is set, cases that are not finished are dropped.
  bool clips = false;
  std::filesystem::path record_in;  ///< The results folder, if every seed is to be recorded.
  std::function<void(FinishedCase)> on_case;
  std::function<void(const SuiteProgress&)> on_progress;  ///< About ten times a second.
};

/// Plays the cases at the places `chosen`. A seed that throws becomes its case's error, and the others go on.
void play_cases(std::span<const Case> cases, std::span<const std::size_t> chosen, const SuiteRun& run);

}  // namespace fairshot::harness
