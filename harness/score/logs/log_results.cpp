#include "score/logs/log_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compare/results/case_totals.hpp"
#include "describe/scenario/assignment.hpp"
#include "describe/scenario/case_reader.hpp"
#include "messages/errors.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::harness {
namespace {

/// Past this many clients times seeds, or `max_clients`, a case has figures for its groups only.
constexpr std::size_t max_logged_client_seeds = 1'000'000;
constexpr std::size_t max_logged_weapons = 256;

/// One case's shooters, by seed.
using LoggedCase = std::map<std::uint64_t, std::vector<const LoggedShooter*>>;

/// Who the shooters of a case belong to.
class LoggedLobby {
 public:
  LoggedLobby(const ShotLog& log, const LoggedCase& seeds) : log_(log) {
    list(seeds);
    if (places_.size() > max_clients || places_.size() * seeds.size() > max_logged_client_seeds) {
      has_clients = false;
      list(seeds);
    }
    std::map<std::string_view, std::size_t> group_places;
    for (auto& [key, place] : places_) {
      const auto& [digits, client, group] = key;
      const auto [found, is_new] = group_places.try_emplace(group, groups.size());
      if (is_new) groups.emplace_back(group);
      place = clients.size();
      clients.emplace_back(client, found->second);
    }
  }

  std::size_t place_of(const LoggedShooter& shooter) const { return places_.at(key_of(shooter)); }

  bool has_clients = true;
  std::vector<std::string> groups;
  std::vector<std::pair<std::string_view, std::size_t>> clients;  ///< Each one's name and group.

 private:
  /// Shorter names first, which puts numbers in order.
  using Key = std::tuple<std::size_t, std::string_view, std::string_view>;

  Key key_of(const LoggedShooter& shooter) const {
    const std::string_view client =
        has_clients ? log_.text(shooter.client != 0 ? shooter.client : shooter.shooter) : "";
    return {client.size(), client, shooter.group != 0 ? log_.text(shooter.group) : "all"};
  }
  void list(const LoggedCase& seeds) {
    places_.clear();
    for (const auto& [seed, shooters] : seeds) {
      for (const LoggedShooter* shooter : shooters) places_.try_emplace(key_of(*shooter));
    }
  }

  const ShotLog& log_;
  std::map<Key, std::size_t> places_;
};

void note_gaps(const std::string& id, const ShotTally& shots, std::vector<std::string>& notes) {
  if (shots.unmatched != 0) {
    notes.push_back(fmt::format("{}: {} of {} rounds are unmatched: only one side logged them, so the other missed", id,
                                shots.unmatched, shots.rounds));
  }
  if (shots.missing_ghosts == 0) return;
  notes.push_back(
      shots.ghost_m.count() == 0
          ? fmt::format("{}: there is no score, since the logs give no ghost_m", id)
          : fmt::format("{}: there is no score, since {} agreed hits have no ghost_m", id, shots.missing_ghosts));
}

void score_case(const ShotLog& log, const LoggedCase& seeds, const LoggedLobby& lobby, const LogOptions& options,
                CaseSummary& result, std::vector<std::string>& notes) {
  CaseTotals totals(lobby.groups);
  Tally all;
  for (const auto& [seed, shooters] : seeds) {
    SeedTally tally{.seed = seed};
    for (const auto& [name, group] : lobby.clients) tally.clients.push_back({.group = group});
    for (const LoggedShooter* shooter : shooters) {
      Tally& client = tally.clients[lobby.place_of(*shooter)].tally;
      log.for_each_round(*shooter, options.fair_distance_m, [&](const ShotRow& row) {
        client.add(row);
        result.fair_distance_m = std::max(result.fair_distance_m, row.fair_distance_m);
        if (std::max(client.weapons.size(), all.weapons.size()) <= max_logged_weapons) return;
        throw InputError(fmt::format("the case '{}' is over the limit of {} weapons", result.id, max_logged_weapons));
      });
    }
    totals.add(tally);
    all.merge(tally.total());
  }
  result.conditions = fmt::format("logged-{}m", result.fair_distance_m);
  totals.describe(result);
  if (!lobby.has_clients) result.clients.clear();
  for (ClientSummary& client : result.clients) client.name = lobby.clients[client.client].first;

  std::vector<ClientGroup> groups;
  for (const std::string& name : lobby.groups) groups.emplace_back().name = name;
  check_limits(read_limits(options.limits ? &*options.limits : nullptr, groups), totals, result);
  note_gaps(result.id, all.shots, notes);
}

}  // namespace

LogOptions read_log_options(std::span<const std::string> sets) {
  TomlValue table;
  for (const std::string& set : sets) assign(table, parse_assignment(set));
  TableReader reader(&table, "the settings of `score`");
  LogOptions options;
  options.name = reader.name("name").value_or(options.name);
  options.fair_distance_m = reader.number("fair_distance_m", 0, 1e4);
  if (const TomlValue* miss = reader.any("miss")) options.miss = miss->text() != nullptr ? *miss->text() : miss->json();
  if (const TomlValue* limits = reader.table("limits")) options.limits = *limits;
  reader.finish();
  return options;
}

Summary score_log(const ShotLog& log, const LogOptions& options, std::vector<std::string>& notes) {
  notes = log.notes();
  Summary summary = new_summary();
  std::vector<LoggedCase> cases;
  std::map<std::string_view, std::size_t> case_places;
  for (const LoggedShooter& shooter : log.shooters()) {
    const std::string_view id = shooter.case_name != 0 ? log.text(shooter.case_name) : options.name;
    const auto [found, is_new] = case_places.try_emplace(id, cases.size());
    if (is_new) {
      if (cases.size() == max_suite_cases) {
        throw InputError(fmt::format("the logs are over the limit of {} cases", max_suite_cases));
      }
      CaseSummary& result = summary.cases.emplace_back();
      result.id = id;
      result.name = id.substr(0, id.find('/'));
      result.index = cases.size();
      cases.emplace_back();
    }
    cases[found->second][shooter.seed].push_back(&shooter);
  }
  summary.suite_cases = cases.size();

  std::uint64_t seed_figures = 0;
  for (CaseSummary& result : summary.cases) {
    const LoggedCase& seeds = cases[result.index];
    const LoggedLobby lobby(log, seeds);
    seed_figures += seeds.size() * (1 + lobby.groups.size());
    if (lobby.groups.size() > max_clients || seed_figures > max_suite_seed_figures) {
      throw InputError(
          fmt::format("the logs are over the limit of {} groups in a case, or {} seeds of cases and groups",
                      max_clients, max_suite_seed_figures));
    }
    score_case(log, seeds, lobby, options, result, notes);
  }
  return summary;
}

}  // namespace fairshot::harness
