// A table whose rows have times and no numbers: their order, and which are missing.
#pragma once

#include <string>
#include <vector>

#include "network/traces/stamps.hpp"

namespace fairshot::harness {

struct TimedRow {
  double at_s, delay_ms;
};

/// There must be two stamps or more. A row that has none is put a usual step from its neighbour.
std::vector<TimedRow> timed_rows(const std::vector<double>& delays_ms, const std::vector<Stamp>& stamps);

/// Puts the rows in the order sent. Throws `InputError`, which starts with `file`.
void order_rows(std::vector<TimedRow>& rows, const std::string& file);

/// Adds a lost probe for each row that an otherwise steady pace lacks. Unless `is_certain`, it refuses gaps that may
/// well be something else.
void add_missing_rows(std::vector<TimedRow>& rows, bool is_certain, const std::string& file);

}  // namespace fairshot::harness
