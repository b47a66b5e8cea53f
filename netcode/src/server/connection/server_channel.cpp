#include "server/connection/server_channel.hpp"

namespace fairshot::detail {

void ServerChannel::send_event(Bytes record, Tick tick) {
  if (tick - heard_at_ > lifetime_ticks_) {
    log_.count(missed_events_, "has been silent for so long that events are dropped");
  } else if (!channel_.send(record, max_queued_bytes)) {
    log_.count(missed_events_, "its queue of events is full, so new ones are dropped");
  }
}

bool ServerChannel::send_message(Bytes message) {
  EventBuffer buffer;
  return message.size() <= max_message_bytes && channel_.send(encode(Event(message), buffer), 2 * max_queued_bytes);
}

bool ServerChannel::receive(const ReliablePart& part, Tick tick) {
  heard_at_ = tick;
  if (!channel_.acknowledge(part.ack))
    log_.count(log_.counts.violations.false_acks, "acknowledges an event that it was not sent");
  return channel_.receive(part, received_);
}

void ServerChannel::write(SnapshotPacket& packet) {
  packet.event_count = channel_.sent_count();
  packet.reliable = channel_.next_part();
}

}  // namespace fairshot::detail
