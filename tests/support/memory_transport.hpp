// A transport of queues, which loses nothing, takes no time, and allocates only when a queue is longer than ever.
#pragma once

#include <unordered_map>
#include <vector>

#include "fairshot/transport.hpp"

namespace fairshot::testing {

class MemoryTransport final : public Transport {
 public:
  /// Each dials the last that it was joined to, so any number of clients may share one host.
  static void join(MemoryTransport& a, MemoryTransport& b) {
    a.other_ = &b;
    b.other_ = &a;
  }

  PeerId dial() override {
    const PeerId peer = last_peer_ = ++other_->last_peer_;
    ends_[peer] = other_;
    other_->ends_[peer] = this;
    for (MemoryTransport* end : {this, other_}) end->push(TransportEvent::Kind::opened, peer);
    return peer;
  }
  std::optional<TransportEvent> poll() override {
    if (polled_ == queued_) {
      polled_ = queued_ = 0;
      return std::nullopt;
    }
    const Event& event = queue_[polled_++];
    return TransportEvent{event.kind, event.peer, event.bytes};
  }
  void send(PeerId peer, Bytes packet) override {
    if (const auto end = ends_.find(peer); end != ends_.end())
      end->second->push(TransportEvent::Kind::packet, peer, packet);
  }
  void flush() override {}
  void close(PeerId peer) override {
    const auto end = ends_.extract(peer);
    if (end.empty()) return;
    end.mapped()->ends_.erase(peer);
    end.mapped()->push(TransportEvent::Kind::closed, peer);
  }

 private:
  struct Event {
    TransportEvent::Kind kind = TransportEvent::Kind::packet;
    PeerId peer = no_peer;
    std::vector<std::byte> bytes;
  };

  void push(TransportEvent::Kind kind, PeerId peer, Bytes bytes = {}) {
    if (queued_ == queue_.size()) queue_.emplace_back().bytes.reserve(max_transport_bytes);
    Event& event = queue_[queued_++];
    event.kind = kind;
    event.peer = peer;
    event.bytes.assign(bytes.begin(), bytes.end());
  }

  MemoryTransport* other_ = nullptr;
  std::unordered_map<PeerId, MemoryTransport*> ends_;  ///< The other end of each open connection.
  std::vector<Event> queue_;                           ///< Those past `queued_` are kept for their memory.
  std::size_t polled_ = 0, queued_ = 0;
  PeerId last_peer_ = no_peer;
};

}  // namespace fairshot::testing
