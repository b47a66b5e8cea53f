// What a player asks of the server with a message, because it is no part of a step.
#pragma once

#include "skirmish/rules.hpp"

namespace fairshot::sim {

struct Request {
  enum class Kind : std::uint8_t { briefing, spectate };

  Kind kind = Kind::briefing;
  std::uint32_t page = 0;  ///< Of the briefing.
  EntityId followed;       ///< By the spectator, who gives up its trooper.
};

Channel requests_channel();
void grant_request(const SkirmishRules& rules, World& world, ClientId client, const Request& request);

}  // namespace fairshot::sim
