// Streams the rows of a CSV file as people save it: any Unicode encoding with its mark, any line ends, a comma,
// semicolon, tab or bar between cells, and a title above the header.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <span>
#include <string>
#include <string_view>

namespace fairshot::harness {

/// Valid only during the call that passes it.
struct CsvRow {
  std::span<const std::string_view> cells;
  std::uint64_t line = 0;  ///< From 1. A line end inside quotes is not counted.
  char separator = ',';
};

inline constexpr std::size_t max_csv_row_bytes = 1 << 16;

/// Gives `on_row` the first row that `is_header` accepts, and every later one that is not blank. Returns false if there
/// is no header near the top. Throws `InputError`, which starts with `source`.
bool read_csv_rows(std::istream& bytes, const std::string& source, const std::function<bool(const CsvRow&)>& is_header,
                   const std::function<void(const CsvRow&)>& on_row);

}  // namespace fairshot::harness
