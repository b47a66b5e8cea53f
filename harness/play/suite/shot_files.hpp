// Puts shots.csv together from pieces on disk, so that memory does not grow with it.
#pragma once

#include "compare/results/summary.hpp"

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

}  // namespace fairshot::harness
