#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fairshot/transport.hpp>

/// Hosts the tutorial's game on `listener`, and joins it through each of `dialers`. `next_frame` waits for a frame and
/// gives the time in seconds. Returns an exit status: 0 once both players have had hits confirmed, and have left.
int play_match(fairshot::Transport& listener, std::array<fairshot::Transport*, 2> dialers,
               const std::function<double()>& next_frame);

/// A `next_frame` on the real clock.
double next_real_frame();

/// The value, or else the program ends with the error.
template <typename T>
T checked(fairshot::Result<T> result) {
  if (result) return std::move(*result);
  std::fprintf(stderr, "%s\n", result.error().c_str());
  std::exit(1);
}
