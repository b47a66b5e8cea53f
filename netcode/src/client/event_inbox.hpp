#pragma once

#include "client/client_scene.hpp"
#include "wire/events.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {

/// The server's events and messages, from their arrival until the entities that they can name are on screen. Those of
/// one kind stay in order.
class EventInbox {
 public:
  EventInbox(const Timing& timing, ReliableChannel& channel, Memory memory);

  /// `newest` is the newest snapshot that has arrived.
  void receive(const SnapshotPacket& packet, SnapshotNumber newest);
  void receive(const ReliablePart& part);
  /// At the start of each update. It ends the life of the messages that were released before.
  void start_update();
  /// The events that can be shown with the scene's newest tick. In a pause no more entities will come, so
  /// nothing waits. Valid until the next call.
  std::span<const Event> release(const ClientScene& scene, bool is_paused);
  /// Once: the tick through which all that happened has been released.
  std::optional<Tick> take_reported_tick();
  std::uint64_t expired_count() const { return expired_count_; }

  std::optional<Error> validate() const;

 private:
  /// Once `event_count` events have arrived, all that happened through `tick` is among them.
  struct Horizon {
    Tick tick;
    std::uint64_t event_count;
  };

  bool has_expired(const Event& event) const;

  const Timing& timing_;
  ReliableChannel& channel_;
  SnapshotNumber newest_ = -1;
  RecordList held_, kept_;
  Vector<SnapshotNumber> arrivals_;  ///< For each held record, the newest snapshot when it arrived.
  Vector<std::byte> message_bytes_;
  Vector<Event> released_;
  std::optional<Horizon> horizon_;
  bool holds_verdict_ = false;
  std::uint64_t expired_count_ = 0;
};

}  // namespace fairshot::detail
