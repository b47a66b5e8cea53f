#include "text/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/text.hpp"

namespace fairshot::reports {
namespace {

std::string on_one_line(std::string_view text) {
  std::string line = printable(text);
  std::replace(line.begin(), line.end(), '\n', ' ');
  return line;
}

/// fmt pads by display width, which tells how wide a text is: wide scripts take two columns a character.
std::size_t display_width(const std::string& text) {
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

}  // namespace

std::string terminal_text(const Table& table) {
  std::vector<std::vector<std::string>> rows(1);
  for (const Table::Column& column : table.columns) rows[0].push_back(column.title);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.columns.size());
  for (std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = on_one_line(row[i]);
      if (row.size() > 1) widths.at(i) = std::max(widths.at(i), display_width(row[i]));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool left = row.size() == 1 || table.columns[i].align == Table::Align::left;
      line += left ? fmt::format("  {:<{}}", row[i], widths[i]) : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string markdown_text(const Table& table) {
  std::string text = "|", rule = "|";
  for (const Table::Column& column : table.columns) {
    text += " " + markdown_escaped(column.title) + " |";
    rule += column.align == Table::Align::left ? "---|" : "---:|";
  }
  text += "\n" + rule + "\n";
  for (const std::vector<std::string>& row : table.rows) {
    text += "|";
    for (const std::string& cell : row) text += " " + markdown_escaped(cell) + " |";
    text += "\n";
  }
  return text;
}

std::string markdown_escaped(std::string_view text) {
  const std::string line = on_one_line(text);
  const auto is_word_at = [&](std::size_t i) {
    return i < line.size() && std::isalnum(static_cast<unsigned char>(line[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    // Inside a word, an underscore is no markup. A bare address would become a link.
    const bool starts_link = line.compare(i, 3, "://") == 0 || (i >= 3 && line.compare(i - 3, 4, "www.") == 0);
    const bool is_markup = c == '_' ? !is_word_at(i - 1) || !is_word_at(i + 1)
                                    : std::string_view("\\`*[]|~#$@!").find(c) != std::string_view::npos;
    if (is_markup || starts_link) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdown_commands(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}sh\n{1}\n{0}\n", fence, printable(text));
}

}  // namespace fairshot::reports
