#pragma once

#include "server/tick/server_time.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// Tells one client the server's time: it echoes the client's packets, and sends the map of time until it has arrived.
class TimeSync {
 public:
  TimeSync(const Timing& timing, const TimeMap& time) : timing_(timing), time_(time) {}

  void receive(const InputPacket& packet, const ServerTime& now);
  void echo_in(SnapshotPacket& packet) const;
  bool is_paused(const ServerTime& now) const { return time_.scale_at(now.unscaled) == 0; }
  /// If one is due, without its events.
  std::optional<Pulse> take_pulse(const ServerTime& now);

 private:
  const Timing& timing_;
  const TimeMap& time_;
  std::uint32_t echo_sequence_ = 0;
  double echo_arrival_ = 0;
  std::uint32_t known_revision_ = 0;
  double pulsed_s_ = -HUGE_VAL;
};

}  // namespace fairshot::detail
