#include "score/logs/csv_rows.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "common/decode_text.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t csv_piece_bytes = 1 << 16;
constexpr int max_lines_above_header = 100;

/// libcsv, a row at a time.
class RowParser {
 public:
  RowParser(char separator, std::uint64_t first_line, const std::function<void(const CsvRow&)>& on_row)
      : on_row_(on_row), separator_(separator), line_(first_line) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  /// False for text that is not CSV. Empty text is the end.
  bool feed(std::string_view text) {
    const bool parsed = text.empty()
                            ? csv_fini(&parser_, on_cell, on_line_end, this) == 0
                            : csv_parse(&parser_, text.data(), text.size(), on_cell, on_line_end, this) == text.size();
    if (thrown_) std::rethrow_exception(thrown_);
    if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
    return parsed && !too_long_ && csv_get_buffer_size(&parser_) <= 2 * max_csv_row_bytes;
  }
  std::uint64_t line() const { return line_; }

 private:
  static void on_cell(void* text, std::size_t size, void* context) {
    auto& self = *static_cast<RowParser*>(context);
    if (self.used_ + size + self.count_ >= max_csv_row_bytes) {
      self.too_long_ = true;
      return;
    }
    char* kept = self.row_text_.data() + self.used_;
    self.used_ += size;
    if (self.count_ == self.cells_.size()) self.cells_.resize(2 * self.count_ + 32);
    self.cells_[self.count_++] = {kept, size};
    // Most cells are a few bytes that were just stored one by one, which `memcpy` is slow to read.
    for (const char letter : std::string_view(static_cast<const char*>(text), size)) *kept++ = letter;
  }

  /// Nothing may be thrown through the C library.
  static void on_line_end(int end, void* context) {
    auto& self = *static_cast<RowParser*>(context);
    if (self.thrown_ || self.too_long_) return;
    try {
      if (self.used_ != 0) self.on_row_({std::span(self.cells_).first(self.count_), self.line_, self.separator_});
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
    const bool ends_crlf = std::exchange(self.last_end_, end) == '\r' && end == '\n' && self.count_ == 0;
    if (!ends_crlf) ++self.line_;
    self.used_ = self.count_ = 0;
  }

  const std::function<void(const CsvRow&)>& on_row_;
  csv_parser parser_{};
  char separator_;
  std::uint64_t line_;
  int last_end_ = 0;
  std::vector<char> row_text_ = std::vector<char>(max_csv_row_bytes);
  std::vector<std::string_view> cells_;
  std::size_t used_ = 0, count_ = 0;
  bool too_long_ = false;
  std::exception_ptr thrown_;
};

/// The separator with which `line` is the header, if any.
std::optional<char> header_separator(std::string_view line, const std::function<bool(const CsvRow&)>& is_header) {
  for (const char separator : {',', ';', '\t', '|'}) {
    bool accepted = false;
    const std::function<void(const CsvRow&)> on_row = [&](const CsvRow& row) { accepted = is_header(row); };
    RowParser parser(separator, 1, on_row);
    if (!line.empty() && parser.feed(line) && parser.feed({}) && accepted) return separator;
  }
  return std::nullopt;
}

}  // namespace

bool read_csv_rows(std::istream& bytes, const std::string& source, const std::function<bool(const CsvRow&)>& is_header,
                   const std::function<void(const CsvRow&)>& on_row) {
  std::vector<char> piece(csv_piece_bytes);
  TextDecoder decoder(source);
  const auto next_text = [&] {
    bytes.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    if (bytes.fail() && !bytes.eof())
      throw InputError(fmt::format("{}: cannot be read: {}", source, std::strerror(errno)));
    return decoder.decode({piece.data(), static_cast<std::size_t>(bytes.gcount())});
  };
  std::string_view text = next_text();
  for (int line = 1; line <= max_lines_above_header && !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::optional<char> separator = header_separator(text.substr(0, end), is_header);
    if (!separator) {
      text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
      continue;
    }
    RowParser parser(*separator, line, on_row);
    for (; parser.feed(text); text = next_text()) {
      if (text.empty()) return true;
    }
    throw InputError(fmt::format("{}:{}: a quote is out of place or never closed, or the row is over {} bytes", source,
                                 parser.line(), max_csv_row_bytes));
  }
  return false;
}

}  // namespace fairshot::harness
