#include "skirmish/features/standings.hpp"

namespace fairshot::sim {

EntityType standings_type() {
  using Row = Standings::Row;
  return entity_type<Standings>(
      "standings", {field("rows", &Standings::rows,
                          {field("name", &Row::name), field("kills", &Row::kills), field("deaths", &Row::deaths)})});
}

void post_standings(const Scoreboard& scoreboard, World& world, const EntityView& standings) {
  Standings now;
  for (const EntityView& player : world.entities()) {
    if (player.type != skirmish_type::trooper || player.owner == no_client || now.rows.full()) continue;
    const Scoreboard::Score score = scoreboard.score(player.owner);
    now.rows.push_back({std::string_view("Player " + std::to_string(player.owner + 1)), score.kills, score.deaths});
  }
  if (now.rows != standings.as<Standings>().rows) *world.edit_as<Standings>(standings.id) = now;
}

}  // namespace fairshot::sim
