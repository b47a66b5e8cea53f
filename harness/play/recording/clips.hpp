// Short recordings of a case's worst rounds, and where a results folder keeps them and whole recordings.
#pragma once

#include "compare/results/summary.hpp"

namespace fairshot::harness {

struct Clip {
  std::string cause;
  double gap_m = 0;
  std::uint64_t seed = 0;
  std::string entries;  ///< A recording, not yet compressed.
};

/// The choice does not depend on the order in which seeds are added.
class CaseClips {
 public:
  /// Each seed offers at most one clip for a cause.
  void add(std::vector<Clip> offered);
  /// The worst round of each cause, the commonest cause first, and then the next worst until there are three. Each is a
  /// recording's bytes.
  std::vector<std::string> worst(const CauseCounts& causes) const;

 private:
  std::map<std::string, std::vector<Clip>, std::less<>> by_cause_;
};

/// A results folder's clips. Their names hold the suite's hash, so those of another run are never taken for its own.
class ClipFolder {
 public:
  ClipFolder(const std::filesystem::path& results_folder, const Summary& summary);

  /// The worst first.
  std::vector<std::filesystem::path> of_case(std::size_t case_index) const;
  void write(std::size_t case_index, const std::vector<std::string>& clips) const;
  /// Copies the clips of the cases of `part`, which are in `part_folder`.
  void take_in(const std::filesystem::path& part_folder, const Summary& part) const;

 private:
  std::filesystem::path file(std::size_t case_index, std::size_t place) const;

  std::filesystem::path folder_;
  std::string prefix_;
};

/// Where in a results folder `--record` puts a seed, unless another recording has that name.
std::string recording_name(std::size_t case_index, std::string_view case_id, std::uint64_t seed);

}  // namespace fairshot::harness
