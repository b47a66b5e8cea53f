#include "score/scoring/shots_csv.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>

#include "fairshot/shot_log.hpp"

namespace fairshot::harness {
namespace {

/// Adds cells, each with a comma after it.
class CsvLine {
 public:
  explicit CsvLine(std::string& text) : text_(text) {}

  CsvLine& name(std::string_view cell) {
    const auto is_plain = [](char letter) {
      return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') || letter == '_';
    };
    if (std::ranges::all_of(cell, is_plain)) return raw(cell);
    if (needs_apostrophe(cell)) return quoted("'" + std::string(cell));
    return quoted(cell);
  }
  /// The shortest digits that read back as the same number.
  template <typename Number>
  CsvLine& number(Number value) {
    std::array<char, 32> digits{};
    return raw({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
  }
  CsvLine& real(std::optional<double> value) { return value ? number(*value) : raw(""); }
  CsvLine& flag(std::optional<bool> value) { return raw(!value ? "" : *value ? "1" : "0"); }

 private:
  CsvLine& raw(std::string_view cell) {
    text_.append(cell).push_back(',');
    return *this;
  }
  CsvLine& quoted(std::string_view cell) {
    const std::size_t start = text_.size(), room = 2 * cell.size() + 2;
    text_.resize(start + room);
    text_.resize(start + csv_write(&text_[start], room, cell.data(), cell.size()));
    return raw("");
  }

  std::string& text_;
};

}  // namespace

std::string_view shots_csv_header() {
  return "case,seed,shooter,round,fire_tick,seen_target,registered_target,true_target,ghost_m,behind_cover,cause,"
         "group,client,weapon,seen_part,registered_part,seen_outcome,registered_outcome,victim_covered,confirm_ms,"
         "client_fired,server_fired,fair_distance_m,overkill,unseen_shooter,felt_behind_cover,"
         "through_defence,several_victims,on_scenery,further_victim\n";
}

bool is_further_victim(std::string_view header, std::string_view line) {
  return header.ends_with(",further_victim\n") && line.ends_with(",1");
}

void append_shot_row(std::string& text, std::string_view case_id, const ShotRow& row) {
  CsvLine line(text);
  line.name(case_id).number(row.seed).name(row.shooter).number(row.round).number(row.fire_tick);
  line.name(row.seen.target).name(row.registered.target).name(row.truth.target);
  line.real(row.ghost_m).flag(row.behind_cover.value_or(false));
  line.name(row.cause ? cause_texts[static_cast<std::size_t>(*row.cause)].name : "");
  line.name(row.group).number(row.client).name(row.weapon);
  line.name(row.seen.part).name(row.registered.part).name(row.seen.outcome).name(row.registered.outcome);
  line.flag(row.victim_covered).real(row.confirm_ms).flag(row.client_fired).flag(row.server_fired);
  line.number(row.fair_distance_m).flag(row.overkill).flag(row.unseen_shooter).flag(row.felt_behind_cover);
  line.flag(row.through_defence).flag(row.several_victims).flag(row.on_scenery).flag(row.is_further_victim);
  text.back() = '\n';
}

}  // namespace fairshot::harness
