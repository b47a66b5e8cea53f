#include "client/event_inbox.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// Past this nothing waits, so that a server that never sends an entity cannot fill the client's memory.
constexpr std::size_t max_held_bytes = 4 * max_queued_bytes;

/// False for a message, which may name any entity.
bool names_only_drawn(const Event& event, const ClientScene& scene) {
  return !std::holds_alternative<Bytes>(event) &&
         std::ranges::all_of(entities_named_by(event), [&](EntityId id) { return !id || scene.is_drawn(id); });
}

}  // namespace

EventInbox::EventInbox(const Timing& timing, ReliableChannel& channel, Memory memory)
    : timing_(timing),
      channel_(channel),
      held_(memory),
      kept_(memory),
      arrivals_(with_room<SnapshotNumber>(256, memory)),
      message_bytes_(with_room<std::byte>(2048, memory)),
      released_(with_room<Event>(128, memory)) {}

void EventInbox::receive(const ReliablePart& part) {
  const std::uint64_t count_before = channel_.delivered_count();
  channel_.acknowledge(part.ack);
  channel_.receive(part, held_);
  arrivals_.insert(arrivals_.end(), channel_.delivered_count() - count_before, newest_);
}

void EventInbox::receive(const SnapshotPacket& packet, SnapshotNumber newest) {
  newest_ = newest;
  receive(packet.reliable);
  if (!horizon_ || channel_.delivered_count() >= packet.event_count)
    horizon_ = {timing_.tick_of(packet.number) - packet.settled_lag, packet.event_count};
}

void EventInbox::start_update() {
  message_bytes_.clear();
  // Released messages point into it, so it must not move during the update.
  message_bytes_.reserve(held_.bytes().size());
}

bool EventInbox::has_expired(const Event& event) const {
  const auto* effect = std::get_if<KeyedEffect>(&event);
  const auto* round = std::get_if<FiredRound>(&event);
  const Key* key = effect != nullptr ? &effect->key : round != nullptr ? &round->key : nullptr;
  return key != nullptr && key->tick < timing_.tick_of(newest_) - timing_.ticks(event_lifetime_ms);
}

std::span<const Event> EventInbox::release(const ClientScene& scene, bool is_paused) {
  released_.clear();
  holds_verdict_ = false;
  if (arrivals_.empty()) return {};
  const bool overflows = held_.bytes().size() > max_held_bytes;
  std::array<bool, std::variant_size_v<Event>> is_blocked{};
  std::size_t kept_count = 0;
  Bytes records = held_.bytes();
  for (const SnapshotNumber arrival : arrivals_) {
    const Bytes record = *RecordList::take(records);
    std::optional<Event> event = decode_event(record, timing_.tick_of(newest_));
    if (!event) continue;
    if (has_expired(*event)) {
      ++expired_count_;
      continue;
    }
    // What is still not drawn once the scene has caught up with the event is hidden or gone.
    const SnapshotNumber drawn_through =
        std::holds_alternative<Bytes>(*event) ? scene.drawn().all : scene.drawn().foreground;
    bool& waits = is_blocked[event->index()];
    waits |= !overflows && !is_paused && arrival > drawn_through && !names_only_drawn(*event, scene);
    if (waits) {
      kept_.push(record);
      arrivals_[kept_count++] = arrival;
      holds_verdict_ |= std::holds_alternative<HitEvent>(*event) || std::holds_alternative<KeyedEffect>(*event);
      continue;
    }
    if (auto* message = std::get_if<Bytes>(&*event)) {
      assert(message_bytes_.size() + message->size() <= message_bytes_.capacity());
      message_bytes_.insert(message_bytes_.end(), message->begin(), message->end());
      *message = Bytes(message_bytes_).last(message->size());
    }
    released_.push_back(*event);
  }
  arrivals_.resize(kept_count);
  std::swap(held_, kept_);
  kept_.clear();
  return released_;
}

std::optional<Tick> EventInbox::take_reported_tick() {
  if (!horizon_ || holds_verdict_ || channel_.delivered_count() < horizon_->event_count) return std::nullopt;
  return std::exchange(horizon_, std::nullopt)->tick;
}

std::optional<Error> EventInbox::validate() const {
  std::size_t count = 0;
  for (Bytes records = held_.bytes(); RecordList::take(records);) ++count;
  FAIRSHOT_INVARIANT(count == arrivals_.size());
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(arrivals_) && (arrivals_.empty() || arrivals_.back() <= newest_));
  return channel_.validate();
}

}  // namespace fairshot::detail
