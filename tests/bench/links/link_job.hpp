// The traffic that our links and ns-3's both carry: every link takes a packet each way in every tick.
#pragma once

namespace fairshot::bench::link_job {

inline constexpr int links = 64, packet_bytes = 200, tick_hz = 60;
inline constexpr double rtt_ms = 100, loss = 0.1, burst_packets = 3;

}  // namespace fairshot::bench::link_job
