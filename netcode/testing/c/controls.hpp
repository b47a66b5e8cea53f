#pragma once

#include "c/generated_testing_twins.hpp"

struct fairshot_hud {
  const fairshot::detail::c::Handle& owner() const { return playable; }

  const fairshot::detail::c::Handle& playable;
  const fairshot::Description& description;
  fairshot::HudReadout& shown;
};

namespace fairshot::detail::c {

/// All but its `steer`. Whoever plays it checks its fields' names against the input.
ControlScheme given_controls(const fairshot_controls_def& def);

fairshot_player_intent intent_in_c(const PlayerIntent& intent);

}  // namespace fairshot::detail::c
