// The end of a stretch: who won, and its case as the report shows it.
#include <fmt/format.h>

#include "rooms/room_plan.hpp"
#include "rooms/stretch.hpp"

namespace fairshot::playground {

void Stretch::name_winner(const harness::SeedTally& tally, bool is_time_up, StretchResult& result) const {
  std::optional<std::size_t> client;
  int team = 0;
  if (decision_) {
    result.outcome = decision_->winner ? StretchResult::Outcome::won : StretchResult::Outcome::drawn;
    result.winner = decision_->winner.value_or("");
    team = decision_->team;
    if (decision_->seat != no_client) client = cast_.occupant(decision_->seat).player;
  } else if (is_time_up && !has_room_bots_) {
    for (std::size_t each = 0; each < tally.clients.size(); ++each) {
      if (tally.clients[each].tally.draws > 0) result.outcome = StretchResult::Outcome::drawn;
      if (tally.clients[each].tally.wins == 0) continue;
      result.outcome = StretchResult::Outcome::won;
      result.winner = name_of(each);
      team = groups_[each]->team;
      client = each;
    }
  }
  if (team != 0) result.winner = fmt::format("Team {}", team);
  for (const Guest& guest : guests_) {
    if (guest.client == client || (team != 0 && groups_[guest.client]->team == team))
      result.winners.push_back(&guest.person);
  }
}

StretchResult Stretch::finish() {
  const bool is_time_up = match_->scored_left_s() == 0;
  // What the game decides while the last rounds are settled comes too late.
  const std::optional<Decision> decision = decision_;
  harness::SeedTally tally = match_->finish();
  decision_ = decision;

  StretchResult result{scenario_};
  name_winner(tally, is_time_up, result);
  // Places are taken in order, so those that never were are the last.
  std::vector<harness::ClientGroup>& groups = result.scenario.match.groups;
  groups.resize(groups.size() - guest_places + guests_.size());
  tally.clients.resize(groups_.size() - guest_places + guests_.size());
  double longest_s = 0;
  for (const Guest& guest : guests_) {
    const harness::ClientTally& own = tally.clients[guest.client];
    groups[own.group].link = guest.steady_link.value_or(guest.person.link.spec);
    result.clients.emplace_back(&guest.person, guest.client);
    result.has_scored_people |= own.tally.inputs > 0;
  }
  for (const harness::ClientTally& each : tally.clients) {
    longest_s = std::max(longest_s, static_cast<double>(each.tally.played_us) / 1e6);
  }
  result.scenario.match.duration_s = std::round(10 * longest_s) / 10;

  result.finished = harness::summarise_seed(result.scenario, 0, tally, timeline_, recorder_->finish());
  harness::CaseSummary& summary = result.finished.result;
  // No command can play a person's match again.
  summary.command = summary.reproduce = "";
  for (const Guest& guest : guests_) {
    summary.clients[guest.client].name = guest.name;
    if (!guest.steady_link) summary.groups[tally.clients[guest.client].group].link_requested.clear();
  }
  return result;
}

}  // namespace fairshot::playground
