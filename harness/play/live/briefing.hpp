// What `serve` tells a joiner, so that it can make the same game. It is JSON.
#pragma once

#include "play/match/option_table.hpp"

namespace fairshot::harness {

struct RoomBriefing {
  std::string game;
  MatchSetup setup;
  OptionTable world;
  int playing = 0;
};

std::string write_briefing(const RoomBriefing& briefing);
/// Throws `std::runtime_error` if the host is not a `fairshot serve` that this release understands.
RoomBriefing read_briefing(std::string_view text);

}  // namespace fairshot::harness
