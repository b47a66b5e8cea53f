// Joins the rows of each round, and gives it a verdict.
#include "harness/logs/shot_log.hpp"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "harness/support/input_error.hpp"

namespace fairshot::harness {
namespace {

std::optional<Cause> logged_cause(const ShotRow& row, std::string_view given_name) {
  if (!row.contested()) return std::nullopt;
  const auto* text = std::ranges::find(cause_texts, given_name, &CauseText::name);
  const auto given = text == cause_texts.end() ? Cause::unexplained : static_cast<Cause>(text - cause_texts.begin());
  if (row.agrees()) {
    // Ghosts and cover are judged again, since the fair distance may have changed.
    const bool stands = given == Cause::repeated || (given == Cause::target_dead && !row.ghost_m);
    return stands ? given : row.victim_cause();
  }
  if (given != Cause::unexplained) return given;
  if (row.unmatched == true) return Cause::unmatched;
  if (!row.client_fired) return Cause::server_only;
  return Cause::unexplained;
}

}  // namespace

void ShotLog::finish() {
  // Two sides may share one header, and each leave the other's column empty.
  const auto only_sees = [](const File& file) { return file.has_seen_hit && !file.has_registered_hit; };
  const auto only_registers = [](const File& file) { return file.has_registered_hit && !file.has_seen_hit; };
  if (std::ranges::any_of(files_, only_sees) && std::ranges::any_of(files_, only_registers)) {
    for (File& file : files_) {
      if (only_sees(file)) file.is_servers = false;
      if (only_registers(file)) file.is_clients = false;
    }
  }
  for (const auto& [side, column] :
       {std::pair(&File::is_clients, "seen_target"), std::pair(&File::is_servers, "registered_target")}) {
    if (std::ranges::any_of(files_, side)) continue;
    throw InputError(fmt::format("{}: there is no {} column here or in any other log, and both sides are needed",
                                 files_.front().source, column));
  }
  if (rows_ == 0) throw InputError(files_.front().source + ": there are no rows below the header");
  if (!miss_) refuse_zero_for_a_miss();

  for (LoggedShooter& shooter : shooters_) {
    if (std::ranges::is_sorted(shooter.rows, {}, &LoggedShooter::Row::round)) continue;
    std::ranges::stable_sort(shooter.rows, {}, &LoggedShooter::Row::round);
  }
}

/// Read as a target, 0 would turn every double miss into an agreed hit.
void ShotLog::refuse_zero_for_a_miss() const {
  const NameTable::Id zero = names_.find("0");
  if (zero == 0 || std::ranges::count(shooters_, zero, &LoggedShooter::shooter) != 0) return;
  const File* with_zero = nullptr;
  for (const LoggedFacts& facts : facts_) {
    const File& file = files_[facts.file];
    const NameTable::Id seen = facts.names[LoggedFacts::seen_target];
    const NameTable::Id registered = facts.names[LoggedFacts::registered_target];
    if ((file.is_clients && seen == 0) || (file.is_servers && registered == 0)) return;
    if (seen == zero || registered == zero) with_zero = &file;
  }
  if (with_zero == nullptr) return;
  throw InputError(with_zero->source +
                   ": no target is empty, and some are 0: add --set miss=0 if 0 is a miss, or --set miss=none if not");
}

std::optional<std::pair<std::string_view, std::string_view>> ShotLog::lookalike_names() const {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (folder == nullptr) throw std::runtime_error(u_errorName(status));
  std::optional<std::pair<std::string_view, std::string_view>> found;
  std::vector<bool> checked;
  std::unordered_map<std::string, NameTable::Id> by_folded;
  const auto check = [&](NameTable::Id id) {
    if (id >= checked.size()) checked.resize(id + 1);
    if (checked[id] || found) return;
    checked[id] = true;
    std::string folded;
    icu::StringByteSink<std::string> sink(&folded);
    folder->normalizeUTF8(0, {text(id).data(), static_cast<std::int32_t>(text(id).size())}, sink, nullptr, status);
    const auto [earlier, is_new] = by_folded.emplace(std::move(folded), id);
    if (!is_new) found.emplace(text(earlier->second), text(id));
  };
  for (const LoggedShooter& shooter : shooters_) {
    for (const NameTable::Id id : {shooter.case_name, shooter.group, shooter.shooter}) check(id);
  }
  for (const LoggedFacts& facts : facts_) {
    check(facts.names[LoggedFacts::seen_target]);
    check(facts.names[LoggedFacts::registered_target]);
  }
  return found;
}

LoggedFacts ShotLog::joined(std::span<const LoggedShooter::Row> rows, const LoggedShooter& shooter) const {
  LoggedFacts all = facts_[rows.front().facts];
  for (const LoggedShooter::Row& row : rows.subspan(1)) {
    const LoggedFacts& more = facts_[row.facts];
    for (std::size_t i = 0; i < all.numbers.size(); ++i) all.numbers[i] = std::max(all.numbers[i], more.numbers[i]);
    for (std::size_t i = 0; i < all.flags.size(); ++i) all.flags[i] = std::max(all.flags[i], more.flags[i]);
    for (std::size_t i = 0; i < all.names.size(); ++i) {
      if (all.names[i] == 0) all.names[i] = more.names[i];
      if (more.names[i] == 0 || more.names[i] == all.names[i] || i >= LoggedFacts::weapon) continue;
      const auto& earlier = *std::ranges::find_if(rows, [&](auto& each) { return facts_[each.facts].names[i] != 0; });
      throw InputError(fmt::format(
          "{}:{}: this round of shooter '{}' has the {} '{}' here, and '{}' at {}:{}. Log only the first target that "
          "a round strikes, and tell matches apart with a seed column",
          files_[more.file].source, row.line, text(shooter.shooter), logged_name_columns[i], text(more.names[i]),
          text(all.names[i]), files_[facts_[earlier.facts].file].source, earlier.line));
    }
  }
  return all;
}

void ShotLog::for_each_round(const LoggedShooter& shooter, std::optional<double> fair_distance_m,
                             const std::function<void(const ShotRow&)>& on_round) const {
  using Facts = LoggedFacts;
  const bool has_ghosts = std::ranges::any_of(files_, &File::has_ghosts);
  for (std::span<const LoggedShooter::Row> rest = shooter.rows; !rest.empty();) {
    const auto is_other = [&](const LoggedShooter::Row& row) { return row.round != rest.front().round; };
    const auto rows = rest.first(std::ranges::find_if(rest, is_other) - rest.begin());
    rest = rest.subspan(rows.size());

    const Facts facts = joined(rows, shooter);
    const auto logged_by = [&](bool File::*side) {
      return std::ranges::any_of(rows, [&](auto& row) { return files_[facts_[row.facts].file].*side; });
    };
    const auto name = [&](Facts::Name which) { return facts.names[which] == 0 ? "" : text(facts.names[which]); };
    const auto number = [&](Facts::Number which) {
      return facts.numbers[which] < 0 ? std::nullopt : std::optional(facts.numbers[which]);
    };
    const auto flag = [&](Facts::Flag which) {
      return facts.flags[which] < 0 ? std::nullopt : std::optional(facts.flags[which] != 0);
    };
    const bool by_client = logged_by(&File::is_clients), by_server = logged_by(&File::is_servers);
    ShotRow row{
        .seed = shooter.seed,
        .shooter = text(shooter.shooter),
        .round = rows.front().round,
        .weapon = name(Facts::weapon),
        .client_fired = flag(Facts::client_fired).value_or(by_client),
        .server_fired = flag(Facts::server_fired).value_or(by_server),
        .seen = {name(Facts::seen_target), name(Facts::seen_part), name(Facts::seen_outcome)},
        .registered = {name(Facts::registered_target), name(Facts::registered_part), name(Facts::registered_outcome)},
        .truth = {name(Facts::true_target)},
        .ghost_m = number(Facts::ghost_m),
        .behind_cover = flag(Facts::behind_cover),
        .victim_covered = flag(Facts::victim_covered),
        .confirm_ms = number(Facts::confirm_ms),
        .fair_distance_m = fair_distance_m.value_or(number(Facts::fair_distance_m).value_or(1)),
        .overkill = flag(Facts::overkill),
        .unseen_shooter = flag(Facts::unseen_shooter),
        .felt_behind_cover = flag(Facts::felt_behind_cover),
        .truth_known = logged_by(&File::has_truth),
        .ghosts_known = has_ghosts,
        .unmatched = !by_client || !by_server};
    row.cause = logged_cause(row, name(Facts::cause));
    on_round(row);
  }
}

}  // namespace fairshot::harness
