// What a `Playable` game can tell reports and replays about itself. None of it changes play or a score.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot {

/// One kind of round, as the report lists it.
struct RoundSheet {};

// The replay

/// What a replay draws besides entities.
struct Scenery {};

/// The way that one hit takes inside its target.
struct HitPath {};

}  // namespace fairshot
