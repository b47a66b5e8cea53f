#pragma once

#include "describe/scenario/scenario.hpp"
#include "play/live/hosted_room.hpp"

namespace fairshot::harness {

/// Each word is a game's name or a scenario's file, and may start with "NAME=". With none, there is a room for each
/// game. Throws `InputError`.
std::vector<RoomSpec> read_room_specs(std::vector<std::string> words, const ScenarioOptions& options,
                                      std::size_t seats);

}  // namespace fairshot::harness
