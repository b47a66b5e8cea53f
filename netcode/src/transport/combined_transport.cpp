#include <unordered_map>
#include <vector>

#include "fairshot/transport.hpp"

namespace fairshot {
namespace {

/// It gives connections ids of its own, because each member may use all 64 bits of theirs.
class CombinedTransport final : public Transport {
 public:
  explicit CombinedTransport(std::span<Transport* const> transports) {
    for (Transport* transport : transports) members_.push_back({transport});
  }

  PeerId dial() override {
    for (std::size_t tried = 0; tried < members_.size(); ++tried) {
      Member& member = members_[dials_++ % members_.size()];
      if (const PeerId inner = member.transport->dial(); inner != no_peer) return name(member, inner);
    }
    return no_peer;
  }

  /// Each member has one run, so a flood on one holds up no other.
  std::optional<TransportEvent> poll() override {
    for (; polling_ < members_.size(); ++polling_) {
      Member& member = members_[polling_];
      while (std::optional<TransportEvent> event = member.transport->poll()) {
        if (const auto known = member.ids.find(event->peer); known != member.ids.end()) {
          event->peer = known->second;
          if (event->kind == TransportEvent::Kind::closed) close(event->peer);
          return event;
        }
        if (event->kind == TransportEvent::Kind::opened) return TransportEvent{event->kind, name(member, event->peer)};
      }
    }
    polling_ = 0;
    return std::nullopt;
  }

  void send(PeerId peer, Bytes packet) override {
    if (const Connection* found = find(peer)) found->member->transport->send(found->inner, packet);
  }

  void flush() override {
    for (const Member& member : members_) member.transport->flush();
  }

  void close(PeerId peer) override {
    const auto closed = connections_.extract(peer);
    if (closed.empty()) return;
    const auto [member, inner] = closed.mapped();
    member->ids.erase(inner);
    member->transport->close(inner);
  }

  void trust(PeerId peer) override {
    if (const Connection* found = find(peer)) found->member->transport->trust(found->inner);
  }

  std::string peer_address(PeerId peer) const override {
    const Connection* found = find(peer);
    return found != nullptr ? found->member->transport->peer_address(found->inner) : "";
  }

 private:
  struct Member {
    Transport* transport;
    std::unordered_map<PeerId, PeerId> ids{};  ///< Ours, by its own.
  };
  struct Connection {
    Member* member;
    PeerId inner;
  };

  PeerId name(Member& member, PeerId inner) {
    connections_[++last_id_] = {&member, inner};
    return member.ids[inner] = last_id_;
  }

  const Connection* find(PeerId peer) const {
    const auto found = connections_.find(peer);
    return found != connections_.end() ? &found->second : nullptr;
  }

  std::vector<Member> members_;
  std::unordered_map<PeerId, Connection> connections_;
  PeerId last_id_ = no_peer;
  std::size_t polling_ = 0, dials_ = 0;
};

}  // namespace

std::unique_ptr<Transport> combine_transports(std::span<Transport* const> transports) {
  return std::make_unique<CombinedTransport>(transports);
}

}  // namespace fairshot
