#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <iostream>
#include <set>

#include "harness/cli/baseline_option.hpp"
#include "harness/cli/command_line.hpp"
#include "harness/cli/games.hpp"
#include "harness/cli/outcome.hpp"
#include "harness/cli/progress_bar.hpp"
#include "harness/cli/stop_signal.hpp"
#include "harness/recording/clips.hpp"
#include "harness/results/timing.hpp"
#include "harness/scenario/fingerprints.hpp"
#include "harness/suite/merge.hpp"
#include "harness/suite/runner.hpp"
#include "harness/suite/selection.hpp"
#include "harness/suite/shot_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "reports/results.hpp"

namespace fairshot::cli {
namespace {

using namespace harness;

struct RunRequest {
  std::vector<std::filesystem::path> paths;
  ScenarioOptions scenario;
  std::vector<std::string> case_ids;
  Shard shard;
  std::filesystem::path out;
  unsigned jobs = 1;
  bool shots = false, record = false, list = false, resume = false;
  BaselineOption baseline;
};

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::optional<RunRequest> parse_run(const Arguments& arguments, GameList& games) {
  RunRequest request{.jobs = usable_cores()};
  ScenarioOptions& scenario = request.scenario;
  std::vector<std::string> paths;
  std::string out, shard = "1/1", transport = "virtual";
  CommandLine line("run SCENARIO|FOLDER... [OPTIONS]",
                   "Plays scenarios through the netcode, scores every round, and checks their limits.\n"
                   "A name from `fairshot scenarios`, such as demo or fairness, works from any folder.");
  line.positional("SCENARIO", paths)
      .text("out", "DIR", out, "where results go (results, or results/seed-N with --seed)")
      .texts("set", "KEY=VALUE", scenario.sets, "change a key: netcode.policy=rewind, link.rtt_ms=200")
      .number("seeds", "N", scenario.seeds, 1, max_case_seeds, "how many seeds each case plays")
      .number("seed", "N", scenario.first_seed, 0, max_first_seed + max_case_seeds,
              "play this seed alone, or --seeds from it on")
      .number("jobs", "N", request.jobs, 1, 1024, "seeds played at once (every core); results do not depend on it")
      .texts("case", "ID", request.case_ids, "play only this case, or this scenario's cases")
      .flag("list", request.list, "check the scenarios and print their cases' ids, without playing")
      .flag("shots", request.shots, "also write shots.csv, with a row for each round")
      .flag("record", request.record, "also record each seed whole, for `fairshot view`")
      .text("shard", "I/N", shard, "play part I of N, for `fairshot merge`")
      .flag("resume", request.resume, "keep the cases that an interrupted run left in --out")
      .text("transport", "NAME", transport, "virtual, or enet for real sockets on the real clock");
  request.baseline.declare(line);
  games.declare(line);
  if (!line.parse(arguments)) return std::nullopt;
  request.baseline.read(line);
  games.load(scenario);

  const std::vector<std::string> transports = {"virtual", "enet"};
  if (std::count(transports.begin(), transports.end(), transport) == 0) {
    line.fail(fmt::format("unknown --transport '{}'{}", transport, suggestion(transport, transports)));
  }
  scenario.transport = transport == "enet" ? harness::Transport::enet : harness::Transport::virtual_link;
  if (scenario.first_seed && !scenario.seeds) scenario.seeds = 1;
  request.paths.assign(paths.begin(), paths.end());
  request.shard = parse_shard(shard);
  // Looking into one seed must not replace the results that pointed to it.
  request.out = !out.empty()          ? out
                : scenario.first_seed ? fmt::format("results/seed-{}", *scenario.first_seed)
                                      : "results";
  return request;
}

bool is_recorded(const CaseSummary& result, const std::filesystem::path& out) {
  return std::ranges::all_of(result.per_seed, [&](const SeedFigures& played) {
    return exists(recording_path(out, result.index, result.id, played.seed));
  });
}

void point_to_worst_recording(const Summary& summary, const std::filesystem::path& out) {
  std::filesystem::path worst;
  double lowest = std::numeric_limits<double>::infinity();
  for (const CaseSummary& result : summary.cases) {
    for (const SeedFigures& played : result.per_seed) {
      const double score = find_figure(played.metrics, "score").value_or(std::numeric_limits<double>::max());
      if (score >= lowest) continue;
      lowest = score;
      worst = recording_path(out, result.index, result.id, played.seed);
    }
  }
  if (worst.empty()) return;
  std::cerr << printable(fmt::format("To watch the seed with the lowest score: {} view {}\n",
                                     shell_word(program_invocation_name), shell_word(worst.string())));
}

/// Takes the cases that are already in `request.out` into `summary`, and out of `chosen`.
void resume_run(const RunRequest& request, const ShotSpool* shots, Summary& summary, std::vector<std::size_t>& chosen) {
  if (!exists(request.out / "summary.json")) return;
  PartialResults earlier{request.out, read_summary(request.out)};
  check_same_suite(earlier, summary, "this run");
  if (shots != nullptr) shots->take_in(request.out, earlier.summary);
  summary.cases = std::move(earlier.summary.cases);
  // The cause may have passed, as a full disk does.
  std::erase_if(summary.cases, [](const CaseSummary& result) { return !result.error.empty(); });
  if (request.record) std::erase_if(summary.cases, [&](auto& result) { return !is_recorded(result, request.out); });
  std::set<std::size_t> done;
  for (const CaseSummary& result : summary.cases) done.insert(result.index);
  std::erase_if(chosen, [&](std::size_t index) { return done.contains(index); });
}

/// Collects finished cases, and saves them as it goes, so that even a killed run keeps them.
class RunRecord {
 public:
  RunRecord(Summary summary, const RunRequest& request)
      : summary_(std::move(summary)), out_(request.out), baseline_(request.baseline) {
    if (request.resume) details_ = read_details(out_, summary_);
    timing_.jobs = request.jobs;
  }

  double elapsed_s() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  const Summary& summary() const { return summary_; }

  void add(FinishedCase finished, const Case& played) {
    const double simulated_s = (played.match.warmup_s + played.match.duration_s) * played.seeds;
    timing_.cases.push_back({played.id, finished.busy_s, simulated_s});
    details_[played.id] = std::move(finished.details);
    ClipFolder(out_, summary_).write(finished.result.index, finished.clips);
    const auto place = std::partition_point(summary_.cases.begin(), summary_.cases.end(),
                                            [&](auto& other) { return other.index < finished.result.index; });
    summary_.cases.insert(place, std::move(finished.result));
    has_unsaved_ = true;
  }

  /// Spends at most a fiftieth of the time saving.
  void save_if_due() {
    const double before_s = elapsed_s();
    if (!has_unsaved_ || before_s < next_save_s_) return;
    save();
    next_save_s_ = before_s + 50 * (elapsed_s() - before_s);
  }

  void finish(const ShotSpool* shots) {
    save();
    ClipFolder(out_, summary_).keep_only(summary_);
    if (shots != nullptr) shots->write_shots(summary_);
    timing_.wall_s = elapsed_s();
    write_file(out_ / "timing.json", timing_json(timing_));
  }

 private:
  void save() {
    const double before_s = elapsed_s();
    remove_old_shots(out_);
    remove_old_reports(out_);
    reports::write_results(summary_, out_, details_, baseline_.compare(summary_));
    timing_.writing_s += elapsed_s() - before_s;
    has_unsaved_ = false;
  }

  Summary summary_;
  Details details_;
  std::filesystem::path out_;
  const BaselineOption& baseline_;
  Timing timing_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool has_unsaved_ = false;
  double next_save_s_ = 0;
};

}  // namespace

int run_command(const Arguments& arguments) {
  GameList games;
  const std::optional<RunRequest> request = parse_run(arguments, games);
  if (!request) return exit_fine;
  std::vector<Case> cases = load_cases(request->paths, request->scenario);
  keep_cases(cases, request->case_ids);
  games.warn_if_unused(cases);
  std::vector<std::size_t> chosen = cases_of_shard(cases, request->shard);
  if (request->list) {
    for (const std::size_t index : chosen) std::cout << cases[index].id << '\n';
    return exit_fine;
  }

  prepare_results_folder(request->out);
  std::optional<ShotSpool> spool;
  const ShotSpool* shots = request->shots ? &spool.emplace(request->out) : nullptr;
  Summary summary = new_summary();
  summary.suite = suite_hash(cases);
  summary.suite_cases = cases.size();
  if (request->resume) resume_run(*request, shots, summary, chosen);
  keep_only_recordings(request->out, summary);

  RunRecord record(std::move(summary), *request);
  std::size_t unfinished = chosen.size();
  const std::atomic<bool>& interrupted = stop_on_signal();
  {
    const ProgressBar bar;
    SuiteRun run{.jobs = request->jobs, .shots = shots, .stop = &interrupted, .clips = true};
    if (request->record) run.record_in = request->out;
    run.on_case = [&](FinishedCase finished) {
      const Case& played = cases[finished.result.index];
      record.add(std::move(finished), played);
      --unfinished;
    };
    run.on_progress = [&](const SuiteProgress& progress) {
      bar.show(progress.share, record.elapsed_s(), fmt::format("{} of {} seeds", progress.seeds_done, progress.seeds));
      if (unfinished > 0) record.save_if_due();
    };
    play_cases(cases, chosen, run);
  }
  if (unfinished > 0 && unfinished == chosen.size()) {
    throw std::runtime_error("interrupted before any case finished, so no results were written");
  }
  record.finish(shots);
  const int status = present(record.summary(), request->out);
  if (request->record) point_to_worst_recording(record.summary(), request->out);
  if (unfinished == 0) return status;
  throw std::runtime_error(
      fmt::format("interrupted with {} of {} cases still to play; the same command with --resume goes on", unfinished,
                  chosen.size()));
}

}  // namespace fairshot::cli
