#pragma once

#include "c/generated_testing_twins.hpp"
#include "fairshot/exhibits.hpp"

struct fairshot_scenery {
  const fairshot::detail::c::Handle& owner() const { return playable; }

  const fairshot::detail::c::Handle& playable;
  fairshot::Scenery& drawn;
};
