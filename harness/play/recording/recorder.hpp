#pragma once

#include "play/match/match_spec.hpp"
#include "play/match/observer.hpp"
#include "play/recording/clips.hpp"

namespace fairshot::harness {

/// Watches one seed. It cuts a clip of the worst round of each cause, and may record everything too.
class Recorder : public MatchObserver {
 public:
  /// `file` is written as the match goes, so a run that is killed leaves what it had. Empty is none.
  static std::unique_ptr<Recorder> create(const MatchSpec& spec, std::string case_id, std::uint64_t seed,
                                          const std::filesystem::path& file = {});

  /// Call it when the match has ended. Without it, the file counts as cut short.
  virtual std::vector<Clip> finish() = 0;
};

}  // namespace fairshot::harness
