// A viewer hears late that another's entity has attached or detached, and by then draws it somewhere else. That jump
// fades like any other, but to measure it takes the parents' views too.
#pragma once

#include "views/view_sampler.hpp"
#include "views/view_source.hpp"

namespace fairshot::detail {

/// Adds what is left of that jump to `state`, which is `sample` at `tick` and is not yet placed on its parent.
void fade_parent_change(const MatchContext& context, ViewSource& source, EntityId id, const ViewSample& sample,
                        Tick tick, void* state);

}  // namespace fairshot::detail
