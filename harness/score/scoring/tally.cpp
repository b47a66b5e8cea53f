#include "score/scoring/tally.hpp"

#include <algorithm>

#include "score/scoring/tally_fields.hpp"

namespace fairshot::harness {

void ShotTally::add(const ShotRow& row) {
  const bool is_seen = !row.seen.target.empty();
  const bool is_registered = !row.registered.target.empty();
  if (!row.is_further_victim) {
    ++rounds;
    client_rounds += row.client_fired;
    server_rounds += row.server_fired;
    logged += row.unmatched.has_value();
    unmatched += row.unmatched == true;
  }
  const bool all_agree_on_scenery = row.stopped_by_scenery() && row.registered.target == row.truth.target;
  if (row.truth_known && (is_registered || !row.truth.target.empty()) && !all_agree_on_scenery) {
    ++true_contested;
    true_agreed += row.registered.target == row.truth.target;
  }
  overkill_checked += row.overkill.has_value();
  overkill += row.is_overkill();
  if (!row.contested()) return;

  const bool agrees = row.agrees();
  ++contested;
  seen_hits += is_seen;
  registered_hits += is_registered;
  agreed += agrees;
  if (row.victim_covered == false) {
    ++uncovered_contested;
    uncovered_agreed += agrees;
  }
  if (row.cause) ++causes[static_cast<std::size_t>(*row.cause)];
  fair += !row.cause && row.ghost_m;
  ++rescored;
  if (row.ghost_m && (!row.cause || row.cause == Cause::ghost_too_far)) {
    fair_at_quarter += *row.ghost_m <= row.fair_distance_m / 4;
    fair_at_half += *row.ghost_m <= row.fair_distance_m / 2;
    fair_at_double += *row.ghost_m <= row.fair_distance_m * 2;
  }
  missing_ghosts += !row.ghosts_known || (!row.cause && !row.ghost_m);
  if (!is_registered) return;

  if (row.ghost_m) ghost_m.add(*row.ghost_m);
  if (row.behind_cover) {
    ++cover_checked;
    behind_cover += *row.behind_cover;
  }
  sight_checked += row.unseen_shooter.has_value();
  unseen_hits += row.unseen_shooter == true;
  felt_hits += row.felt_behind_cover.has_value();
  felt_behind_cover += row.felt_behind_cover == true;
  defence_checked += row.through_defence.has_value();
  through_defence += row.through_defence == true;
  if (!agrees) return;

  if (row.confirm_ms) confirm_ms.add(*row.confirm_ms);
  if (!row.seen.part.empty() && !row.registered.part.empty()) {
    ++parts_compared;
    parts_agreed += row.seen.part == row.registered.part;
  }
  if (!row.seen.outcome.empty() && !row.registered.outcome.empty()) {
    ++outcomes_compared;
    outcomes_agreed += row.seen.outcome == row.registered.outcome;
  }
}

void ShotTally::merge(const ShotTally& other) {
  for (const auto& [name, member] : shot_count_fields) this->*member += other.*member;
  for (const auto& [name, member] : shot_histogram_fields) (this->*member).merge(other.*member);
  for (std::size_t i = 0; i < causes.size(); ++i) causes[i] += other.causes[i];
}

void CorrectionTally::merge(const CorrectionTally& other) {
  count += other.count;
  total_size += std::min(other.total_size, UINT64_MAX - total_size);
  largest_size = std::max(largest_size, other.largest_size);
}

void Tally::add(const ShotRow& row) {
  shots.add(row);
  if (row.weapon.empty()) return;
  auto weapon = weapons.find(row.weapon);
  if (weapon == weapons.end()) weapon = weapons.emplace(row.weapon, ShotTally{}).first;
  weapon->second.add(row);
}

void Tally::merge(const Tally& other) {
  shots.merge(other.shots);
  for (const auto& [name, weapon] : other.weapons) weapons[name].merge(weapon);
  for (const auto& [name, member] : seat_count_fields) this->*member += other.*member;
  for (const auto& [name, member] : seat_histogram_fields) (this->*member).merge(other.*member);
  link += other.link;
  for (const auto& [field, corrected] : other.corrections) corrections[field].merge(corrected);
}

Tally Tally::of_weapon(std::string_view name) const {
  Tally alone;
  if (const auto weapon = weapons.find(name); weapon != weapons.end()) alone.shots = weapon->second;
  return alone;
}

Tally SeedTally::total() const {
  Tally sum;
  for (const ClientTally& client : clients) sum.merge(client.tally);
  return sum;
}

Tally SeedTally::of_group(std::size_t group) const {
  Tally sum;
  std::uint64_t side_kills = 0, match_kills = 0;
  for (const ClientTally& client : clients) {
    if (client.group != group) continue;
    sum.merge(client.tally);
    side_kills = std::max(side_kills, client.tally.side_kills);
    match_kills = std::max(match_kills, client.tally.match_kills);
  }
  // Each side counts once. A team's kills include the group's, and without a team the group's are all its sides'.
  sum.side_kills = match_kills == 0 ? 0 : std::max(side_kills, sum.kills);
  sum.match_kills = match_kills;
  return sum;
}

}  // namespace fairshot::harness
