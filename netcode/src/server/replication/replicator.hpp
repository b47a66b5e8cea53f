#pragma once

#include "server/replication/snapshot_writer.hpp"
#include "server/tick/live_world.hpp"
#include "server/tick/workers.hpp"

namespace fairshot::detail {

/// Turns the world into each client's packets.
class Replicator {
 public:
  Replicator(const MatchContext& context, const LiveWorld& world, EntityStore& store, const Connections& connections,
             const Workers& workers);

  /// Makes the packets of the live tick, if it has a snapshot.
  void replicate();
  /// In place of `replicate` in a pause. Newcomers are welcomed, and sent one snapshot of the paused tick.
  void admit_while_paused();
  /// After the snapshots, so that on a narrow link those do not queue behind them.
  void send_bulletins(const ServerTime& now);

  void clear_packets();
  std::span<const OutgoingPacket> packets() const { return packets_; }

 private:
  double slowest_round_trip() const;
  void list_predicted_sets();
  /// Adds a snapshot for each of `due_`, and calls `finish(client, packet)` in the job that wrote it.
  template <typename Finish>
  void write_snapshots(SnapshotNumber number, bool is_paused, Finish finish);
  void ask_visibility(Connection& client);
  Bytes write_snapshot(Connection& client, SnapshotWriter& writer, bool is_paused, PacketBuffer& buffer);
  void make_buffers(std::size_t count);
  // These return the size of the packet.
  /// `write(buffer)` gives a packet that lies there, or none.
  template <typename Write>
  std::size_t add_packet(ClientId client, Write write);
  std::size_t welcome(Connection& client);

  const MatchContext& context_;
  const Timing& timing_;
  double most_extra_lead_ticks_;
  const LiveWorld& world_;
  const EntityStore& store_;
  const Connections& connections_;
  const Workers& workers_;
  WorldCapture capture_;
  ModelLearner learner_;
  /// Only its snapshot is learned from, so models do not depend on how the work is shared.
  const Connection* teacher_ = nullptr;
  std::pmr::deque<SnapshotWriter> writers_;                   ///< By worker.
  std::pair<std::uint64_t, std::uint64_t> listed_revisions_;  ///< Of what the predicted sets depend on.
  Vector<Connection*> due_;
  std::pmr::deque<PacketBuffer> buffers_;  ///< By packet. They never move.
  Vector<OutgoingPacket> packets_;
  std::uint64_t paused_beats_ = 0;
};

}  // namespace fairshot::detail
