#include "play/recording/recorder.hpp"

#include <fstream>
#include <system_error>

#include "play/recording/container.hpp"
#include "play/recording/match_readings.hpp"
#include "play/recording/recent_past.hpp"

namespace fairshot::harness {
namespace {

/// Writes everything to a file.
class WholeRecording {
 public:
  WholeRecording(const RecordedMatch& match, const RecentPast& past, const std::filesystem::path& path)
      : match_(match), past_(past), path_(path), encoder_(match), screens_(match.groups.size()) {
    create_directories(path.parent_path());
    file_.open(path, std::ios::binary);
    encoder_.header();
    flush();
  }

  void add_truth(const CapturedFrame& frame, std::span<const EntityView> entities) {
    encoder_.frame(frame);
    const auto tick = static_cast<Tick>(frame.ticks);
    if (tick % match_.ticks_in(reading_interval_s) == 0) {
      for (const Reading& reading : readings_.changes(match_, tick, entities)) encoder_.reading(reading);
    }
    write_unscored(tick - match_.longest_flight - match_.ticks_in(latest_verdict_s - 1));
    if (tick % match_.ticks_in(1) == 0) flush();
  }

  void add_server_time(Tick tick, double scale, double now_s) {
    match_readings_.note_time_scale(scale, tick, now_s);
    if (tick % match_.ticks_in(reading_interval_s) != 0) return;
    for (const Reading& reading : match_readings_.take_changes(tick)) encoder_.reading(reading);
  }

  void add_frame(int client, const Client& machine) {
    for (const Message& message : machine.received()) match_readings_.note_message(match_.description, client, message);
    if (machine.frame().empty()) return;
    CapturedFrame& frame = screens_[client].unwritten.push();
    frame.start(client, static_cast<double>(machine.tick() - 1) + machine.fraction());
    for (const Drawn& entity : machine.frame()) frame.add(match_, entity);
  }

  void write_frames_through(double ticks) {
    for (Screen& screen : screens_) {
      screen.unwritten.pop_while([&](const CapturedFrame& frame) {
        if (frame.ticks > ticks) return false;
        if (frame.ticks >= screen.written_ticks) encoder_.frame(frame);
        screen.written_ticks = std::max(screen.written_ticks, frame.ticks);
        return true;
      });
      if (encoder_.bytes.size() > most_unwritten_bytes) flush();
    }
  }

  void abandon_from(std::size_t client, Tick tick) {
    screens_[client].unwritten.pop_newest_while([&](const CapturedFrame& frame) { return frame.reaches(tick); });
  }

  void add_fired(const FiredRound& round) {
    unscored_.try_emplace({round.key.tick, round.key}, round, match_.client_in(round.client));
  }

  void add_scored(const CapturedRound& round) {
    unscored_.erase({round.record.key.tick, round.record.key});
    past_.encode_round(round, encoder_);
  }

  void finish() {
    write_frames_through(std::numeric_limits<double>::infinity());
    write_unscored(std::numeric_limits<Tick>::max());
    encoder_.end();
    flush();
  }

 private:
  static constexpr std::size_t most_unwritten_bytes = 4 << 20;
  /// A clock that counts down changes in every tick.
  static constexpr double reading_interval_s = 0.1;

  /// A reader needs a client's frames in order of time. They wait until the server has reached them, because the
  /// client's clock may yet go back over them.
  struct Screen {
    Ring<CapturedFrame> unwritten;
    double written_ticks = std::numeric_limits<double>::lowest();
  };

  /// A round that has had no verdict by now is not going to get one.
  void write_unscored(Tick before) {
    for (; !unscored_.empty() && unscored_.begin()->first.first < before; unscored_.erase(unscored_.begin())) {
      const auto& [fired, client] = unscored_.begin()->second;
      CapturedRound round{.client = client};
      round.record.key = fired.key;
      round.record.kind = fired.kind;
      round.record.server_shot = fired;
      past_.encode_round(round, encoder_);
    }
  }

  void flush() {
    if (!(file_ << packer_.pack(encoder_.bytes) << std::flush)) {
      throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot be written");
    }
    encoder_.bytes.clear();
  }

  const RecordedMatch& match_;
  const RecentPast& past_;
  std::filesystem::path path_;
  std::ofstream file_;
  EntryEncoder encoder_;
  EntryPacker packer_;
  ReadingLog readings_;
  MatchReadings match_readings_;
  std::vector<Screen> screens_;  ///< By client.
  std::map<std::pair<Tick, Key>, std::pair<FiredRound, int>> unscored_;
};

class MatchRecorder final : public Recorder {
 public:
  MatchRecorder(const MatchSpec& spec, std::string case_id, std::uint64_t seed, const std::filesystem::path& file)
      : match_(spec, std::move(case_id), seed) {
    if (!file.empty()) whole_ = std::make_unique<WholeRecording>(match_, past_, file);
  }

  std::vector<Clip> finish() override {
    if (whole_) whole_->finish();
    cut_clips_before(std::numeric_limits<Tick>::max());
    std::vector<Clip> clips;
    clips.reserve(worst_.size());
    for (auto& [cause, worst] : worst_) clips.push_back(std::move(worst.clip));
    return clips;
  }

 private:
  /// A burst brings one worse round after another, so a clip is cut only when its start is about to be forgotten.
  struct Worst {
    Clip clip;
    std::optional<CapturedRound> uncut;
    double from_ticks = 0;
  };

  void client_seated(std::size_t client, ClientId seat) override {
    if (seat == no_client) return;
    if (seat >= match_.client_by_seat.size()) match_.client_by_seat.resize(seat + 1, no_player);
    match_.client_by_seat[seat] = static_cast<int>(client);
  }

  void hit_registered(const Hit& hit, TypeId type, const void* state) override {
    past_.add_hit(hit, type, state, false);
  }
  void hit_seen(const Hit& hit, TypeId type, const void* state) override { past_.add_hit(hit, type, state, true); }

  void server_updated(const Playable& /*game*/, Server& server, double now_s) override {
    if (whole_) {
      whole_->add_server_time(server.tick(), server.world().time_scale(), now_s);
      for (const FiredRound& round : server.fired()) whole_->add_fired(round);
      whole_->write_frames_through(static_cast<double>(server.tick()));
    }
    while (final_tick_ < server.final_tick()) {
      ++final_tick_;
      cut_clips_before(past_.oldest_tick(final_tick_));
      const std::span<const EntityView> entities = true_cast_.at(final_tick_, server.changes_at(final_tick_));
      const CapturedFrame& truth = past_.add_truth(final_tick_, entities);
      if (whole_) whole_->add_truth(truth, entities);
    }
  }

  void client_resynced(std::size_t client, Tick first_tick) override {
    past_.abandon_from(static_cast<int>(client), first_tick);
    if (whole_) whole_->abandon_from(client, first_tick);
  }

  void client_updated(std::size_t client, Client& machine, double /*now_s*/) override {
    past_.add_frame(static_cast<int>(client), machine);
    if (!whole_) return;
    whole_->add_frame(static_cast<int>(client), machine);
    for (const Drawn& entity : machine.frame()) true_cast_.want(entity, machine.tick());
  }

  void round_flown(std::span<const Waypoint> path) override { seen_path_ = path; }

  void round_scored(const RoundRecord& record, const ShotRow& verdict) override {
    if (!verdict.cause && !whole_) return;
    CapturedRound round{record,
                        verdict.client,
                        true,
                        verdict.cause,
                        verdict.confirm_ms,
                        verdict.overkill == true,
                        verdict.felt_behind_cover == true};
    if (record.client_shot && !match_.description.rounds[record.kind].is_plain()) {
      round.seen_path.assign(seen_path_.begin(), seen_path_.end());
    }
    if (whole_) whole_->add_scored(round);
    if (verdict.cause) offer(round);
  }

  void offer(const CapturedRound& round) {
    const RecentPast::Stretch stretch = past_.stretch_of(round.record);
    // A long outage can hold a verdict up until its moment is gone.
    if (stretch.impact < static_cast<double>(past_.oldest_tick(final_tick_) + 1)) return;
    const auto [place, is_first] = worst_.try_emplace(*round.cause);
    Worst& worst = place->second;
    const double gap_m = round.gap_m(match_);
    if (!is_first && gap_m <= worst.clip.gap_m) return;
    worst.clip = {std::string(cause_texts[static_cast<std::size_t>(*round.cause)].name), gap_m, match_.seed};
    worst.uncut = round;
    worst.from_ticks = stretch.from;
  }

  void cut_clips_before(Tick tick) {
    for (auto& [cause, worst] : worst_) {
      if (!worst.uncut || worst.from_ticks >= static_cast<double>(tick)) continue;
      worst.clip.entries = past_.cut_clip(*worst.uncut);
      worst.uncut.reset();
    }
  }

  RecordedMatch match_;
  TrueCast true_cast_{match_};
  RecentPast past_{match_, true_cast_};
  std::unique_ptr<WholeRecording> whole_;
  std::map<Cause, Worst> worst_;
  std::span<const Waypoint> seen_path_;  ///< Of the round whose verdicts are being given.
  Tick final_tick_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> Recorder::create(const MatchSpec& spec, std::string case_id, std::uint64_t seed,
                                           const std::filesystem::path& file) {
  return std::make_unique<MatchRecorder>(spec, std::move(case_id), seed, file);
}

}  // namespace fairshot::harness
