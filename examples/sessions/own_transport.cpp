// A transport of your own. This one passes packets through memory: put your sockets or your platform's relay in its
// place.
#include <deque>
#include <map>
#include <vector>

#include "match.hpp"

using namespace fairshot;

class Mailbox final : public Transport {
 public:
  /// A client is given its host.
  explicit Mailbox(Mailbox* host = nullptr) : host_(host) {}

  PeerId dial() override {
    if (host_ == nullptr) return no_peer;
    const PeerId peer = ++host_->last_peer_;
    open(peer, *host_);
    host_->open(peer, *this);
    return peer;
  }

  std::optional<TransportEvent> poll() override {
    if (inbox_.empty()) return std::nullopt;
    polled_ = std::move(inbox_.front());  // Its bytes must last until the next call.
    inbox_.pop_front();
    return TransportEvent{polled_.kind, polled_.peer, polled_.bytes};
  }

  void send(PeerId peer, Bytes packet) override {
    const auto far_end = peers_.find(peer);
    if (far_end == peers_.end() || !far_end->second->peers_.contains(peer)) return;
    if (++packets_sent_ % 5 == 0) return;  // A transport may lose packets, and needs to resend none.
    far_end->second->inbox_.push_back({TransportEvent::Kind::packet, peer, {packet.begin(), packet.end()}});
  }

  void flush() override {}
  void close(PeerId peer) override { peers_.erase(peer); }

 private:
  struct Letter {
    TransportEvent::Kind kind{};
    PeerId peer = no_peer;
    std::vector<std::byte> bytes;
  };

  void open(PeerId peer, Mailbox& far_end) {
    peers_[peer] = &far_end;
    inbox_.push_back({TransportEvent::Kind::opened, peer, {}});
  }

  Mailbox* host_;
  std::map<PeerId, Mailbox*> peers_;
  std::deque<Letter> inbox_;
  Letter polled_;
  PeerId last_peer_ = no_peer;
  int packets_sent_ = 0;
};

int main() {
  Mailbox host, first(&host), second(&host);
  double now_s = 0;
  return play_match(host, {&first, &second}, [&] { return now_s += 0.01; });
}
