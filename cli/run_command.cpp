#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "baseline_option.hpp"
#include "command_line.hpp"
#include "common/files.hpp"
#include "common/thread_pool.hpp"
#include "describe/scenario/fingerprints.hpp"
#include "games.hpp"
#include "messages/text.hpp"
#include "outcome.hpp"
#include "play/recording/clips.hpp"
#include "play/suite/finished_cases.hpp"
#include "play/suite/selection.hpp"
#include "progress_bar.hpp"
#include "stop_signal.hpp"
#include "writers/junit.hpp"
#include "writers/results.hpp"

namespace fairshot::cli {
namespace {

using namespace harness;

struct RunRequest {
  std::vector<std::filesystem::path> paths;
  ScenarioOptions scenario;
  std::vector<std::string> case_ids;
  Shard shard;
  std::filesystem::path out;
  unsigned jobs = 1, threads = 1;
  bool shots = false, record = false, list = false, resume = false, new_folder = false;
  BaselineOption baseline;
};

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
      .flag("new-folder", request.new_folder, "without --out, number that folder if it is in use: results-2")
      .texts("set", "KEY=VALUE", scenario.sets, "change a key: netcode.policy=rewind, link.rtt_ms=200")
      .number("seeds", "N", scenario.seeds, 1, max_case_seeds, "how many seeds each case plays")
      .number("seed", "N", scenario.first_seed, 0, max_first_seed + max_case_seeds,
              "play this seed alone, or --seeds from it on")
      .number("jobs", "N", request.jobs, 1, 1024, "seeds played at once (every core); results do not depend on it")
      .number("threads", "N", request.threads, 1, max_workers,
              "threads for each match's server (1); results do not depend on it")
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
  if (request.new_folder && out.empty()) request.out = unused_folder(request.out);
  return request;
}

void point_to_worst_recording(const FinishedCases& finished, const std::filesystem::path& out) {
  std::filesystem::path worst;
  double lowest = std::numeric_limits<double>::infinity();
  for (const CaseSummary& result : finished.summary().cases) {
    for (const SeedFigures& played : result.per_seed) {
      const double score = find_figure(played.metrics, "score").value_or(std::numeric_limits<double>::max());
      if (score >= lowest) continue;
      lowest = score;
      worst = out / finished.recordings().at(recording_name(result.index, result.id, played.seed));
    }
  }
  if (worst.empty()) return;
  if (std::ranges::any_of(finished.recordings(), [](const auto& names) { return names.first != names.second; })) {
    std::cerr << "Earlier recordings were kept, so new ones of the same names have a number added.\n";
  }
  std::cerr << printable(
      fmt::format("To watch the seed with the lowest score: {} view {}\n", invoked_as(), shell_word(worst.string())));
}

bool has_whole_results(const OutputFolder& out) {
  return out.has_results() && read_summary(out.path()).unplayed.empty();
}

/// Makes finished cases into the output folder's results.
class RunPublisher {
 public:
  RunPublisher(const RunRequest& request, OutputFolder& out, const FinishedCases& finished,
               std::map<std::size_t, UnplayedCase> to_play)
      : request_(request),
        out_(out),
        finished_(finished),
        to_play_(std::move(to_play)),
        shows_progress_(!out.has_results()) {
    timing_.jobs = request.jobs;
  }

  double elapsed_s() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  std::size_t unplayed() const { return to_play_.size(); }

  void count(const FinishedCase& played) {
    to_play_.erase(played.result.index);
    timing_.cases.push_back(played.timing);
  }

  /// Where that displaces no earlier results, and for at most a fiftieth of the time.
  void show_progress() {
    const double before_s = elapsed_s();
    if (!shows_progress_ || to_play_.empty() || shown_ == timing_.cases.size() || before_s < next_showing_s_) return;
    draft_results();
    out_.publish(finished_.recordings());
    shown_ = timing_.cases.size();
    next_showing_s_ = before_s + 50 * (elapsed_s() - before_s);
  }

  const Summary& finish() {
    const std::filesystem::path draft = draft_results();
    if (finished_.shots() != nullptr) finished_.shots()->write_shots(draft, summary_);
    timing_.wall_s = elapsed_s();
    write_file(draft / "timing.json", timing_json(timing_));
    out_.publish(finished_.recordings());
    out_.discard_progress();
    return summary_;
  }

  /// For a run that was stopped. The folder's results stay, but CI must not take their green tests for this run's.
  void report_only_to_junit() { out_.amend("junit.xml", reports::junit_xml(summary_so_far(), finished_.timing())); }

 private:
  Summary summary_so_far() const {
    Summary summary = finished_.summary();
    for (const auto& [index, one] : to_play_) summary.unplayed.push_back(one);
    return summary;
  }

  std::filesystem::path draft_results() {
    const double before_s = elapsed_s();
    summary_ = summary_so_far();
    std::filesystem::path draft = out_.draft();
    finished_.copy_clips_to(draft);
    reports::write_results(summary_, draft, finished_.details(), finished_.timing(),
                           request_.baseline.compare(summary_));
    timing_.writing_s += elapsed_s() - before_s;
    return draft;
  }

  const RunRequest& request_;
  OutputFolder& out_;
  const FinishedCases& finished_;
  std::map<std::size_t, UnplayedCase> to_play_;  ///< By their place in the suite.
  Summary summary_;
  Timing timing_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shows_progress_;
  std::size_t shown_ = 0;
  double next_showing_s_ = 0;
};

void play_and_keep(std::span<const Case> cases, std::span<const std::size_t> chosen, SuiteRun run,
                   FinishedCases& finished, RunPublisher& publisher) {
  const ProgressBar bar;
  run.on_case = [&](FinishedCase played) {
    publisher.count(played);
    finished.add(std::move(played));
  };
  run.on_progress = [&](const SuiteProgress& progress) {
    bar.show(progress.share, publisher.elapsed_s(), fmt::format("{} of {} seeds", progress.seeds_done, progress.seeds));
    publisher.show_progress();
  };
  play_cases(cases, chosen, run);
}

}  // namespace

int run_command(const Arguments& arguments) {
  GameList games;
  const std::optional<RunRequest> request = parse_run(arguments, games);
  if (!request) return exit_fine;
  std::vector<Case> cases = load_cases(request->paths, request->scenario);
  refuse_unplayed_plugins(cases, request->scenario);
  keep_cases(cases, request->case_ids);
  std::vector<std::size_t> chosen = cases_of_shard(cases, request->shard);
  if (request->list) {
    for (const std::size_t index : chosen) std::cout << cases[index].id << '\n';
    return exit_fine;
  }

  const std::atomic<bool>& interrupted = stop_on_signal();
  using Purpose = OutputFolder::Purpose;
  OutputFolder out(request->out, request->shots ? Purpose::results_with_shots : Purpose::results);
  if (!request->resume) out.discard_progress();
  Summary suite = new_summary();
  suite.suite = suite_hash(cases);
  suite.suite_cases = cases.size();
  FinishedCases finished(out, out.progress(), std::move(suite), request->shots);
  if (request->resume) finished.resume(request->record);
  finished.begin();

  std::map<std::size_t, UnplayedCase> to_play;
  for (const std::size_t index : chosen) to_play[index] = {cases[index].id, cases[index].name};
  for (const CaseSummary& result : finished.summary().cases) to_play.erase(result.index);
  std::erase_if(chosen, [&](std::size_t index) { return !to_play.contains(index); });

  RunPublisher publisher(*request, out, finished, std::move(to_play));
  SuiteRun run{.jobs = request->jobs,
               .server_threads = request->threads,
               .shots = finished.shots(),
               .stop = &interrupted,
               .clips = true};
  if (request->record) run.record_in = &out;
  play_and_keep(cases, chosen, std::move(run), finished, publisher);
  const std::size_t unplayed = publisher.unplayed();
  if (unplayed > 0 && unplayed == chosen.size()) {
    throw std::runtime_error("interrupted before any case finished, so no results were written");
  }
  const std::string interruption = fmt::format(
      "interrupted with {} of {} cases still to play; the same command with --resume goes on", unplayed, chosen.size());
  if (unplayed > 0 && has_whole_results(out)) {
    publisher.report_only_to_junit();
    throw std::runtime_error(
        fmt::format("{}. Until then {} keeps its earlier results, and only junit.xml tells of this run", interruption,
                    request->out.string()));
  }
  const int status = present(publisher.finish(), request->out);
  if (request->record) point_to_worst_recording(finished, request->out);
  if (unplayed > 0) throw std::runtime_error(interruption);
  return status;
}

}  // namespace fairshot::cli
