#pragma once

#include "fairshot/server.hpp"
#include "judging/projectile_system.hpp"
#include "server/connection/input_queue.hpp"
#include "server/judge/guess_log.hpp"
#include "server/world/entity_store.hpp"
#include "wire/congestion_control.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {

/// What one client has been told of one entity slot.
struct Interest {
  RecordLog records;
  std::uint16_t generation = 0;
  bool client_may_draw = false;    ///< It was sent, and no removal has been acknowledged since.
  SnapshotNumber gone_since = -1;  ///< The first of the removals sent since its last state.
};

/// What each snapshot looks at for every slot, kept apart so that it lies densely.
struct Standing {
  float priority = 0;  ///< Grows until the entity is sent, so none is starved.
  /// The slot's `Prioritiser` key while only nearness matters, and 0 while it needs a closer look.
  std::uint32_t routine_key = 0;
};

/// All that the server keeps for one client.
struct Seat {
  Seat(const MatchContext& context, const Hooks& hooks, ClientId client, std::uint32_t seat_epoch, Tick tick);
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;

  /// `now` is the server's clock in ticks.
  void receive(Bytes bytes, double now, PacketReader& reader);
  /// Counts it and appends it to `clamps`, unless it is the last one there.
  void note_clamp(const Clamp& clamp, Vector<Clamp>& clamps);
  void send_event(Bytes record);
  /// Before each snapshot. `slowest_round_trip` is the longest usual one in the match, in ticks.
  void even_out(double slowest_round_trip);
  bool gets_snapshot(SnapshotNumber number);
  /// Everything but the entities.
  SnapshotPacket start_snapshot(SnapshotNumber number);
  /// What the entities of a snapshot with so many bytes of events should stay under.
  std::size_t entity_budget_bytes(std::size_t event_bytes) const;
  /// A snapshot, or a welcome in its place.
  void note_sent(SnapshotNumber number, std::size_t packet_bytes);
  SeatStatistics report() const;

  const MatchContext& context;
  ClientId id;
  std::uint32_t epoch;
  std::uint32_t former_epoch = 0;  ///< Of the client that this one replaced, whose packets may still arrive.
  bool has_answered = false;
  OnceLog log;
  SeatStatistics statistics;
  InputQueue inbox;
  InputState world_input;  ///< What `World::input` gives.
  ProjectileSystem arsenal;
  GuessLog guesses;
  int lag_ticks = 0;  ///< How old its news of others usually is. Snapshots tell it to others.
  Tick judged_tick;
  EntityId last_target;   ///< Of its rounds.
  Tick urgent_tick = -1;  ///< When it, or its target, was last killed.
  Vector<Entity*> owned;  ///< In this tick.
  Vector<Interest> interests;
  Vector<Standing> standings;
  SequenceWindow sent_snapshots;
  ReliableChannel channel;
  RecordList messages;  ///< Delivered since the last update.

 private:
  bool within_rate(double now);
  void note_heard(const InputPacket& packet, double now);
  double sent_s(SnapshotNumber number) const;
  double allowance_bytes() const;
  float loss_down() const;

  bool boosted_ = false;
  double excess_losses_ = 0;  ///< Recent lost snapshots beyond those that `boost_loss` allows.
  CongestionControl congestion_;
  double overdrawn_bytes_ = 0;  ///< What recent snapshots took beyond their allowance, which the next ones pay back.
  std::uint8_t skipped_ = 0;
  std::int64_t heard_delay_ms_ = 0;  ///< Of the snapshot last heard of, with the offset between the clocks.
  SequenceWindow received_packets_;
  std::uint32_t echo_us_ = 0;
  double echo_arrival_ = 0;
  std::optional<double> credited_at_;
  double spent_packets_ = 0;    ///< Of a burst.
  double backlog_packets_ = 0;  ///< Those that an honest client has sent, and that may yet arrive.
  std::uint64_t missed_events_ = 0;
};

}  // namespace fairshot::detail
