// Makes a server's flight recording into a recording of the harness's own kind, so that one viewer shows both.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fairshot/playable.hpp"

namespace fairshot::harness {

struct ConvertedFlight {
  std::string recording;             ///< As a .fsrec file has it.
  std::vector<std::string> notices;  ///< What a replay of it lacks.
  double refused_ticks = 0;          ///< When the hit that it was saved for was refused, if it was.
};

/// `games` may have the one that was played. `source` names the file in errors. Throws `InputError`.
ConvertedFlight convert_flight(std::string_view file, const std::string& source, std::span<const GameMaker> games);

}  // namespace fairshot::harness
