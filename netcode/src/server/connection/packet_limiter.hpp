#pragma once

#include "description/timing.hpp"
#include "server/connection/connection_log.hpp"
#include "server/tick/server_time.hpp"

namespace fairshot::detail {

/// Bounds how many of a client's packets are read, and tells a flood from the backlog of a link that stalled.
class PacketLimiter {
 public:
  PacketLimiter(const Timing& timing, ConnectionLog& log) : timing_(timing), log_(log) {}

  bool admits(const ServerTime& time);

 private:
  const Timing& timing_;
  ConnectionLog& log_;
  std::optional<ServerTime> last_time_;
  double fast_ticks_ = 0;  ///< What the game has run beyond real time.
  std::optional<double> credited_at_;
  double refused_at_ = -std::numeric_limits<double>::infinity(), refusing_since_ = 0;
  double spent_packets_ = 0;    ///< Of a burst.
  double backlog_packets_ = 0;  ///< Those that an honest client has sent, and that may yet arrive.
};

}  // namespace fairshot::detail
