#include <sodium.h>

#include <cstring>
#include <deque>
#include <vector>

#include "fairshot/transport.hpp"
#include "transport/admission.hpp"
#include "transport/enet_tuning.hpp"
#include "transport/system_socket.hpp"

namespace fairshot {
namespace detail {
namespace {

constexpr std::size_t ip_and_udp_bytes = 28;
static_assert(packet_overhead_bytes ==
              ip_and_udp_bytes + sizeof(enet_uint16) + sizeof(ENetProtocolSendUnsequenced) + seal_overhead_bytes);
static_assert(max_transport_bytes + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendUnsequenced) <=
              max_sent_datagram_bytes);

/// With fewer open connections, reading in batches gains nothing.
constexpr std::size_t least_connections_to_batch = 16;

bool same_address(const ENetAddress& a, const ENetAddress& b) { return a.host == b.host && a.port == b.port; }

/// ENet cannot say. It also stops reading at a new connection, an oversized datagram and an error, and takes an empty
/// datagram, or Windows' report of a closed port, for an empty socket.
bool has_unread(ENetSocket socket) {
  enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
  return enet_socket_wait(socket, &condition, 0) == 0 && (condition & ENET_SOCKET_WAIT_RECEIVE) != 0;
}

class EnetSocket final : public EnetTransport {
 public:
  /// `remote` is the host, for a client.
  EnetSocket(ENetHost* host, std::optional<ENetAddress> remote, std::size_t max_strangers_per_address)
      : host_(host),
        remote_(remote),
        max_strangers_per_address_(max_strangers_per_address),
        slots_(host->peerCount),
        socket_(host->socket) {
    host_->mtu = enet_mtu_bytes;
    host_->maximumPacketSize = max_transport_bytes;
    host_->randomSeed = randombytes_random();
    host_->intercept = intercept;
    host_->peers[0].data = this;  // A host has no pointer of its own for its callback.
    for (std::size_t index = 0; index < host_->peerCount; ++index) enet_peer_reset(&host_->peers[index]);
    if (!remote_) {
      enet_socket_set_option(host_->socket, ENET_SOCKOPT_RCVBUF, host_socket_buffer_bytes);
      enet_socket_set_option(host_->socket, ENET_SOCKOPT_SNDBUF, host_socket_buffer_bytes);
    }
  }
  EnetSocket(const EnetSocket&) = delete;
  EnetSocket& operator=(const EnetSocket&) = delete;
  ~EnetSocket() override {
    enet_host_destroy(host_);
    enet_deinitialize();
  }

  PeerId dial() override {
    const ENetPeer* peer = remote_ ? enet_host_connect(host_, &*remote_, 1, 0) : nullptr;
    enet_may_have_unsent_ = true;
    return peer != nullptr ? name(*peer) : no_peer;
  }

  std::optional<TransportEvent> poll() override {
    for (;;) {
      if (!evicted_.empty()) {
        const PeerId peer = evicted_.back();
        evicted_.pop_back();
        return TransportEvent{TransportEvent::Kind::closed, peer};
      }
      while (const std::optional<TransportEvent> packet = inbox_.take()) {
        if (find(packet->peer) != nullptr) return packet;
      }
      ENetEvent event;
      if (enet_host_check_events(host_, &event) <= 0) {
        if (run_.drained || run_.reads >= max_reads_per_run) {
          run_ = {};
          return std::nullopt;
        }
        if (!service(event)) continue;
      }
      if (const std::optional<TransportEvent> change = translate(event)) return change;
    }
  }

  void send(PeerId id, Bytes bytes) override {
    Slot* slot = find(id);
    if (slot == nullptr || !slot->is_open || bytes.empty() || bytes.size() > max_transport_bytes) return;
    write_packet(++slot->route.packets_sent, bytes,
                 outbox_.append(slot->route, sizeof(ENetProtocolSendUnsequenced) + bytes.size()));
  }

  void flush() override {
    if (std::exchange(enet_may_have_unsent_, false)) {
      // ENet drops a datagram that the system refuses, and stops there.
      for (const ENetPeer& peer : std::span(host_->peers, host_->peerCount)) {
        while (has_unsent(peer)) enet_host_flush(host_);
      }
    }
    outbox_.send(socket_);
  }

  void close(PeerId id) override {
    if (find(id) == nullptr) return;
    vacate(peer_index(id));
    enet_peer_reset(&host_->peers[peer_index(id)]);
  }

  void trust(PeerId id) override {
    if (Slot* slot = find(id)) slot->trusted = true;
  }

  std::string peer_address(PeerId id) const override {
    const std::size_t index = peer_index(id);
    const bool is_open = index < slots_.size() && slots_[index].id == id && slots_[index].is_open;
    return is_open ? address_text(slots_[index].route.address) : "";
  }

  std::uint16_t port() const override { return host_->address.port; }
  std::intptr_t socket() const override { return static_cast<std::intptr_t>(host_->socket); }

 private:
  struct Slot {
    PeerId id = no_peer;
    bool trusted = false, is_open = false;
    EnetRoute route;
  };
  struct Run {
    std::size_t reads = 0;
    bool drained = false;
  };

  PeerId name(const ENetPeer& peer) {
    return slots_[peer.incomingPeerID].id = ++connections_named_ << peer_index_bits | peer.incomingPeerID;
  }

  Slot* find(PeerId id) {
    const std::size_t index = peer_index(id);
    return id != no_peer && index < slots_.size() && slots_[index].id == id ? &slots_[index] : nullptr;
  }

  /// Returns whose slot it was.
  PeerId vacate(std::size_t index) {
    if (slots_[index].is_open) --open_count_;
    return std::exchange(slots_[index], {}).id;
  }

  /// Sends what waits, and reads the socket. True if ENet has stopped for an event.
  bool service(ENetEvent& event) {
    outbox_.send(socket_);
    hurry_handshakes(*host_);
    host_->totalReceivedPackets = 0;
    const int result = enet_host_service(host_, &event, 0);
    run_.reads += host_->totalReceivedPackets + 1;  // ENet does not count the read that stopped it.
    run_.drained = !has_unread(host_->socket);
    return result > 0;
  }

  std::optional<TransportEvent> translate(const ENetEvent& event) {
    const std::size_t index = event.peer->incomingPeerID;
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) return TransportEvent{TransportEvent::Kind::closed, vacate(index)};
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      slots_[index].route = take_over(*event.peer);
      slots_[index].is_open = true;
      ++open_count_;
      return TransportEvent{TransportEvent::Kind::opened, remote_ ? slots_[index].id : name(*event.peer)};
    }
    // It shared a datagram with the end of the handshake. Sessions repeat their first packets.
    enet_packet_destroy(event.packet);
    return std::nullopt;
  }

  static int ENET_CALLBACK intercept(ENetHost* host, ENetEvent* /*event*/) {
    return static_cast<EnetSocket*>(host->peers[0].data)->exchange_datagram() ? 0 : 1;
  }

  /// Takes the datagram that ENet has read, and on a busy host those behind it. True if it has given ENet a step of a
  /// handshake in exchange. That is the only way to give it one, so a step may wait for the next datagram.
  bool exchange_datagram() {
    sort(received_datagram(*host_));
    if (open_count_ >= least_connections_to_batch) read_batches();
    while (!handshakes_.empty()) {
      const AddressedDatagram step = handshakes_.front();
      handshakes_.pop_front();
      const EnetDatagram datagram = *inspect_datagram(step.bytes());
      // Its connection may have opened while it waited.
      if (takes_traffic(step.address, datagram)) continue;
      substitute_datagram(*host_, step);
      if (lets_through(datagram)) return enet_may_have_unsent_ = true;
    }
    return false;
  }

  /// It stops once a handshake waits, so that at most a batch of them does.
  void read_batches() {
    batch_.resize(DatagramSocket::batch_size);
    for (std::size_t count = batch_.size();
         count == batch_.size() && handshakes_.empty() && run_.reads < max_reads_per_run;) {
      count = socket_.receive(batch_);
      run_.reads += count;
      for (const AddressedDatagram& datagram : std::span(batch_).first(count)) sort(datagram);
    }
  }

  void sort(const AddressedDatagram& arrived) {
    const std::optional<EnetDatagram> datagram = inspect_datagram(arrived.bytes());
    if (datagram && !takes_traffic(arrived.address, *datagram)) handshakes_.push_back(arrived);
  }

  /// False unless it is traffic for an open connection. That is dropped if it is not from the connection's peer.
  bool takes_traffic(const SocketAddress& from, const EnetDatagram& datagram) {
    if (datagram.kind != EnetDatagram::Kind::traffic || datagram.peer_index >= slots_.size()) return false;
    const Slot& slot = slots_[datagram.peer_index];
    if (slot.is_open && slot.route.address == from && datagram.session == slot.route.incoming_session) {
      Bytes commands = datagram.commands;
      while (const auto packet = take_packet(commands)) inbox_.add(TransportEvent::Kind::packet, slot.id, *packet);
    }
    return slot.is_open;
  }

  bool lets_through(const EnetDatagram& datagram) {
    using Kind = EnetDatagram::Kind;
    if (datagram.kind == Kind::connect) return !remote_ && proves_address(datagram) && makes_room(datagram);
    if (datagram.kind == Kind::cookie) {
      if (remote_ && same_address(*remote_, host_->receivedAddress)) take_cookie(datagram);
      return false;
    }
    if (datagram.peer_index >= host_->peerCount) return false;
    const ENetPeer& peer = host_->peers[datagram.peer_index];
    if (!same_address(peer.address, host_->receivedAddress)) return false;
    // ENet would give up a connection for a late answer to the one before.
    return datagram.kind != Kind::verify || (remote_ && datagram.connect_id == peer.connectID);
  }

  void take_cookie(const EnetDatagram& datagram) {
    for (ENetPeer& peer : std::span(host_->peers, host_->peerCount)) {
      if (peer.state == ENET_PEER_STATE_CONNECTING && peer.connectID == datagram.connect_id) {
        present_cookie(peer, datagram.cookie);
      }
    }
  }

  bool proves_address(const EnetDatagram& connect) const {
    const SocketAddress from = from_enet(host_->receivedAddress);
    if (cookies_.accepts(connect.cookie, from, connect.connect_id, host_->serviceTime)) return true;
    CookieDatagram answer =
        cookie_datagram(connect.connect_id, cookies_.issue(from, connect.connect_id, host_->serviceTime));
    socket_.send_now(host_->receivedAddress, answer);
    return false;
  }

  /// Holds each address to its share of strangers. When the table is full, strangers give way in turn.
  bool makes_room(const EnetDatagram& connect) {
    const ENetAddress& from = host_->receivedAddress;
    std::size_t strangers = 0;
    bool vacancy = false;
    for (const ENetPeer& peer : std::span(host_->peers, host_->peerCount)) {
      if (peer.state == ENET_PEER_STATE_DISCONNECTED) {
        vacancy = true;
      } else if (peer.address.host == from.host) {
        if (peer.address.port == from.port && peer.connectID == connect.connect_id) return false;
        if (!slots_[peer.incomingPeerID].trusted) ++strangers;
      }
    }
    return strangers < max_strangers_per_address_ && (vacancy || evict_stranger());
  }

  bool evict_stranger() {
    for (std::size_t tried = 0; tried < slots_.size(); ++tried) {
      last_evicted_ = (last_evicted_ + 1) % slots_.size();
      if (slots_[last_evicted_].trusted) continue;
      if (const PeerId peer = vacate(last_evicted_); peer != no_peer) evicted_.push_back(peer);
      enet_peer_reset(&host_->peers[last_evicted_]);
      return true;
    }
    return false;
  }

  ENetHost* host_;
  std::optional<ENetAddress> remote_;
  std::size_t max_strangers_per_address_;
  std::vector<Slot> slots_;  ///< One for each of ENet's peers.
  std::vector<PeerId> evicted_;
  std::size_t last_evicted_ = 0;
  std::uint64_t connections_named_ = 0;
  AddressCookies cookies_;
  std::size_t open_count_ = 0;
  EnetDatagramSocket socket_;
  std::vector<AddressedDatagram> batch_;
  std::deque<AddressedDatagram> handshakes_;  ///< Read, but not yet given to ENet.
  bool enet_may_have_unsent_ = false;
  TransportInbox inbox_;
  TransportOutbox outbox_;
  Run run_;
};

Result<std::unique_ptr<EnetTransport>> open_enet(const ListenConfig& config, bool as_client) {
  const std::string place = "address '" + endpoint_text(config.endpoint) + "': ";
  if (is_ipv6_literal(config.endpoint.host)) return Error{place + "ENet has no IPv6; use the UDP transport"};
  if (sodium_init() < 0 || enet_initialize() < 0) return Error{"the network or its cryptography could not be started"};
  const auto fail = [&place](const char* cause) {
    enet_deinitialize();
    return Error{place + cause};
  };

  ENetAddress address{ENET_HOST_ANY, config.endpoint.port};
  if (enet_address_set_host(&address, config.endpoint.host.c_str()) < 0) return fail("no such IPv4 address or name");
  ENetAddress local = address;
  if (as_client) {
    if (address.port == 0) return fail("a host cannot be on port 0");
    // To the systems that allow it, "every interface" means this machine, which answers from its loopback address.
    if (address.host == ENET_HOST_ANY) enet_address_set_host_ip(&address, "127.0.0.1");
    const bool on_loopback = ENET_NET_TO_HOST_32(address.host) >> 24 == 127;
    local = {on_loopback ? address.host : ENET_HOST_ANY, ENET_PORT_ANY};
  }
  ENetHost* host = enet_host_create(&local, config.max_connections, 1, 0, 0);
  if (host == nullptr) {
    return fail(as_client ? "no socket could be opened"
                          : "cannot listen: the port is taken, or the address is not ours");
  }
  return std::unique_ptr<EnetTransport>(std::make_unique<EnetSocket>(
      host, as_client ? std::optional(address) : std::nullopt, config.max_strangers_per_address));
}

}  // namespace
}  // namespace detail

Result<std::unique_ptr<EnetTransport>> EnetTransport::listen(const ListenConfig& config) {
  if (auto error = detail::check_listen_config(config)) return *error;
  return detail::open_enet(config, false);
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::to_host(const Endpoint& host) {
  return detail::open_enet({.endpoint = host, .max_connections = 2}, true);
}

}  // namespace fairshot
