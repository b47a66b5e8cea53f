// Plays a match and checks, at every tick and frame, what must always hold.
#pragma once

#include "fairshot/description.hpp"
#include "random_scenario.hpp"

namespace fairshot::soak {

/// How much was checked.
struct Coverage {
  double played_s = 0;
  std::uint64_t rounds = 0, hits = 0, client_events = 0, converged_pairs = 0;
  std::uint64_t resyncs = 0, abandoned_rounds = 0;
  std::uint64_t messages = 0, kill_cams = 0, paused_frames = 0;
  /// The most that the heap held at the end of a cycle, in the match's first half and in its second.
  std::size_t early_heap_bytes = 0, late_heap_bytes = 0;
};

/// Throws `Fault` at the first thing that does not hold.
Coverage watch(const RandomScenario& scenario);

/// Throws `Fault` if a real number in `state` is infinite or NaN.
void require_finite(const Record& type, const void* state, std::string_view where);
/// Throws `Fault` if the heap went on growing. Buffers grow to their busiest use, so it allows 2 MB more.
void require_flat_memory(const Coverage& coverage);

}  // namespace fairshot::soak
