#pragma once

#include "client/client_scene.hpp"
#include "client/clock.hpp"
#include "client/interpolation_delay.hpp"
#include "client/predicted_events.hpp"
#include "support/once_log.hpp"
#include "wire/congestion_control.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {

/// A client from the server's welcome on.
class ClientMatch final : private ImpactListener {
 public:
  ClientMatch(const Game& game, const Hooks& hooks, const WelcomePacket& welcome, ReliableChannel& channel);
  virtual ~ClientMatch() = default;

  /// Snapshots wait for the next update, so that all that the last one gave out stays valid.
  void receive(const SnapshotPacket& packet, double now_s);
  /// Returns how many ticks it ran, and calls `on_tick` after each.
  int update(double now_s, const void* input, const std::function<void()>& on_tick);

  bool playing() const { return tick_ >= 0; }
  Tick tick() const { return tick_; }
  float fraction() const { return fraction_; }
  std::span<const DrawnRound> draw_rounds();
  ClientStatistics report() const;

  const WelcomePacket welcome;
  const MatchContext context;

 private:
  Replicas replicas_;

 public:
  ClientScene stage;
  PredictedEvents ledger;
  Vector<FiredRound> fired;
  Vector<FiringEvent> firings;
  Vector<Bytes> messages;
  Bytes outgoing;

 private:
  struct WaitingSnapshot {
    SnapshotNumber number;
    std::size_t offset, size;
  };
  /// Once `event_count` events are delivered, all that happened through `tick` has been reported.
  struct Horizon {
    Tick tick;
    std::uint64_t event_count;
  };

  void measure(const SnapshotPacket& packet, double now_s);
  void drop_outdated_snapshots();
  void decode_snapshots();
  void deliver_events();
  void run_tick(Tick tick);
  void write_packet(double now_s);
  void hit(const Hit& hit, const void* judged_state) override;

  OnceLog log_;
  ReliableChannel& channel_;
  ClientClock clock_;
  InterpolationDelay view_delay_;
  InputHistory inputs_;
  ViewLog views_;
  ProjectileSystem own_rounds_, announced_rounds_;
  Vector<KeyedEffect> new_effects_;
  Vector<DrawnRound> drawn_rounds_;
  Tick tick_ = -1;
  float fraction_ = 0;

  Vector<WaitingSnapshot> waiting_;
  Vector<std::byte> waiting_bytes_;
  SequenceWindow arrived_, decoded_;
  SequenceWindow accounted_;  ///< Arrived, or known not to have been sent.
  double heard_s_ = 0;        ///< When the newest arrived.
  RecordList arrived_events_, shown_events_;
  std::optional<Horizon> horizon_;

  std::optional<double> first_packet_s_;
  double last_packet_s_ = 0;
  std::optional<std::uint32_t> last_echo_us_;
  std::int64_t sequence_ = 0;
  std::uint32_t checksum_ = 0;  ///< Of the predictions at `tick_`.
  PacketBuffer packet_buffer_{};
  CongestionControl congestion_;
  RunningAverage round_trip_s_;
  ClientStatistics statistics_;
};

}  // namespace fairshot::detail
