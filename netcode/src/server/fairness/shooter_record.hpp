#pragma once

#include "fairshot/fairness.hpp"
#include "match/context.hpp"

namespace fairshot::detail {

/// What the server itself knows of one client's shooting: its totals, and enough of the last seconds to explain a miss.
class ShooterRecord {
 public:
  /// What happened to the client at a tick.
  enum Event : std::uint8_t { fired = 1, guessed = 2, refused_as_late = 4, clamped = 8 };

  ShooterRecord(Memory memory, Tick kept_ticks);

  void note(Tick tick, Event event) {
    Note& kept = notes_[tick];
    if (kept.tick != static_cast<std::uint32_t>(tick)) kept = {static_cast<std::uint32_t>(tick)};
    kept.events |= event;
  }
  bool had(Tick tick, Event event) const {
    return notes_[tick].tick == static_cast<std::uint32_t>(tick) && (notes_[tick].events & event) != 0;
  }
  /// Why the server may have judged another view than the client drew at a step.
  Disagreement doubt_about_view(Tick step) const;

  struct Kill {
    EntityId target;
    std::uint8_t teleports = 0;  ///< Tells one of its lives from the next.
    Tick impact = 0, applied = 0;
  };
  void add_kill(const Kill& kill) { kills_[kill_count_++ % kills_.size()] = kill; }
  /// The last one that ended that life by `tick`, or null.
  const Kill* find_kill(EntityId target, std::uint8_t teleports, Tick tick) const;

  /// A client earns its claims by firing, so that a liar cannot crowd others out of recordings, logs and sums.
  void earn_claims(std::size_t count) { claims_left_ = std::min(claims_left_ + count, max_saved_claims); }
  /// False if it has none left.
  bool spend_claim();

  void count_hit(const ContestedHit& awarded);
  /// With the figures of ghost distance.
  PlayerFairness summary() const;

  PlayerFairness totals;

 private:
  struct Note {
    std::uint32_t tick = 0;
    std::uint8_t events = 0;
  };

  /// Enough for all that was fired in an outage.
  static constexpr std::size_t max_saved_claims = 1024;

  Ring<Note> notes_;
  std::size_t claims_left_ = max_saved_claims;
  std::array<Kill, 16> kills_{};
  std::size_t kill_count_ = 0;
  std::uint64_t ghost_count_ = 0;
  double ghost_sum_m_ = 0;
  std::array<std::uint32_t, 144> ghost_buckets_{};
};

}  // namespace fairshot::detail
