// From the cells of one file to facts about rounds.
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "fairshot/shot_log.hpp"
#include "messages/errors.hpp"
#include "score/logs/csv_cells.hpp"
#include "score/logs/csv_rows.hpp"
#include "score/logs/shot_log.hpp"

namespace fairshot::harness {
namespace {

/// Sets the hashes of rounds' names apart from rounds' numbers.
constexpr std::uint64_t named_round_bit = std::uint64_t{1} << 62;
constexpr std::size_t max_total_labels = 10'000;

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }
char lower_ascii(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

bool is_any_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return std::ranges::equal(cell, word, {}, lower_ascii); });
}

/// How databases, data frames and people write an empty cell. Na, Nan and Nil, so spelled, are people.
bool is_null_word(std::string_view cell) {
  return cell.size() <= 4 && !is_decimal_digit(cell[0]) && cell != "Na" && cell != "Nan" && cell != "Nil" &&
         is_any_of(cell, {"-", "na", "n/a", "#n/a", "<na>", "nan", "nil", "none", "null", "\\n", "miss"});
}

/// As a spreadsheet or a script labels a row of sums: "Total", "Grand total:", "ann Total".
bool is_total_label(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  if (cell.size() < 3 || is_decimal_digit(cell.back())) return false;
  return is_any_of(cell.substr(cell.rfind(' ') + 1), {"total", "totals", "subtotal", "sum", "average", "avg", "mean",
                                                      "count", "summe", "gesamt", "totale", "totaal"});
}

/// A data frame writes the id 7 as 7.0 in a column with gaps, and shots.csv guards formulas with an apostrophe.
std::string_view plain_name(std::string_view cell) {
  if (cell.starts_with('\'') && needs_apostrophe(cell)) return cell.substr(1);
  if (!cell.ends_with(".0")) return cell;
  const std::string_view whole = cell.substr(0, cell.size() - 2);
  const std::string_view digits = whole.substr(whole.starts_with('-') ? 1 : 0);
  return !digits.empty() && std::ranges::all_of(digits, is_decimal_digit) ? whole : cell;
}

bool is_header(const CsvRow& row) {
  const auto has = [&](std::string_view key) { return std::ranges::count(row.cells, key, column_key) != 0; };
  return has("shooter") && has("round");
}

template <typename Number>
std::optional<Number> cell_number(std::string_view cell) {
  Number value{};
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return error == std::errc() && end == cell.data() + cell.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

class ShotLog::FileReader {
 public:
  explicit FileReader(ShotLog& log) : log_(log), file_(log.files_.back()) {}

  void take(const CsvRow& row) {
    row_ = row;
    if (titles_.empty()) return take_header();
    // `is_header` is too slow to ask of every row.
    const auto is_title = [](std::string_view cell) { return is_any_of(cell, {"shooter", "round"}); };
    const bool is_repeat = row.cells.size() > *round_.place && row.cells[*round_.place] == titles_[*round_.place];
    // A player may be called Shooter, and a weapon Round, but no title is a number.
    const auto is_number = [](std::string_view cell) { return cell_number<std::uint64_t>(cell).has_value(); };
    if ((is_repeat || std::ranges::any_of(row.cells, is_title)) && is_header(row) &&
        std::ranges::none_of(row.cells, is_number)) {
      // Files that were put end to end repeat their header, each perhaps with a byte-order mark.
      if (std::ranges::equal(row.cells, titles_, {}, column_key, column_key)) return finish();
      refuse("this header differs from the one above; give each log as a file of its own");
    }
    if (row.cells.size() >= needed_cells_ && is_any_of(raw_cell(round_), {"total", "subtotal", "sum"})) {
      return leave_out_total(row.line);
    }
    const auto label = std::ranges::find_if_not(row.cells, &std::string_view::empty);
    if (label == row.cells.end() || !is_total_label(*label)) return take_round();
    if (row.cells.size() < needed_cells_ || raw_cell(shooter_).empty() || raw_cell(round_).empty() ||
        is_any_of(*label, {"subtotal"})) {
      return leave_out_total(row.line);
    }
    // A player or a case may be called Total too. That shows when the name comes again.
    if (log_.names_.find(*label) != 0) return take_round();
    if (held_.size() == max_total_labels) finish();
    const auto [held, is_new] =
        held_.try_emplace(std::string(*label), HeldRow{{row.cells.begin(), row.cells.end()}, row.line});
    if (is_new) return;
    if (!held->second.cells.empty()) take_held(std::exchange(held->second, {}));
    row_ = row;
    take_round();
  }

  /// Call it below the last row.
  void finish() {
    for (const auto& [label, held] : std::exchange(held_, {})) {
      if (held.cells.empty()) continue;
      if (log_.names_.find(label) != 0) {
        take_held(held);
      } else {
        leave_out_total(held.line);
      }
    }
  }

 private:
  struct Column {
    std::optional<std::size_t> place;
    std::string_view title;
    NameTable::Id last_id = 0;  ///< Rows often repeat the one above.
    std::string_view last_text;
  };
  struct HeldRow {
    std::vector<std::string> cells;
    std::uint64_t line = 0;
  };

  void leave_out_total(std::uint64_t line) {
    if (log_.totals_left_out_++ == 0) log_.first_total_ = fmt::format("{}:{}", file_.source, line);
  }

  void take_held(const HeldRow& held) {
    const std::vector<std::string_view> cells(held.cells.begin(), held.cells.end());
    row_ = {cells, held.line, row_.separator};
    take_round();
    row_.cells = {};
  }

  void take_round() {
    if (row_.cells.size() < needed_cells_ || has_extra_cells()) {
      refuse(fmt::format("the row has {} cells, and the header has {}", row_.cells.size(), titles_.size()));
    }
    if (++log_.row_count_ > max_log_rows) refuse(fmt::format("the logs are over the limit of {} rows", max_log_rows));
    LoggedShooter& shooter = find_shooter();
    if (shooter.group == 0) shooter.group = name(group_);
    if (shooter.client == 0) shooter.client = name(client_);

    const LoggedFacts facts = read_facts();
    const bool is_seen = facts.names[LoggedFacts::seen_target] != 0;
    const bool is_registered = facts.names[LoggedFacts::registered_target] != 0;
    file_.has_seen_hit |= is_seen;
    file_.has_registered_hit |= is_registered;
    file_.has_both_hits |= is_seen && is_registered;
    file_.has_seen_miss |= !is_seen;
    file_.has_registered_miss |= !is_registered;
    file_.has_target_zero |=
        names_[LoggedFacts::seen_target].last_text == "0" || names_[LoggedFacts::registered_target].last_text == "0";
    shooter.last_row = log_.rows_.add({read_round(), row_.line, facts}, shooter.last_row);
    ++shooter.rows;
  }

  [[noreturn]] void refuse(const std::string& complaint) const {
    throw InputError(fmt::format("{}:{}: {}", file_.source, row_.line, complaint));
  }
  [[noreturn]] void refuse(const Column& column, std::string_view wanted) const {
    refuse(fmt::format("{} must be {}, not '{}'", column.title, wanted, row_.cells[*column.place].substr(0, 80)));
  }

  Column find_column(std::string_view title) {
    Column column{.title = title};
    for (std::size_t place = 0; place < titles_.size(); ++place) {
      if (column_key(titles_[place]) != column_key(title)) continue;
      if (column.place) refuse(fmt::format("there are two columns named {}", title));
      column.place = place;
      needed_cells_ = std::max(needed_cells_, place + 1);
    }
    return column;
  }

  void take_header() {
    titles_.assign(row_.cells.begin(), row_.cells.end());
    const auto find = [this](std::string_view title) { return find_column(title); };
    case_ = find("case");
    seed_ = find("seed");
    shooter_ = find("shooter");
    round_ = find("round");
    group_ = find("group");
    client_ = find("client");
    std::ranges::transform(LoggedFacts::name_columns, names_.begin(), find);
    std::ranges::transform(LoggedFacts::number_columns, numbers_.begin(), find);
    std::ranges::transform(LoggedFacts::flag_columns, flags_.begin(), find);
    file_.is_clients = names_[LoggedFacts::seen_target].place.has_value();
    file_.is_servers = names_[LoggedFacts::registered_target].place.has_value();
    file_.has_truth = names_[LoggedFacts::true_target].place.has_value();
    file_.has_ghosts = numbers_[LoggedFacts::ghost_m].place.has_value();
    file_.has_seeds = seed_.place.has_value();
    if (!file_.is_clients && !file_.is_servers && !file_.has_truth && !file_.has_ghosts) {
      refuse("the header has neither a seen_target nor a registered_target column");
    }
    // Rows join on these too, so one side without them would match nothing.
    for (const Column* key : {&case_, &seed_}) {
      if (key->place) file_.key_columns += fmt::format("{}, ", key->title);
    }
    if (const File& first = log_.files_.front(); first.key_columns != file_.key_columns) {
      refuse(fmt::format("rounds are named by {}shooter and round here, but by {}shooter and round in {}",
                         file_.key_columns, first.key_columns, first.source));
    }
  }

  bool has_extra_cells() const {
    const auto extra = row_.cells.subspan(std::min(titles_.size(), row_.cells.size()));
    return std::ranges::any_of(extra, [](std::string_view cell) { return !cell.empty(); });
  }

  /// Most cells are, so it is worth asking first.
  bool is_blank(const Column& column) const { return !column.place || row_.cells[*column.place].empty(); }
  std::string_view raw_cell(const Column& column) const {
    const std::string_view text = column.place ? row_.cells[*column.place] : std::string_view();
    const auto is_ink = [](char letter) { return letter > ' ' && letter < '\x7f'; };
    return text.empty() || (is_ink(text.front()) && is_ink(text.back())) ? text : without_padding(text);
  }
  std::string_view cell(const Column& column) const {
    const std::string_view text = raw_cell(column);
    return text.empty() || is_null_word(text) ? std::string_view() : text;
  }

  NameTable::Id id_of(Column& column, std::string_view text) {
    if (text.empty()) return 0;
    if (text != column.last_text) {
      column.last_id = log_.names_.id_of(text);
      column.last_text = log_.names_.text(column.last_id);
    }
    return column.last_id;
  }
  /// A case, shooter or group may well be called "none" or "na".
  NameTable::Id name(Column& column) { return id_of(column, plain_name(raw_cell(column))); }

  NameTable::Id target(Column& column) {
    const std::string_view text = plain_name(cell(column));
    if (text == log_.miss_) return 0;
    if (text == "-1" && !log_.miss_) refuse(column, "empty for a miss (if -1 is a miss, add --set miss=-1)");
    return id_of(column, text);
  }

  LoggedShooter& find_shooter() {
    const auto seed = seed_.place ? cell_number<std::uint64_t>(plain_name(cell(seed_))) : 1;
    if (!seed) refuse(seed_, "a whole number, 0 or more");
    const NameTable::Id case_name = name(case_), shooter = name(shooter_);
    if (shooter == 0) refuse("the row has no shooter");
    const auto [found, is_new] =
        log_.shooter_places_.try_emplace({*seed, std::uint64_t{case_name} << 32 | shooter}, log_.shooters_.size());
    if (is_new) log_.shooters_.push_back({case_name, shooter, *seed});
    if (log_.shooters_.size() > max_log_shooters) {
      refuse(fmt::format("the logs are over the limit of {} shooters, over all cases and seeds", max_log_shooters));
    }
    return log_.shooters_[found->second];
  }

  std::uint64_t read_round() {
    const std::string_view text = plain_name(raw_cell(round_));
    if (const auto number = cell_number<std::uint64_t>(text); number && *number < named_round_bit) return *number;
    if (text.empty()) refuse("the row has no round");
    if (text.find('+') != std::string_view::npos && cell_number<double>(text)) {
      refuse(round_, "an id with all its digits (a spreadsheet may have rounded it)");
    }
    // Of a million names of one shooter's rounds, two share a hash once in ten million logs.
    return named_round_bit | XXH3_64bits(text.data(), text.size()) % named_round_bit;
  }

  double read_number(const Column& column) const {
    const std::string_view text = cell(column);
    if (text.empty()) return -1;
    const std::optional<double> value = real_in_cell(text, row_.separator);
    if (!value || !(*value >= 0 && *value < 1e300)) refuse(column, "a number, 0 or more, or empty");
    return *value;
  }

  std::int8_t read_flag(const Column& column) const {
    const std::string_view text = cell(column);
    if (text.empty()) return -1;
    if (text == "0" || text == "1") return static_cast<std::int8_t>(text[0] - '0');
    if (is_any_of(text, {"true", "yes", "t", "y", "1.0"})) return 1;
    if (is_any_of(text, {"false", "no", "f", "n", "0.0"})) return 0;
    refuse(column, "0 or 1");
  }

  LoggedFacts read_facts() {
    LoggedFacts facts;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (is_blank(names_[i])) continue;
      facts.names[i] =
          i <= LoggedFacts::true_target ? target(names_[i]) : id_of(names_[i], plain_name(cell(names_[i])));
    }
    for (std::size_t i = 0; i < numbers_.size(); ++i) facts.numbers[i] = read_number(numbers_[i]);
    for (std::size_t i = 0; i < flags_.size(); ++i)
      facts.flags[i] = is_blank(flags_[i]) ? std::int8_t{-1} : read_flag(flags_[i]);
    std::int8_t& behind_cover = facts.flags[LoggedFacts::behind_cover];
    if (flags_[LoggedFacts::behind_cover].place && behind_cover < 0) behind_cover = 0;
    return facts;
  }

  ShotLog& log_;
  File& file_;
  CsvRow row_;
  std::vector<std::string> titles_;
  std::size_t needed_cells_ = 0;
  std::map<std::string, HeldRow>
      held_;  ///< Rows that may be totals, by their label. Empty once the label has come again.
  Column case_, seed_, shooter_, round_, group_, client_;
  std::array<Column, LoggedFacts::name_count> names_;
  std::array<Column, LoggedFacts::number_count> numbers_;
  std::array<Column, LoggedFacts::flag_count> flags_;
};

void ShotLog::read(std::istream& bytes, const std::string& source) {
  files_.push_back({.source = source, .first_row = rows_.end()});
  FileReader reader(*this);
  try {
    if (!read_csv_rows(bytes, source, is_header, [&](const CsvRow& row) { reader.take(row); })) {
      throw InputError(source + ": this is no shot log: near its top there must be a header with the columns " +
                       "shooter, round, and seen_target or registered_target");
    }
    reader.finish();
  } catch (const std::bad_alloc&) {
    rows_ = {};
    throw std::runtime_error(fmt::format(
        "{}: memory ran out after {} rows. Score fewer matches at a time, or allow about 40 bytes for each row", source,
        row_count_));
  }
}

}  // namespace fairshot::harness
