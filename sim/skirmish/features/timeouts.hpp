// Every few seconds the match slows down, stops for a moment, and then runs fast for a while.
#pragma once

#include "skirmish/rules.hpp"

namespace fairshot::sim {

/// Once a tick, on the server.
void call_timeouts(World& world);
void end_timeout(World& world, double paused_s);

}  // namespace fairshot::sim
