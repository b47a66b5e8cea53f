// A transport of two queues, which loses nothing and takes no time.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include "fairshot/transport.hpp"

namespace fairshot::testing {

class MemoryTransport final : public Transport {
 public:
  static void join(MemoryTransport& a, MemoryTransport& b) {
    a.other_ = &b;
    b.other_ = &a;
  }

  PeerId dial() override {
    for (MemoryTransport* end : {this, other_}) {
      end->open_.insert(last_peer_ + 1);
      end->queue_.push_back({TransportEvent::Kind::opened, last_peer_ + 1});
    }
    return other_->last_peer_ = ++last_peer_;
  }
  std::optional<TransportEvent> poll() override {
    if (queue_.empty()) return std::nullopt;
    lent_ = std::move(queue_.front());
    queue_.pop_front();
    return TransportEvent{lent_.kind, lent_.peer, lent_.bytes};
  }
  void send(PeerId peer, Bytes packet) override {
    if (!open_.contains(peer) || !other_->open_.contains(peer)) return;
    other_->queue_.push_back({TransportEvent::Kind::packet, peer, {packet.begin(), packet.end()}});
  }
  void flush() override {}
  void close(PeerId peer) override {
    if (open_.erase(peer) != 0 && other_->open_.erase(peer) != 0) {
      other_->queue_.push_back({TransportEvent::Kind::closed, peer});
    }
  }

 private:
  struct Event {
    TransportEvent::Kind kind = TransportEvent::Kind::packet;
    PeerId peer = no_peer;
    std::vector<std::byte> bytes;
  };

  MemoryTransport* other_ = nullptr;
  std::set<PeerId> open_;
  std::deque<Event> queue_;
  Event lent_;
  PeerId last_peer_ = no_peer;
};

}  // namespace fairshot::testing
