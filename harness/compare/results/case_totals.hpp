// From the tallies of a case's seeds to its figures and intervals.
#pragma once

#include "compare/results/summary.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

/// Takes seeds in any order, with the same result. Beyond a few figures for each seed, its size is fixed.
class CaseTotals {
 public:
  /// The names are those of the places in `ClientTally::group`. See `CaseSummary::mirrored`.
  explicit CaseTotals(std::vector<std::string> group_names, bool mirrored = false);

  void add(const SeedTally& seed);

  /// Fills in what was measured, for the case, its groups, clients and weapons. With nothing contested, the case fails.
  void describe(CaseSummary& result) const;

  /// The seed in which one client's metric was highest or lowest.
  std::optional<std::uint64_t> extreme_seed(std::size_t client, std::string_view metric, bool highest) const;

  /// Whether the metric is a share or a percentile of rounds, and some client has it.
  bool has_figure_of_rounds(std::string_view metric) const;

 private:
  /// The rounds of all clients, or of one group.
  struct Scope {
    std::map<std::uint64_t, Tally> batches;  ///< Independent of each other, which is what intervals need.
    std::vector<SeedFigures> per_seed;

    Tally describe(Measured& measured) const;
  };
  struct ClientTotals {
    std::size_t group = 0;
    Tally tally;
    /// Values with their seeds, by metric.
    std::map<std::string, std::pair<double, std::uint64_t>, std::less<>> lowest, highest;
  };

  void add(Scope& scope, std::uint64_t seed, const Tally& tally) const;

  std::vector<std::string> group_names_;
  bool mirrored_;
  Scope all_;
  std::vector<Scope> groups_;
  std::vector<ClientTotals> clients_;
};

/// A link's two directions under the keys of `GroupSummary::link_requested`.
Figures link_figures(const PathFigures& up, const PathFigures& down);

}  // namespace fairshot::harness
