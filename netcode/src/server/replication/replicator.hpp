#pragma once

#include "server/replication/snapshot_writer.hpp"

namespace fairshot::detail {

/// Turns the world and its events into each client's packets.
class Replicator {
 public:
  Replicator(const MatchContext& context, const LiveWorld& world, const EntityStore& store,
             const Connections& connections);

  /// Queues each event for the clients that may know of it, and empties the log.
  void commit(EventLog& events);
  /// Makes the packets of the live tick, if it has a snapshot.
  void replicate();
  /// In place of `replicate` in a pause. Newcomers are welcomed, and sent one snapshot of the paused tick.
  void admit_while_paused();
  /// After the snapshots, so that on a narrow link those do not queue behind them.
  void send_bulletins(const ServerTime& now);

  void clear_packets();
  /// Those made since `clear_packets`. Call it once, after the last `replicate`.
  void finish_packets();
  std::span<const OutgoingPacket> packets() const { return packets_; }

 private:
  void send_to(ClientId client, const Event& event);
  void broadcast(const PendingEvent& pending);
  void list_predicted_sets();
  void add_packet(ClientId client, Bytes packet);
  SnapshotPacket snapshot_for(Connection& client, SnapshotNumber number);

  const Timing& timing_;
  double most_extra_lead_ticks_;
  bool has_shared_bodies_;
  const LiveWorld& world_;
  const EntityStore& store_;
  const Connections& connections_;
  SnapshotWriter writer_;
  Vector<std::byte> packet_bytes_;
  Vector<OutgoingPacket> packets_;
  std::uint64_t paused_beats_ = 0;
};

}  // namespace fairshot::detail
