// Puts shots.csv together from pieces on disk, so that memory does not grow with it.
#pragma once

#include "common/files.hpp"
#include "compare/results/summary.hpp"
#include "play/match/observer.hpp"

namespace fairshot::harness {

/// A folder for the rows of seeds that finish in any order.
class ShotSpool {
 public:
  explicit ShotSpool(std::filesystem::path folder);

  /// Where one seed's rows go.
  std::filesystem::path piece(std::size_t case_index, std::uint64_t seed) const;
  bool has(const CaseSummary& result) const;

  /// Takes in the rows of a shots.csv, whose cases `summary` lists. Throws `InputError` if the two disagree.
  void take_in(const std::filesystem::path& file, const Summary& summary);
  /// Writes shots.csv into `folder`, with the rows of these cases.
  void write_shots(const std::filesystem::path& folder, const Summary& summary) const;

 private:
  std::filesystem::path folder_;
  std::string header_;  ///< That of the rows taken in, which an earlier release may have written.
};

/// Writes one seed's rows to its piece.
class ShotWriter final : public MatchObserver {
 public:
  ShotWriter(const std::filesystem::path& piece, std::string case_id) : file_(piece), case_id_(std::move(case_id)) {}

  void round_scored(const RoundRecord& round, const ShotRow& verdict) override;
  /// Call it when the match has ended. Without it, no piece is left.
  void commit() { file_.commit(); }

 private:
  AtomicFile file_;
  std::string case_id_, row_;
};

}  // namespace fairshot::harness
