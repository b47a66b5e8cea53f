#pragma once

#include "server/connection/connection_log.hpp"
#include "wire/events.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {

/// The server's end of one client's reliable channel: events and messages down, and messages up.
class ServerChannel {
 public:
  ServerChannel(const Timing& timing, Memory memory, ConnectionLog& log, Tick tick)
      : lifetime_ticks_(timing.ticks(event_lifetime_ms)),
        log_(log),
        channel_(memory),
        received_(memory),
        heard_at_(tick) {}

  /// An encoded hit, effect or round. It is news only for a while, so a client that is not listening is not sent it.
  void send_event(Bytes record, Tick tick);
  /// False if it is too long or the queue is full. Events cannot take up the room for messages.
  bool send_message(Bytes message);

  /// False if the part is malformed.
  bool receive(const ReliablePart& part, Tick tick);
  /// The messages that have arrived since the last `clear_messages`.
  Bytes messages() const { return received_.bytes(); }
  void clear_messages() { received_.clear(); }

  /// Puts the records that are due into a snapshot.
  void write(SnapshotPacket& packet);
  void write(Pulse& pulse) { pulse.reliable = channel_.next_part(); }
  std::uint64_t missed_events() const { return missed_events_; }

  std::optional<Error> validate() const { return channel_.validate(); }

 private:
  Tick lifetime_ticks_;
  ConnectionLog& log_;
  ReliableChannel channel_;
  RecordList received_;
  Tick heard_at_;
  std::uint64_t missed_events_ = 0;
};

}  // namespace fairshot::detail
