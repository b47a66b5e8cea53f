#include "fairshot/shot_log.hpp"

#include <algorithm>
#include <charconv>

#include "fairshot/settings.hpp"
#include "records/names.hpp"

namespace fairshot {
namespace {

/// One line of text, quoted, which no spreadsheet runs.
std::string text_cell(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return letter < ' '; }, ' ');
  std::string cell = needs_apostrophe(plain) ? "\"'" : "\"";
  for (const char letter : plain) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + "\",";
}

template <typename Integer>
void append_digits(std::string& rows, Integer value) {
  std::array<char, 24> digits{};
  rows.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

template <typename Integer>
void append_cell(std::string& rows, Integer value, bool is_known = true) {
  if (is_known) append_digits(rows, value);
  rows += ',';
}

void append_cell(std::string& rows, EntityId entity) { append_cell(rows, entity.value(), static_cast<bool>(entity)); }

/// The cells `shooter` and `client`. A seat's number keeps one player's rows apart from another's of the same name.
std::string player_cells(ClientId client, std::string_view name) {
  const std::string seat = "seat " + std::to_string(client);
  return name.empty() ? seat + ',' + seat + ',' : text_cell(seat + ": " + std::string(name)) + text_cell(name);
}

}  // namespace

bool needs_apostrophe(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("' ");
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(cell[first]) != std::string_view::npos;
}

ShotLogFormat::ShotLogFormat(const Description& description) {
  for (const RoundKind& kind : description.rounds)
    weapon_cells_.push_back(text_cell(detail::shortened_name(kind.name)));
  set_match({}, 0);
}

std::string_view ShotLogFormat::header() {
  return "round,shooter,client,case,seed,weapon,fire_tick,seen_target,registered_target,unreported_target,"
         "refused_target,registered_part,registered_outcome,ghost_m,behind_cover,overkill,on_scenery,several_victims,"
         "cause\n";
}

void ShotLogFormat::set_match(std::string_view name, std::uint64_t id) {
  match_cells_ = name.empty() ? "," : text_cell(detail::shortened_name(name));
  append_cell(match_cells_, id);
}

void ShotLogFormat::name_player(ClientId client, std::string_view name) {
  if (client >= max_clients) return;
  if (client >= player_cells_.size()) player_cells_.resize(client + 1);
  player_cells_[client] = player_cells(client, detail::shortened_name(name));
}

void ShotLogFormat::start_row(std::string& rows, const Key& round, RoundKindId kind, ClientId client) const {
  // One seat may fire from several entities at a tick.
  append_cell(rows, static_cast<std::uint64_t>(round.tick) << 24 | std::uint64_t{round.entity.slot} << 8 | round.index);
  if (client < player_cells_.size() && !player_cells_[client].empty()) {
    rows += player_cells_[client];
  } else {
    rows += player_cells(client, {});
  }
  rows += match_cells_;
  rows += weapon_cells_[kind];
  append_cell(rows, round.tick);
}

void ShotLogFormat::append(std::string& rows, const FiredRound& round) const {
  if (round.client == no_client) return;
  start_row(rows, round.key, round.kind, round.client);
  rows += ",,,,,,,,,,,\n";
}

// A hit that its shooter said nothing about is neither agreed nor disputed, so the scorer is not shown it.
void ShotLogFormat::append(std::string& rows, const ContestedHit& hit) const {
  const bool is_hit = static_cast<bool>(hit.registered);
  start_row(rows, hit.round, hit.kind, hit.client);
  append_cell(rows, hit.seen);
  append_cell(rows, hit.reported ? hit.registered : EntityId{});
  append_cell(rows, hit.reported ? EntityId{} : hit.registered);
  append_cell(rows, hit.refused);
  append_cell(rows, hit.part_id, is_hit && hit.reported);
  append_cell(rows, hit.outcome, is_hit && hit.reported);
  if (is_hit) {
    // Not every standard library has `to_chars` for reals, and `printf` follows the locale.
    const std::int64_t tenths_mm = std::llround(std::min(hit.ghost_m, 1e9F) * 1e4);
    append_digits(rows, tenths_mm / 10'000);
    append_digits(rows, 10'000 + tenths_mm % 10'000);
    rows[rows.size() - 5] = '.';
  }
  rows += ',';
  append_cell(rows, int{hit.behind_cover}, is_hit);
  for (const bool flag : {hit.overkill, hit.on_scenery, hit.several_victims}) append_cell(rows, int{flag});
  if (hit.cause != Disagreement::none) rows += disagreement_names[static_cast<std::size_t>(hit.cause)];
  rows += '\n';
}

}  // namespace fairshot
