// Keeps a match's timeline. Bins widen with the length of the match, so memory does not grow with it.
#pragma once

#include "compare/results/timeline.hpp"
#include "play/match/match_spec.hpp"

namespace fairshot::harness {

class TimelineRecorder {
 public:
  /// Adds itself to `hooks`, so it must outlive the match that they are given to.
  TimelineRecorder(const MatchSpec& spec, MatchHooks& hooks);
  TimelineRecorder(const TimelineRecorder&) = delete;
  TimelineRecorder& operator=(const TimelineRecorder&) = delete;
  ~TimelineRecorder() = default;

  // The match samples every client once a bin is over, and then moves on to the next. Counts are totals.
  bool is_bin_over(double now_s) const { return now_s >= static_cast<double>(open_bin_ + 1) * bin_s_; }
  void sample(std::size_t client, const LinkCounts& link, std::uint64_t corrections, std::uint64_t guessed_inputs);
  void next_bin() { ++open_bin_; }
  /// The link's counts start again from nothing, just after a sample.
  void link_restarted(std::size_t client) { tracks_[client].link = {}; }

  /// Of the contested rounds, or -1 with none.
  double unfair_share() const;
  /// Lanes for everyone, for the client with the most unfair rounds, and for the groups with the most.
  Timeline timeline(std::uint64_t seed) const;

 private:
  struct PathBin {
    double sent = 0, bytes = 0, lost = 0, delay_ms = 0;
    void add(const PathCounts& now, const PathCounts& before);
    PathBin& operator+=(const PathBin& other);
  };
  struct Bin {
    PathBin up, down;
    double corrections = 0, guessed_inputs = 0, contested = 0, unfair = 0;
    Bin& operator+=(const Bin& other);
  };
  struct Track {
    std::vector<Bin> bins;
    LinkCounts link;
    std::uint64_t corrections = 0, guessed_inputs = 0;
    double contested = 0, unfair = 0;
  };

  void add(const ShotRow& row);
  static Bin& bin_at(Track& track, std::size_t index);
  Timeline::Lane lane(std::string label, std::span<const Track> tracks) const;

  const MatchSpec& spec_;
  double bin_s_;
  std::size_t shown_bins_, open_bin_ = 0;
  std::vector<Track> tracks_;  ///< By client.
};

}  // namespace fairshot::harness
