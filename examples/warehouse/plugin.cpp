#include <fairshot/plugin.hpp>

#include "warehouse.hpp"

FAIRSHOT_PLUGIN(games) { games.push_back(warehouse::maker()); }
