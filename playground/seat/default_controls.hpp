#pragma once

#include "fairshot/controls.hpp"

namespace fairshot::playground {

/// For a game that declares none: a guess from the names, roles and ranges of its input's fields. `entity_turns` says
/// whether the controlled type has an orientation.
ControlScheme default_controls(const Record& input, bool entity_turns);

}  // namespace fairshot::playground
