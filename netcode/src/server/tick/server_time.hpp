#pragma once

namespace fairshot::detail {

/// One moment on the server's clocks.
struct ServerTime {
  double ticks = 0;     ///< Of the game. Tick `t` is due when this reaches `t`.
  double unscaled = 0;  ///< In ticks too, but it goes on in a pause. The link is timed by it.
  double real_s = 0;    ///< It never goes back, even when the server gives up a stall.
};

}  // namespace fairshot::detail
