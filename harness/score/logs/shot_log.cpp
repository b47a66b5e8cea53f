// Joins the rows of each round, and gives it a verdict.
#include "score/logs/shot_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_round_rows = 10'000;

std::optional<Cause> logged_cause(const ShotRow& row, std::string_view given_name) {
  if (!row.contested()) return std::nullopt;
  const auto* text = std::ranges::find(cause_texts, given_name, &CauseText::name);
  const auto given = text == cause_texts.end() ? Cause::unexplained : static_cast<Cause>(text - cause_texts.begin());
  if (row.agrees()) {
    // Ghosts and cover are judged again, since the fair distance may have changed.
    const bool stands =
        given == Cause::repeated || given == Cause::shield_mismatch || (given == Cause::target_dead && !row.ghost_m);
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
  if (row_count_ == 0) throw InputError(files_.front().source + ": there are no rows below the header");
  if (!miss_) refuse_zero_for_a_miss();
  has_ghosts_ = std::ranges::any_of(files_, &File::has_ghosts);
}

/// Read as a target, 0 would turn every double miss into an agreed hit.
void ShotLog::refuse_zero_for_a_miss() const {
  const auto with_zero = std::ranges::find_if(files_, &File::has_target_zero);
  const auto has_miss = [](const File& file) {
    return (file.is_clients && file.has_seen_miss) || (file.is_servers && file.has_registered_miss);
  };
  if (with_zero == files_.end() || std::ranges::any_of(files_, has_miss) ||
      std::ranges::count(shooters_, names_.find("0"), &LoggedShooter::shooter) != 0) {
    return;
  }
  throw InputError(with_zero->source +
                   ": no target is empty, and some are 0: add --set miss=0 if 0 is a miss, or --set miss=none if not");
}

std::vector<std::string> ShotLog::notes() const {
  std::vector<std::string> notes;
  if (const auto names = names_.lookalikes()) {
    notes.push_back(fmt::format("warning: '{}' and '{}' differ only in letter case, and count as two names",
                                names->first, names->second));
  }
  if (totals_left_out_ != 0) {
    notes.push_back(fmt::format("{}: rows of totals like this one are left out: {}", first_total_, totals_left_out_));
  }
  return notes;
}

ShotLog::SourcedRow ShotLog::row_at(PackedRows::Place place) const {
  return {rows_.row(place), &*std::prev(std::ranges::upper_bound(files_, place, {}, &File::first_row))};
}

/// In one match each side tells of a round once, though it may take adjacent lines to do so.
void ShotLog::refuse_two_matches(std::span<const SourcedRow> rows, const LoggedShooter& shooter) const {
  const auto targets = [](const SourcedRow& row) {
    return std::pair(row.facts.names[LoggedFacts::seen_target], row.facts.names[LoggedFacts::registered_target]);
  };
  const SourcedRow* earlier = nullptr;
  int by_client = 0, by_server = 0, by_either = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const SourcedRow& row = rows[i];
    const File& file = *row.file;
    if (!file.is_clients && !file.is_servers) continue;
    if (i > 0 && rows[i - 1].file == &file && rows[i - 1].line + 1 == row.line && targets(rows[i - 1]) == targets(row))
      continue;
    // Under a header that both sides share, only its hit shows whose a row is.
    const bool is_shared = file.is_clients && file.is_servers && !file.has_both_hits;
    const bool is_clients = is_shared ? row.facts.names[LoggedFacts::seen_target] != 0 : file.is_clients;
    const bool is_servers = is_shared ? row.facts.names[LoggedFacts::registered_target] != 0 : file.is_servers;
    by_client += is_clients ? 1 : 0;
    by_server += is_servers ? 1 : 0;
    by_either += !is_clients && !is_servers ? 1 : 0;
    if (earlier == nullptr) {
      earlier = &row;
    } else if (by_client > 1 || by_server > 1 || by_client + by_server + by_either > 2) {
      throw InputError(fmt::format(
          "{}: this round of shooter '{}' is logged at {} too, so these may be two matches. Tell matches apart with a "
          "seed column, or score each alone",
          row.place(), text(shooter.shooter), earlier->place()));
    }
  }
}

LoggedFacts ShotLog::joined(std::span<const SourcedRow> rows, const LoggedShooter& shooter) const {
  LoggedFacts all = rows.front().facts;
  for (const SourcedRow& row : rows.subspan(1)) {
    const LoggedFacts& more = row.facts;
    for (std::size_t i = 0; i < all.numbers.size(); ++i) all.numbers[i] = std::max(all.numbers[i], more.numbers[i]);
    for (std::size_t i = 0; i < all.flags.size(); ++i) all.flags[i] = std::max(all.flags[i], more.flags[i]);
    for (std::size_t i = 0; i < all.names.size(); ++i) {
      if (all.names[i] == 0) all.names[i] = more.names[i];
      if (more.names[i] == 0 || more.names[i] == all.names[i] || i >= LoggedFacts::weapon) continue;
      const auto earlier = std::ranges::find_if(rows, [&](auto& each) { return each.facts.names[i] != 0; });
      throw InputError(fmt::format(
          "{}: this round of shooter '{}' has the {} '{}' here, and '{}' at {}. Log only the first target that a "
          "round strikes, or give its rows a 1 in a several_victims column, and tell matches apart with a seed column",
          row.place(), text(shooter.shooter), LoggedFacts::name_columns[i], text(more.names[i]), text(all.names[i]),
          earlier->place()));
    }
  }
  if (rows.size() > 1 && !rows.front().file->has_seeds) refuse_two_matches(rows, shooter);
  return all;
}

ShotRow ShotLog::shot_row(std::span<const SourcedRow> rows, std::span<const SourcedRow> round,
                          const LoggedShooter& shooter, std::optional<double> fair_distance_m) const {
  using Facts = LoggedFacts;
  const Facts facts = joined(rows, shooter);
  const auto logged_by = [&](bool File::*side) {
    return std::ranges::any_of(round, [&](const SourcedRow& row) { return row.file->*side; });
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
      .through_defence = flag(Facts::through_defence),
      .on_scenery = flag(Facts::on_scenery) == true,
      .truth_known = logged_by(&File::has_truth),
      .ghosts_known = has_ghosts_,
      .unmatched = !by_client || !by_server};
  row.cause = logged_cause(row, name(Facts::cause));
  return row;
}

NameTable::Id ShotLog::victim_of(const SourcedRow& row) const {
  NameTable::Id victim = 0;
  for (const auto column : {LoggedFacts::seen_target, LoggedFacts::registered_target, LoggedFacts::true_target}) {
    const NameTable::Id target = row.facts.names[column];
    if (victim != 0 && target != 0 && target != victim) {
      throw InputError(fmt::format("{}: this round has several victims, so '{}' and '{}' each need a row of their own",
                                   row.place(), text(victim), text(target)));
    }
    if (target != 0) victim = target;
  }
  return victim;
}

void ShotLog::score_round(std::span<SourcedRow> rows, const LoggedShooter& shooter,
                          std::optional<double> fair_distance_m,
                          const std::function<void(const ShotRow&)>& on_row) const {
  const auto has_several = [](const SourcedRow& row) { return row.facts.flags[LoggedFacts::several_victims] == 1; };
  if (std::ranges::none_of(rows, has_several)) return on_row(shot_row(rows, rows, shooter, fair_distance_m));

  const auto victim = [this](const SourcedRow& row) { return victim_of(row); };
  std::ranges::stable_sort(rows, {}, victim);
  // A row with no target only shows that its side fired the round. It is a row of its own if there is no other.
  const auto start = victim(rows.back()) == 0 ? rows.begin() : std::ranges::upper_bound(rows, 0U, {}, victim);
  for (auto first = start, end = start; first != rows.end(); first = end) {
    end = std::ranges::upper_bound(rows, victim(*first), {}, victim);
    ShotRow row = shot_row({first, end}, rows, shooter, fair_distance_m);
    row.several_victims = true;
    row.is_further_victim = first != start;
    if (row.weapon.empty()) {
      const auto weapon = [](const SourcedRow& each) { return each.facts.names[LoggedFacts::weapon]; };
      if (const NameTable::Id named = weapon(std::ranges::max(rows, {}, weapon)); named != 0) row.weapon = text(named);
    }
    on_row(row);
  }
}

void ShotLog::for_each_round(const LoggedShooter& shooter, std::optional<double> fair_distance_m,
                             const std::function<void(const ShotRow&)>& on_round) const {
  std::vector<SourcedRow> rows;
  for (const PackedRows::Place place : rows_.by_round(shooter.last_row, shooter.rows)) {
    const SourcedRow row = row_at(place);
    if (!rows.empty() && rows.front().round != row.round) {
      score_round(rows, shooter, fair_distance_m, on_round);
      rows.clear();
    }
    if (rows.size() == max_round_rows) {
      throw InputError(fmt::format("{}: this round of shooter '{}' is over the limit of {} rows", row.place(),
                                   text(shooter.shooter), max_round_rows));
    }
    rows.push_back(row);
  }
  score_round(rows, shooter, fair_distance_m, on_round);
}

}  // namespace fairshot::harness
