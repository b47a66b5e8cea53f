// How the sides of a match fared. A side is a team, or a client without one.
#pragma once

#include "play/match/roster.hpp"

namespace fairshot::harness {

/// Fills in wins, losses and draws. A side is a team, or a client without one.
void award_wins(std::span<const Entrant> roster, std::span<ClientTally> clients);

/// Gives each client that played its side's kills, and those of all sides.
void share_kills(std::span<const Entrant> roster, std::span<ClientTally> clients);

}  // namespace fairshot::harness
