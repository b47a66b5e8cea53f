// The table of scores that every player sees. It is an entity with no position, which holds a list with text in it.
#pragma once

#include "skirmish/rules.hpp"

namespace fairshot::sim {

struct Standings {
  struct Row {
    Text<16> name;
    std::int32_t kills = 0, deaths = 0;

    friend bool operator==(const Row&, const Row&) = default;
  };

  /// The first players, in the order of their troopers' slots. Clients sort it, so that a kill changes only two rows.
  List<Row, 16> rows;
};

EntityType standings_type();
/// On the server.
void post_standings(const Scoreboard& scoreboard, World& world, const EntityView& standings);

}  // namespace fairshot::sim
