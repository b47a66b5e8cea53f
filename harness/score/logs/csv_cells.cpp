#include "score/logs/csv_cells.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fairshot::harness {

std::string column_key(std::string_view title) {
  std::string key;
  for (const char letter : title) {
    if (letter >= 'A' && letter <= 'Z') key += static_cast<char>(letter - 'A' + 'a');
    if ((letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z')) key += letter;
  }
  return key;
}

std::string_view without_padding(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" ", "\t", "\u00a0"}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

std::optional<double> real_in_cell(std::string_view cell, char separator) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  std::string with_point;
  if (separator != ',' && cell.find(',') != std::string_view::npos) {
    with_point = cell;
    std::ranges::replace(with_point, ',', '.');
    cell = with_point;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace fairshot::harness
