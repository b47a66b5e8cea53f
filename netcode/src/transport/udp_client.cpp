#include <sodium.h>

#include <utility>

#include "transport/udp_end.hpp"

namespace fairshot::detail {
namespace {

class UdpClient final : public UdpEnd {
 public:
  UdpClient(BoundSocket socket, UdpClock clock, std::vector<SocketAddress> addresses)
      : UdpEnd(std::move(socket), std::move(clock), max_connections, 8), addresses_(std::move(addresses)) {}

  PeerId dial() override {
    const auto vacant = std::ranges::find(slots_, no_peer, &Slot::id);
    if (vacant == slots_.end()) return no_peer;
    const auto index = static_cast<std::size_t>(vacant - slots_.begin());
    const std::uint32_t now_ms = clock_();
    dials_[index] = {now_ms, now_ms - resend_ms, std::vector<std::uint32_t>(addresses_.size())};
    return occupy(index, randombytes_random());
  }

  void close(PeerId id) override {
    if (has(id)) slots_[peer_index(id)] = {};
  }

  void flush() override {
    for (Slot& slot : slots_) {
      if (slot.id != no_peer && !slot.is_open) continue_dialling(slot);
    }
    UdpEnd::flush();
  }

 private:
  static constexpr std::size_t max_connections = 2;
  static constexpr std::uint32_t resend_ms = 50, timeout_ms = 5000;
  /// Each of the host's addresses has this head start on the next, as in RFC 8305.
  static constexpr std::uint32_t head_start_ms = 250;

  struct Dial {
    std::uint32_t started_ms = 0, sent_ms = 0;
    std::vector<std::uint32_t> cookies;  ///< For each of the host's addresses.
  };

  void continue_dialling(Slot& slot) {
    Dial& progress = dials_[peer_index(slot.id)];
    const std::uint32_t now_ms = clock_(), age_ms = now_ms - progress.started_ms;
    if (age_ms >= timeout_ms) {
      inbox_.add(TransportEvent::Kind::closed, slot.id);
      return close(slot.id);
    }
    if (now_ms - progress.sent_ms < resend_ms) return;
    progress.sent_ms = now_ms;
    for (std::size_t i = 0; i < addresses_.size() && i <= age_ms / head_start_ms; ++i) send_connect(slot, i);
  }

  void send_connect(const Slot& slot, std::size_t address) {
    const std::uint32_t cookie = dials_[peer_index(slot.id)].cookies[address];
    outbox_.add_datagram(addresses_[address], {}, udp_handshake(UdpDatagram::Kind::connect, slot.connect_id, cookie));
  }

  void read(const AddressedDatagram& from, const UdpDatagram& datagram) override {
    const auto slot = std::ranges::find_if(
        slots_, [&](const Slot& each) { return each.id != no_peer && each.connect_id == datagram.connect_id; });
    if (slot == slots_.end()) return;
    if (datagram.kind == UdpDatagram::Kind::traffic) return take_traffic(*slot, from, datagram);

    const auto address = static_cast<std::size_t>(std::ranges::find(addresses_, from.address) - addresses_.begin());
    if (slot->is_open || address == addresses_.size()) return;
    if (datagram.kind == UdpDatagram::Kind::accept) return open(*slot, from, datagram.value);
    if (datagram.kind != UdpDatagram::Kind::cookie) return;
    // Only the first is answered at once, so that a host which never accepts its own cookies starts no rally.
    if (std::exchange(dials_[peer_index(slot->id)].cookies[address], datagram.value) == 0) send_connect(*slot, address);
  }

  std::vector<SocketAddress> addresses_;
  std::array<Dial, max_connections> dials_;
};

}  // namespace

std::unique_ptr<UdpTransport> make_udp_client(BoundSocket socket, UdpClock clock,
                                              std::vector<SocketAddress> addresses) {
  return std::make_unique<UdpClient>(std::move(socket), std::move(clock), std::move(addresses));
}

}  // namespace fairshot::detail
