// Rows of plain text, laid out for a terminal or as Markdown. Whatever a cell holds stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fairshot::reports {

struct Table {
  enum class Align { left, right };
  struct Column {
    std::string title;
    Align align = Align::right;
  };

  std::vector<Column> columns;
  /// In a terminal, a row of one cell is a heading that runs across the columns.
  std::vector<std::vector<std::string>> rows;
};

/// In aligned columns, indented by two spaces.
std::string terminal_text(const Table& table);
std::string markdown_text(const Table& table);

/// For a line or a cell of Markdown.
std::string markdown_escaped(std::string_view text);
/// A fenced block of shell commands.
std::string markdown_commands(std::string_view text);

}  // namespace fairshot::reports
