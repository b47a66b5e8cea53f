// The last few seconds of a match, from which clips are cut.
#pragma once

#include "play/recording/entries.hpp"
#include "play/recording/ring.hpp"
#include "play/recording/true_cast.hpp"

namespace fairshot::harness {

class RecentPast {
 public:
  RecentPast(const RecordedMatch& match, TrueCast& true_cast);

  /// Each final tick in turn. What is older than `oldest_tick(tick)` is then forgotten.
  const CapturedFrame& add_truth(Tick tick, std::span<const EntityView> entities);
  void add_frame(int client, const Client& machine);
  /// The client will draw and fire in the ticks from `tick` on again.
  void abandon_from(int client, Tick tick);
  void add_hit(const Hit& hit, TypeId type, const void* state, bool is_seen);

  /// It reaches back past the longest flight, to before the firing of a round that has only now been scored.
  Tick oldest_tick(Tick final_tick) const { return final_tick - match_.longest_flight - match_.ticks_in(3); }

  /// The stretch of time that the clip of a contested round covers, in ticks.
  struct Stretch {
    double from = 0, impact = 0, to = 0;
  };
  Stretch stretch_of(const RoundRecord& round) const;

  void encode_round(const CapturedRound& round, EntryEncoder& encoder) const;
  /// A whole recording, not yet compressed, of the round's shooter and targets.
  std::string cut_clip(const CapturedRound& round) const;

 private:
  /// Hits are numbered from 1. All clients' share one ring, which is steadier in size than each one's bursts.
  struct LinkedHit : CapturedHit {
    std::uint64_t previous = 0;  ///< Of the same client.
  };
  /// What one client drew, fired and hit.
  struct Screen {
    Ring<CapturedFrame> frames;
    Ring<FiredRound> fired;
    std::uint64_t last_hit = 0;
    std::vector<std::pair<std::uint32_t, EntityId>> watched;  ///< With their places in its frame.
    Tick chosen_at = 0, drawn_tick = -1;
  };

  void choose_watched(Screen& screen, const Client& machine);
  /// Null if it is forgotten.
  const LinkedHit* hit_numbered(std::uint64_t number) const {
    const std::uint64_t forgotten = hit_count_ - hits_.size();
    return number > forgotten ? &hits_[number - forgotten - 1] : nullptr;
  }
  const Screen& screen_of(int client) const { return screens_[client + 1]; }

  const RecordedMatch& match_;
  TrueCast& true_cast_;
  std::size_t most_watched_;
  Tick stride_;  ///< Between the frames that are kept.
  Ring<CapturedFrame> truth_;
  Ring<LinkedHit> hits_;
  std::uint64_t hit_count_ = 0;
  std::vector<Screen> screens_;  ///< The first holds the hits of rounds that no client fired.
  std::vector<std::int16_t> owner_by_slot_;
  std::vector<std::pair<double, std::uint32_t>> ranked_;
};

}  // namespace fairshot::harness
