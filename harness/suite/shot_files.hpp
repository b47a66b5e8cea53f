// Puts shots.csv together from pieces on disk, so that memory does not grow with it.
#pragma once

#include "harness/results/summary.hpp"

namespace fairshot::harness {

/// A folder for the rows of seeds that finish in any order. It is removed with the object.
class ShotSpool {
 public:
  explicit ShotSpool(const std::filesystem::path& results_folder);
  ShotSpool(const ShotSpool&) = delete;
  ShotSpool& operator=(const ShotSpool&) = delete;
  ~ShotSpool();

  /// Where one seed's rows go.
  std::filesystem::path piece(std::size_t case_index, std::uint64_t seed) const;

  /// Takes in the rows of a folder's shots.csv, whose cases `summary` lists. Throws `InputError` if the two disagree.
  void take_in(const std::filesystem::path& results_folder, const Summary& summary) const;

  /// Writes the results folder's shots.csv, with the rows of these cases, and uses up their pieces.
  void write_shots(const Summary& summary) const;

 private:
  std::filesystem::path results_folder_, folder_;
};

/// Removes the shots.csv of an earlier run, which would not match new results. Any other file of that name stays.
void remove_old_shots(const std::filesystem::path& results_folder);

}  // namespace fairshot::harness
