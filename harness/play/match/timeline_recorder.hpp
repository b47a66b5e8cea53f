// Keeps a match's timeline. Bins widen with the length of the match, so memory does not grow with it.
#pragma once

#include "compare/results/timeline.hpp"
#include "play/match/match_spec.hpp"
#include "play/match/observer.hpp"

namespace fairshot::harness {

class TimelineRecorder final : public MatchObserver {
 public:
  explicit TimelineRecorder(const MatchSpec& spec);

  void scoring_starts(std::size_t client, const MatchCounters& match) override;
  void server_turn_starts(const MatchCounters& match, double now_s) override;
  void round_scored(const RoundRecord& round, const ShotRow& verdict) override;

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
    ClientCounters sampled;
    double contested = 0, unfair = 0;
  };

  void sample(std::size_t client, const MatchCounters& match);
  void widen_bins();
  static Bin& bin_at(Track& track, std::size_t index);
  Timeline::Lane lane(std::string label, std::span<const Track> tracks) const;

  const MatchSpec& spec_;
  bool has_guests_;  ///< They may end the match at any time, so its bins start narrow, and widen as it goes.
  double bin_s_;
  std::size_t shown_bins_, open_bin_ = 0;
  std::vector<Track> tracks_;  ///< By client.
};

}  // namespace fairshot::harness
