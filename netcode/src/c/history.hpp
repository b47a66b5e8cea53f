#pragma once

#include "c/arguments.hpp"

struct fairshot_history final : fairshot::detail::c::Handle {
  explicit fairshot_history(const fairshot_history_def& def);

  const fairshot::History& cpp() const { return history; }

  fairshot::detail::c::UserHooks hooks;
  fairshot::History history;
  std::pmr::vector<fairshot::Body> bodies;  ///< Copied, because the layout of a `std::span` cannot be proven.
};
