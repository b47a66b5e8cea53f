#include <map>
#include <set>

#include "transport/udp_end.hpp"

namespace fairshot::detail {
namespace {

class UdpHost final : public UdpEnd {
 public:
  UdpHost(BoundSocket socket, UdpClock clock, const ListenConfig& config)
      : UdpEnd(std::move(socket), std::move(clock), config.max_connections, DatagramSocket::batch_size),
        max_strangers_per_address_(config.max_strangers_per_address) {
    for (std::size_t index = slots_.size(); index > 0; --index) vacant_.push_back(index - 1);
  }

  PeerId dial() override { return no_peer; }

  void close(PeerId id) override {
    if (!has(id)) return;
    trust(id);
    Slot& slot = slots_[peer_index(id)];
    places_.erase({slot.route.address, slot.connect_id});
    slot = {};
    vacant_.push_back(peer_index(id));
  }

  void trust(PeerId id) override {
    if (strangers_.erase(id) == 0) return;
    const auto share = shares_.find(slots_[peer_index(id)].route.address.subscriber());
    if (--share->second == 0) shares_.erase(share);
  }

 private:
  void read(const AddressedDatagram& from, const UdpDatagram& datagram) override {
    using Kind = UdpDatagram::Kind;
    if (datagram.kind == Kind::traffic && datagram.value < slots_.size())
      return take_traffic(slots_[datagram.value], from, datagram);
    if (datagram.kind != Kind::connect) return;

    const auto answer = [&](Kind kind, std::uint32_t value) {
      outbox_.add_datagram(from.address, from.local, udp_handshake(kind, datagram.connect_id, value));
    };
    const std::uint32_t now_ms = clock_();
    if (!cookies_.accepts(datagram.value, from.address, datagram.connect_id, now_ms))
      return answer(Kind::cookie, cookies_.issue(from.address, datagram.connect_id, now_ms));
    if (const auto place = place_for(from, datagram.connect_id)) answer(Kind::accept, *place);
  }

  /// Holds each subscriber to its share of strangers. When the table is full, the oldest stranger gives way.
  std::optional<std::uint32_t> place_for(const AddressedDatagram& from, std::uint32_t connect_id) {
    if (const auto known = places_.find({from.address, connect_id}); known != places_.end()) return known->second;
    const auto share = shares_.find(from.address.subscriber());
    if (share != shares_.end() && share->second >= max_strangers_per_address_) return std::nullopt;
    if (vacant_.empty()) {
      if (strangers_.empty()) return std::nullopt;
      inbox_.add(TransportEvent::Kind::closed, *strangers_.begin());
      close(*strangers_.begin());
    }

    const auto place = static_cast<std::uint32_t>(vacant_.back());
    vacant_.pop_back();
    strangers_.insert(occupy(place, connect_id));
    ++shares_[from.address.subscriber()];
    places_[{from.address, connect_id}] = place;
    open(slots_[place], from, place);
    return place;
  }

  std::size_t max_strangers_per_address_;
  AddressCookies cookies_;
  std::vector<std::size_t> vacant_;
  // Trees, because senders choose these keys, and could make hashes collide.
  std::map<std::pair<SocketAddress, std::uint32_t>, std::uint32_t> places_;
  std::map<IpBytes, std::size_t> shares_;  ///< How many strangers each subscriber has.
  std::set<PeerId> strangers_;             ///< Ids rise, so the oldest is first.
};

}  // namespace

std::unique_ptr<UdpTransport> make_udp_host(BoundSocket socket, UdpClock clock, const ListenConfig& config) {
  return std::make_unique<UdpHost>(std::move(socket), std::move(clock), config);
}

}  // namespace fairshot::detail
