#include "compare/results/summary.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

Summary new_summary() {
  return {.metrics_version = metrics_version, .version = FAIRSHOT_VERSION, .toolchain = FAIRSHOT_TOOLCHAIN};
}

}  // namespace fairshot::harness
