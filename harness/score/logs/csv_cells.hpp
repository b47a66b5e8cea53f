// The cells of a CSV file, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fairshot::harness {

/// Only its letters and digits, in lower case, so that "Seen Target" and "seenTarget" are seen_target.
std::string column_key(std::string_view title);

/// Without the spaces inside its quotes, which libcsv leaves, or a spreadsheet's no-break spaces.
std::string_view without_padding(std::string_view cell);

/// A finite number. It may have a decimal comma, unless a comma is the file's `separator`.
std::optional<double> real_in_cell(std::string_view cell, char separator);

}  // namespace fairshot::harness
