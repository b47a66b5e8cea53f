// Which fields of one client's predictions the server corrected, and by how much.
#pragma once

#include "fairshot/client.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

class CorrectionMeter {
 public:
  explicit CorrectionMeter(const Description& description);

  void add(const Correction& correction);
  /// Adds each field that was corrected.
  void add_to(Tally& tally) const;

 private:
  const Description& description_;
  std::vector<std::vector<CorrectionTally>> by_type_;  ///< By `Correction::field`, counted from `existence`.
};

}  // namespace fairshot::harness
