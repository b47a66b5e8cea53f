#include "play/suite/runner.hpp"

#include <fmt/format.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "compare/output/output_folder.hpp"
#include "compare/results/absent_clients.hpp"
#include "compare/results/case_totals.hpp"
#include "describe/scenario/fingerprints.hpp"
#include "messages/errors.hpp"
#include "play/match/timeline_recorder.hpp"
#include "play/recording/recorder.hpp"
#include "play/suite/selection.hpp"
#include "play/suite/shot_files.hpp"

namespace fairshot::harness {
namespace {

std::unique_ptr<Playable> game_to_ask(const MatchSpec& match) {
  TableOptions world(match.world, "world");
  return match.game.make({.lethal = match.lethal}, world);
}

std::vector<RoundSheet> rounds_in_use(const Playable& game, const CaseSummary& result) {
  std::vector<RoundSheet> sheets;
  const std::vector<RoundKind>& kinds = game.description().rounds;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    if (!result.weapons.contains(kinds[kind].name)) continue;
    game.describe_round(static_cast<RoundKindId>(kind), sheets.emplace_back(RoundSheet{kinds[kind].name}));
  }
  return sheets;
}

/// All that is known of a case before it is played.
CaseSummary unplayed_summary(const Case& one, std::size_t index, const Playable& game) {
  CaseSummary result;
  result.id = one.id;
  result.name = one.name;
  result.index = index;
  result.game = one.match.game.name;
  result.conditions = conditions_hash(one.match);
  result.command = command_for_seeds(one.command, one.first_seed, one.seeds);
  result.parameters = one.parameters;
  result.policy = policy_names[static_cast<std::size_t>(one.match.settings.policy)];
  for (const SettingKey& key : setting_keys()) {
    if (key.kind != SettingKey::Kind::policy) result.netcode.emplace(key.name, key.get(one.match.settings));
  }
  result.lethal = one.match.lethal;
  result.duration_s = one.match.duration_s;
  result.fair_distance_m = one.match.fair_distance_m.value_or(game.fair_distance_m());
  for (const ClientGroup& group : one.match.groups) {
    GroupSummary& own = result.groups.emplace_back();
    own.link_requested = link_figures(requested_figures(group.link.up), requested_figures(group.link.down));
    if (group.cheat != Cheat::none) own.cheat = cheat_names[static_cast<std::size_t>(group.cheat)];
  }
  return result;
}

/// A case whose seeds are being played. Only a few exist at a time, since seeds are handed out in order.
class OpenCase {
 public:
  OpenCase(const Case& one, std::size_t index)
      : case_(one), index_(index), totals_(group_names(one.match), one.match.mirror), absent_(one.match) {}

  /// Any number of threads may play different seeds. The one that ends the last is given the result.
  std::optional<FinishedCase> play(std::uint64_t seed, const SuiteRun& run, MatchHooks hooks) {
    const auto start = std::chrono::steady_clock::now();
    std::optional<SeedTally> tally;
    std::optional<std::string> error;
    TimelineRecorder recorder(case_.match);
    hooks.observers.push_back(&recorder);
    std::vector<Clip> clips;
    const std::string recording = recording_name(index_, case_.id, seed);
    const std::filesystem::path file = run.record_in != nullptr ? run.record_in->start_recording(recording) : "";
    try {
      const std::unique_ptr<Recorder> replay =
          run.clips || !file.empty() ? Recorder::create(case_.match, case_.id, seed, file) : nullptr;
      if (replay) hooks.observers.push_back(replay.get());
      std::optional<ShotWriter> shots;
      if (run.shots != nullptr) hooks.observers.push_back(&shots.emplace(run.shots->piece(index_, seed), case_.id));
      std::optional<SeedTally> played = play_match(case_.match, seed, hooks);
      if (!played) return std::nullopt;
      if (shots) shots->commit();
      tally = std::move(played);
      if (replay) clips = replay->finish();
    } catch (...) {
      error = thrown_text();
    }
    // A seed that could not be played keeps its recording too.
    const std::string kept_as = exists(file) ? run.record_in->keep_recording(recording, file) : "";
    const std::chrono::duration<double> busy = std::chrono::steady_clock::now() - start;

    const std::lock_guard lock(mutex_);
    busy_s_ += busy.count();
    if (!kept_as.empty()) recordings_[recording] = kept_as;
    if (tally) add(*tally, recorder, std::move(clips));
    if (error && (!first_error_ || seed < first_error_->first)) first_error_.emplace(seed, *error);
    return ++seeds_done_ == case_.seeds ? std::optional(finish()) : std::nullopt;
  }

  const MatchSpec& match() const { return case_.match; }

  void add(const SeedTally& tally, const TimelineRecorder& recorder, std::vector<Clip> clips) {
    totals_.add(tally);
    absent_.add(tally);
    keep_if_worst(recorder, tally.seed);
    clips_.add(std::move(clips));
  }

  FinishedCase finish() const {
    const std::unique_ptr<Playable> game = game_to_ask(case_.match);
    CaseSummary result = unplayed_summary(case_, index_, *game);
    if (first_error_) {
      result.passed = false;
      result.error = fmt::format("seed {} could not be played: {}", first_error_->first, first_error_->second);
      result.reproduce = command_for_seed(result, first_error_->first);
    }
    totals_.describe(result);
    absent_.judge(result);
    check_limits(case_.limits, totals_, result);
    CaseDetails details{timeline_, rounds_in_use(*game, result)};
    std::vector<std::string> clips = clips_.worst(result.causes);
    const double simulated_s = (case_.match.warmup_s + case_.match.duration_s) * static_cast<double>(case_.seeds);
    return {std::move(result), {case_.id, busy_s_, simulated_s}, std::move(details), std::move(clips), recordings_};
  }

 private:
  static std::vector<std::string> group_names(const MatchSpec& match) {
    std::vector<std::string> names;
    names.reserve(match.groups.size());
    for (const ClientGroup& group : match.groups) names.push_back(group.name);
    return names;
  }

  /// Ties go to the first seed, so that the order of arrival does not show.
  void keep_if_worst(const TimelineRecorder& recorder, std::uint64_t seed) {
    const double share = recorder.unfair_share();
    if (timeline_ && std::pair(-share, seed) > std::pair(-timeline_unfair_share_, timeline_->seed)) return;
    timeline_ = recorder.timeline(seed);
    timeline_unfair_share_ = share;
  }

  const Case& case_;
  std::size_t index_;
  std::mutex mutex_;
  CaseTotals totals_;
  AbsentClients absent_;
  CaseClips clips_;
  RecordingNames recordings_;
  std::uint64_t seeds_done_ = 0;
  double busy_s_ = 0;
  std::optional<Timeline> timeline_;
  double timeline_unfair_share_ = 0;
  std::optional<std::pair<std::uint64_t, std::string>> first_error_;
};

class SeedPool {
 public:
  SeedPool(std::span<const Case> cases, std::span<const std::size_t> chosen, const SuiteRun& run)
      : cases_(cases), chosen_(chosen), run_(run) {
    for (const std::size_t index : chosen) {
      seeds_ += cases[index].seeds;
      work_ += seed_work(cases[index].match) * cases[index].seeds;
    }
  }
  SeedPool(const SeedPool&) = delete;
  SeedPool& operator=(const SeedPool&) = delete;
  ~SeedPool() {
    stop_ = true;
    for (std::thread& worker : workers_) worker.join();
  }

  void play() {
    const std::size_t workers = std::min<std::uint64_t>(std::max(run_.jobs, 1U), seeds_);
    try {
      while (workers_.size() < workers) workers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      throw std::runtime_error(
          fmt::format("{} threads cannot be started: there is not enough memory, or a limit forbids it", workers));
    }
    for (bool is_over = false; !is_over;) {
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, std::chrono::milliseconds(100),
                        [&] { return workers_ended_ == workers || !finished_.empty(); });
      is_over = workers_ended_ == workers;
      std::vector<FinishedCase> finished = std::exchange(finished_, {});
      const SuiteProgress progress{work_ > 0 ? work_done_ / work_ : 1, seeds_done_, seeds_};
      lock.unlock();
      if (run_.stop != nullptr && *run_.stop) stop_ = true;
      for (FinishedCase& one : finished) run_.on_case(std::move(one));
      if (run_.on_progress) run_.on_progress(progress);
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Null when there is no more to do.
  std::shared_ptr<OpenCase> take_seed(std::uint64_t& seed) {
    const std::lock_guard lock(mutex_);
    if (stop_ || next_case_ == chosen_.size()) return nullptr;
    const Case& one = cases_[chosen_[next_case_]];
    if (next_seed_ == 0) open_ = std::make_shared<OpenCase>(one, chosen_[next_case_]);
    seed = one.first_seed + next_seed_;
    if (++next_seed_ == one.seeds) {
      next_seed_ = 0;
      ++next_case_;
    }
    return open_;
  }

  void play_seed(OpenCase& open, std::uint64_t seed) {
    double counted = 0;
    const auto count_work = [&](double share) {
      work_done_ += (share - std::exchange(counted, share)) * seed_work(open.match());
    };
    std::optional<FinishedCase> finished =
        open.play(seed, run_, {.on_progress = count_work, .stop = &stop_, .server_threads = run_.server_threads});
    count_work(1);
    const std::lock_guard lock(mutex_);
    ++seeds_done_;
    if (!finished) return;
    finished_.push_back(std::move(*finished));
    changed_.notify_one();
  }

  void work() {
    std::exception_ptr failure;
    try {
      std::uint64_t seed = 0;
      while (const std::shared_ptr<OpenCase> open = take_seed(seed)) play_seed(*open, seed);
    } catch (...) {
      failure = std::current_exception();
      stop_ = true;
    }
    const std::lock_guard lock(mutex_);
    if (failure) failure_ = failure;
    ++workers_ended_;
    changed_.notify_one();
  }

  std::span<const Case> cases_;
  std::span<const std::size_t> chosen_;
  const SuiteRun& run_;
  std::uint64_t seeds_ = 0;
  double work_ = 0;
  std::atomic<double> work_done_ = 0;
  std::atomic<bool> stop_ = false;
  std::vector<std::thread> workers_;

  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable changed_;
  std::size_t next_case_ = 0, workers_ended_ = 0;
  std::uint64_t next_seed_ = 0, seeds_done_ = 0;
  std::shared_ptr<OpenCase> open_;
  std::vector<FinishedCase> finished_;
  std::exception_ptr failure_;
};

}  // namespace

FinishedCase summarise_seed(const Case& one, std::size_t index, const SeedTally& tally,
                            const TimelineRecorder& timeline, std::vector<Clip> clips) {
  OpenCase open(one, index);
  open.add(tally, timeline, std::move(clips));
  return open.finish();
}

void play_cases(std::span<const Case> cases, std::span<const std::size_t> chosen, const SuiteRun& run) {
  SeedPool(cases, chosen, run).play();
}

}  // namespace fairshot::harness
