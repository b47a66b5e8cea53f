#pragma once

#include "channels/channel_link.hpp"
#include "channels/message_codec.hpp"
#include "learning/model_exchange.hpp"
#include "match/spawn_slots.hpp"
#include "server/connection/handshake.hpp"
#include "server/connection/lookout.hpp"
#include "server/connection/packet_limiter.hpp"
#include "server/connection/predicted_set.hpp"
#include "server/connection/replication_state.hpp"
#include "server/connection/server_channel.hpp"
#include "server/connection/snapshot_pacing.hpp"
#include "server/connection/time_sync.hpp"

namespace fairshot::detail {

/// The server's side of one client. It hands each packet's fields to the parts that they concern.
class Connection {
 public:
  /// What stays with a seat when a new client takes it over.
  struct Inheritance {
    std::uint32_t former_epoch = 0;
    SeatStatistics statistics;  ///< So that restarting hides no violation.
    Viewpoint viewpoint;
  };

  Connection(const MatchContext& context, const Hooks& hooks, const TimeMap& time, const WelcomePacket& welcome,
             Tick tick, const Inheritance& inherited);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  ClientId id() const { return handshake_.welcome().client; }
  ModelSender& models() { return models_; }
  Handshake& handshake() { return handshake_; }
  InputQueue& inputs() { return inputs_; }
  const InputQueue& inputs() const { return inputs_; }
  RoundTrips& round_trips() { return round_trips_; }
  const RoundTrips& round_trips() const { return round_trips_; }
  ServerChannel& channel() { return channel_; }
  SnapshotPacing& pacing() { return pacing_; }
  ReplicationState& replication() { return replication_; }
  const ReplicationState& replication() const { return replication_; }
  Lookout& lookout() { return lookout_; }
  PredictedSet& predicted() { return predicted_; }
  const PredictedSet& predicted() const { return predicted_; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  void set_viewpoint(const Viewpoint& viewpoint) { viewpoint_ = viewpoint; }
  void count_clamp() { ++log_.counts.clamps; }
  void count_group_overflow() {
    log_.count(log_.counts.group_overflows, "is among more shared bodies than are predicted and resimulated with it");
  }
  void note_refused_spawn() { log_.say("has no free slot for an entity that its step spawned"); }
  SpawnSlots spawn_slots() const { return {handshake_.welcome().first_spawn_slot}; }

  /// `message` is encoded. If it is reliable, it waits on the client until snapshot `after` is drawn.
  bool send(ChannelId channel, Bytes message, SnapshotNumber after) {
    messages_after_ = after;
    return channels_.send(channel, message);
  }
  void deliver_messages(MessageCodec& codec, Game& game, World& world);
  /// These two give the packet that is due, or none. It counts as sent.
  Bytes next_pulse(const ServerTime& now, PacketBuffer& buffer);
  Bytes next_parcel(const ServerTime& now, PacketBuffer& buffer);

  void receive(Bytes bytes, const ServerTime& now, PacketReader& reader);
  /// Once: the newest report of hits, undecoded. Valid until the next packet.
  Bytes take_hit_report() { return Bytes(hit_report_).first(std::exchange(hit_report_size_, 0)); }
  bool is_due(SnapshotNumber number) { return pacing_.is_due(number, loss_down(), round_trips_.is_queueing()); }
  /// Everything but the entities.
  SnapshotPacket start_snapshot(SnapshotNumber number);
  /// A snapshot, or a welcome in its place.
  void note_sent(SnapshotNumber number, std::size_t packet_bytes);

  /// No later snapshot follows one that is sent in a pause, so it is kept, to be repeated as it is.
  Vector<std::byte>& kept_packet() { return kept_packet_; }
  void count_sent(std::size_t packet_bytes);

  SeatStatistics statistics() const;
  Inheritance inheritance() const { return {handshake_.greatest_epoch(), statistics(), viewpoint_}; }
  std::optional<Error> validate(Tick tick) const;

 private:
  /// False if it is malformed.
  bool read(const InputPacket& packet, const ServerTime& time);
  float loss_down() const;
  Bytes send_bulletin(const BulletinPacket& packet, PacketBuffer& buffer);

  const Timing& timing_;
  ConnectionLog log_;
  PacketLimiter limiter_;
  Handshake handshake_;
  ModelSender models_;
  TimeSync time_sync_;
  RoundTrips round_trips_;
  InputQueue inputs_;
  ServerChannel channel_;
  ChannelLink channels_;
  SnapshotPacing pacing_;
  ReplicationState replication_;
  Lookout lookout_;
  PredictedSet predicted_;
  Viewpoint viewpoint_;

  SnapshotNumber messages_after_ = -1;
  SequenceWindow received_packets_;
  Vector<std::byte> kept_packet_;
  std::int64_t hit_report_sequence_ = -1;
  std::size_t hit_report_size_ = 0;
  std::array<std::byte, max_hit_report_bytes> hit_report_{};
};

}  // namespace fairshot::detail
