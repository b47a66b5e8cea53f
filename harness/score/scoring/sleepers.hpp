// The true entities that are asleep. Each is kept once for as long as it sleeps, and not once for each tick.
#pragma once

#include <deque>
#include <unordered_map>

#include "score/scoring/geometry.hpp"
#include "score/scoring/mover.hpp"
#include "score/scoring/scoring_rules.hpp"

namespace fairshot::harness {

class Sleepers {
 public:
  explicit Sleepers(const ScoringRules& rules) : rules_(rules), grids_(rules.types.size()) {}

  /// From tick `first` on, it stays as it was at the end of its step.
  void fall_asleep(const Mover& mover, Tick first);
  /// Does nothing unless it is asleep. Ticks must not fall.
  void wake(EntityId id, Tick tick);
  void forget_before(Tick tick);

  /// Null unless it slept through the tick. The result lasts until that tick is forgotten.
  const Mover* find(EntityId id, Tick tick) const;
  /// Calls `visit` with each one of the type whose position is in the box, and with some that are near it.
  void for_each_near(TypeId type, const Box& box, Tick tick, const auto& visit) const {
    const auto visit_cell = [&](const Cell& cell) {
      for (const Sleep* sleep : cell) {
        if (sleep->covers(tick)) visit(sleep->mover);
      }
    };
    const Grid& grid = grids_[type];
    const std::int64_t west = line_of(box.low.x), east = line_of(box.high.x);
    const std::int64_t south = line_of(box.low.y), north = line_of(box.high.y);
    if ((east - west + 1) * (north - south + 1) > std::ssize(grid)) {
      for (const auto& [key, cell] : grid) visit_cell(cell);
      return;
    }
    for (std::int64_t row = south; row <= north; ++row) {
      for (std::int64_t column = west; column <= east; ++column) {
        if (const auto cell = grid.find(key_of(column, row)); cell != grid.end()) visit_cell(cell->second);
      }
    }
  }

 private:
  static constexpr Tick never = std::numeric_limits<Tick>::max();
  struct Sleep {
    bool covers(Tick tick) const { return tick >= first && tick < woke; }

    Tick first = 0, woke = never;
    Mover mover;
    std::vector<std::uint64_t> state;
    Sleep* earlier = nullptr;  ///< In the same slot.
  };
  using Cell = std::vector<const Sleep*>;
  using Grid = std::unordered_map<std::int64_t, Cell>;

  static std::int64_t line_of(double place_m);
  static std::int64_t key_of(std::int64_t column, std::int64_t row) { return row * (std::int64_t{1} << 32) + column; }
  Cell& cell_of(const Mover& mover);

  const ScoringRules& rules_;
  std::deque<Sleep> sleeps_;
  std::vector<Sleep*> newest_by_slot_, spare_;
  std::vector<Sleep*> ended_;  ///< Oldest first.
  std::vector<Grid> grids_;    ///< By type.
};

}  // namespace fairshot::harness
