#pragma once

#include "channels/channel_budget.hpp"
#include "client/clock.hpp"
#include "client/hit_reporter.hpp"
#include "client/input_history.hpp"
#include "support/sequence_window.hpp"
#include "wire/congestion_control.hpp"

namespace fairshot::detail {

/// The client's end of the connection: which snapshots have arrived, what they say about the link, and when to send.
class ServerConnection {
 public:
  ServerConnection(const MatchContext& context, const WelcomePacket& welcome, ClientClock& clock);

  /// False for a snapshot that is a repeat, or too old to use. Any other times the clock and the link.
  bool receive(const SnapshotPacket& packet, double now_s);
  void receive(const Pulse& pulse, double now_s);
  SnapshotNumber newest_snapshot() const { return arrived_.newest(); }
  double round_trip_s() const { return round_trip_s_.mean(); }
  double jitter_ticks() const { return round_trip_s_.deviation() * timing_.tick_hz; }

  /// Until it plays, and while its ticks are slow, a client still sends packets at the real tick rate.
  bool is_probe_due(double now_s) const { return !first_packet_s_ || now_s - last_packet_s_ >= 0.9 * timing_.dt_s; }
  bool may_send(double now_s) const { return congestion_.may_send(now_s); }
  PathState path() const { return {server_report_.loss_up, congestion_.limit_bytes_per_s()}; }
  HitReporter::Link reporting_link() const { return {sequence_, echoed_, round_trip_s(), server_report_.loss_up}; }
  /// Fills in the packet's header, and encodes it. Valid until the next call.
  Bytes send(InputPacket packet, double now_s);

  void report(ClientStatistics& statistics) const;

 private:
  void measure(const Echo& echo, double now_s);
  std::uint32_t stamp_us(double now_s) const {
    return static_cast<std::uint32_t>(std::llround((now_s - *first_packet_s_) * 1e6));
  }

  const Timing& timing_;
  std::uint32_t epoch_, welcome_digest_;
  int snapshot_phase_;
  ClientClock& clock_;
  CongestionControl congestion_;

  SequenceWindow arrived_;
  SequenceWindow accounted_;  ///< Arrived, or known not to have been sent.
  double heard_s_ = 0;        ///< When the newest arrived.
  std::optional<std::uint32_t> last_echo_;
  SequenceWindow echoed_;  ///< Packets that are known to have arrived.
  RunningAverage round_trip_s_;
  SeatReport server_report_;
  bool owes_time_revision_ = false;

  std::optional<double> first_packet_s_;
  double last_packet_s_ = 0;
  std::int64_t sequence_ = 0;
  Ring<std::uint32_t> sent_at_us_;  ///< By sequence number, as `stamp_us`.
  PacketBuffer buffer_{};
};

}  // namespace fairshot::detail
