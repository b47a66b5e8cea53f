#pragma once

#include "description/quantiser.hpp"

namespace fairshot::detail {

/// One number of an input that adds up: an action's presses, or a sum. Its lane is the running total, so the next
/// input that arrives makes up for any that were lost.
struct InputCounter {
  /// In the field's units. What is not finite counts as nothing.
  double read(const void* input) const;
  /// It stops at the ends of the member's type.
  void write(void* input, double amount) const;

  Lane advanced(Lane total, std::int64_t steps) const;
  /// The steps from one total to a later one.
  Lane since(Lane total, Lane earlier) const { return advanced(total, -std::int64_t{earlier}); }

  std::uint32_t offset;
  std::size_t lane;
  Scalar scalar;
  /// Presses are counted modulo 256, and those that a tick has no room for are dropped, as they would come too late.
  bool is_press;
  double step;
  WireRange range;  ///< Of the steps that one tick takes.
};

std::vector<InputCounter> counters_of(const Record& input, const Quantiser& quantiser);

}  // namespace fairshot::detail
