// Whether what one client draws ever happened: `off_path`, `false_peeks_per_min` and its own corrections.
#pragma once

#include "score/scoring/drawn_tick.hpp"
#include "score/scoring/tally.hpp"
#include "score/scoring/truth.hpp"

namespace fairshot::harness {

class PictureMeter {
 public:
  PictureMeter(const ScoringRules& rules, const Truth& truth);

  /// How far past a drawn tick the truth must reach.
  Tick look_ahead() const { return look_ahead_; }
  /// Each scored tick in turn.
  void judge(const DrawnTick& drawn, Tally& tally);

 private:
  struct Sighting {
    EntityId id;
    Tick searched_through = std::numeric_limits<Tick>::min();
    std::optional<Tick> truly_in_sight;  ///< The newest such tick among those searched.
    Tick last_false = 0;
    int false_ticks = 0;  ///< In a row, up to `last_false`.
  };

  /// Where the viewer looks from: its true eye at each tick, or its eye in the drawn tick.
  enum class Vantage : std::uint8_t { as_it_was, as_drawn };

  bool completes_false_peek(const DrawnTick& drawn, EntityId id);
  /// The newest tick at which any part of the true entity was in sight.
  std::optional<Tick> newest_in_sight(const DrawnTick& drawn, EntityId id, Tick first, Tick last,
                                      Vantage vantage) const;
  void add_corrections(const DrawnTick& drawn, Tally& tally) const;

  const ScoringRules& rules_;
  const Truth& truth_;
  Tick look_ahead_, path_look_back_, peek_look_back_;
  SlotMap<Sighting> sightings_by_slot_;
};

}  // namespace fairshot::harness
