#pragma once

#include "network/traces/table_layout.hpp"

namespace fairshot::harness {

/// Adds to the layout's hosts each column that, whatever its name, parts the rows into series that run side by side. A
/// label that only changes along one series, such as a radio cell, is left alone. `lines` is before the first row.
void add_series_columns(TableLayout& layout, TraceLines lines);

}  // namespace fairshot::harness
