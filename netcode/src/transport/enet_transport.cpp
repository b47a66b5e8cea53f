#include <sodium.h>

#include <cstring>
#include <vector>

#include "fairshot/transport.hpp"
#include "transport/enet_datagram.hpp"
#include "transport/enet_tuning.hpp"

namespace fairshot {
namespace detail {
namespace {

constexpr std::size_t ip_and_udp_bytes = 28;
static_assert(packet_overhead_bytes ==
              ip_and_udp_bytes + sizeof(enet_uint16) + sizeof(ENetProtocolSendUnsequenced) + seal_overhead_bytes);
static_assert(max_transport_bytes + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment) <= enet_mtu_bytes);
static_assert(max_transport_bytes + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendUnsequenced) <=
              max_sent_datagram_bytes);

/// One run of `poll` ends after this many reads, however many more datagrams are waiting.
constexpr enet_uint32 max_reads_per_run = 4096;
/// ENet reads at most this many datagrams in a service. All are handed out before the next, which bounds its memory.
constexpr enet_uint32 datagrams_per_service = 256;
constexpr int host_socket_buffer_bytes = 4 << 20;
/// A cookie is good for one or two of these.
constexpr enet_uint32 cookie_period_ms = 16384;
constexpr int peer_index_bits = 12;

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
      : host_(host), remote_(remote), max_strangers_per_address_(max_strangers_per_address), slots_(host->peerCount) {
    host_->mtu = enet_mtu_bytes;
    host_->maximumPacketSize = max_transport_bytes;
    host_->maximumWaitingData = datagrams_per_service * enet_mtu_bytes;
    host_->randomSeed = randombytes_random();
    host_->intercept = intercept;
    host_->peers[0].data = this;  // A host has no pointer of its own for its callback.
    for (std::size_t index = 0; index < host_->peerCount; ++index) enet_peer_reset(&host_->peers[index]);
    if (!remote_) {
      enet_socket_set_option(host_->socket, ENET_SOCKOPT_RCVBUF, host_socket_buffer_bytes);
      enet_socket_set_option(host_->socket, ENET_SOCKOPT_SNDBUF, host_socket_buffer_bytes);
    }
    crypto_shorthash_keygen(cookie_key_.data());
  }
  EnetSocket(const EnetSocket&) = delete;
  EnetSocket& operator=(const EnetSocket&) = delete;
  ~EnetSocket() override {
    enet_packet_destroy(lent_packet_);
    enet_host_destroy(host_);
    enet_deinitialize();
  }

  PeerId dial() override {
    const ENetPeer* peer = remote_ ? enet_host_connect(host_, &*remote_, 1, 0) : nullptr;
    return peer != nullptr ? name(*peer) : no_peer;
  }

  std::optional<TransportEvent> poll() override {
    enet_packet_destroy(std::exchange(lent_packet_, nullptr));
    if (!evicted_.empty()) {
      const PeerId peer = evicted_.back();
      evicted_.pop_back();
      return TransportEvent{TransportEvent::Kind::closed, peer};
    }
    ENetEvent event;
    while (enet_host_check_events(host_, &event) <= 0) {
      if (run_.drained || run_.reads >= max_reads_per_run) {
        run_ = {};
        return std::nullopt;
      }
      hurry_handshakes(*host_);
      host_->totalReceivedPackets = 0;
      const int result = enet_host_service(host_, &event, 0);
      run_.reads += host_->totalReceivedPackets + 1;  // ENet does not count the read that stopped it.
      run_.drained = !has_unread(host_->socket);
      if (result > 0) break;
    }
    return translate(event);
  }

  void send(PeerId id, Bytes bytes) override {
    ENetPeer* peer = find(id);
    if (peer == nullptr || bytes.empty() || bytes.size() > max_transport_bytes) return;
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != nullptr) queue_whole(*peer, *packet);
  }

  void flush() override {
    // ENet drops a datagram that the system refuses, and stops there.
    for (const ENetPeer& peer : std::span(host_->peers, host_->peerCount)) {
      while (has_unsent(peer)) enet_host_flush(host_);
    }
  }

  void close(PeerId id) override {
    ENetPeer* peer = find(id);
    if (peer == nullptr) return;
    slots_[peer->incomingPeerID] = {};
    enet_peer_reset(peer);
  }

  void trust(PeerId id) override {
    if (const ENetPeer* peer = find(id)) slots_[peer->incomingPeerID].trusted = true;
  }

  std::uint16_t port() const override { return host_->address.port; }
  std::intptr_t socket() const override { return static_cast<std::intptr_t>(host_->socket); }

 private:
  struct Slot {
    PeerId id = no_peer;
    bool trusted = false;
  };
  struct Run {
    enet_uint32 reads = 0;
    bool drained = false;
  };

  PeerId name(const ENetPeer& peer) {
    return slots_[peer.incomingPeerID].id = ++connections_named_ << peer_index_bits | peer.incomingPeerID;
  }

  ENetPeer* find(PeerId id) const {
    const std::size_t index = id % (1 << peer_index_bits);
    return id != no_peer && index < slots_.size() && slots_[index].id == id ? &host_->peers[index] : nullptr;
  }

  TransportEvent translate(const ENetEvent& event) {
    Slot& slot = slots_[event.peer->incomingPeerID];
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      make_unreliable(*event.peer);
      return {TransportEvent::Kind::opened, remote_ ? slot.id : name(*event.peer)};
    }
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) return {TransportEvent::Kind::closed, std::exchange(slot, {}).id};
    lent_packet_ = event.packet;
    return {TransportEvent::Kind::packet, slot.id,
            std::as_bytes(std::span(event.packet->data, event.packet->dataLength))};
  }

  static int ENET_CALLBACK intercept(ENetHost* host, ENetEvent* /*event*/) {
    const auto datagram = inspect_datagram(std::as_bytes(std::span(host->receivedData, host->receivedDataLength)));
    return datagram && static_cast<EnetSocket*>(host->peers[0].data)->lets_through(*datagram) ? 0 : 1;
  }

  bool lets_through(const EnetDatagram& datagram) {
    using Kind = EnetDatagram::Kind;
    if (datagram.kind == Kind::connect) return !remote_ && proves_address(datagram) && makes_room(datagram);
    if (datagram.kind == Kind::cookie) {
      if (remote_ && same_address(*remote_, host_->receivedAddress)) take_cookie(datagram);
      return false;
    }
    if (datagram.peer_index >= host_->peerCount) return false;
    ENetPeer& peer = host_->peers[datagram.peer_index];
    if (!same_address(peer.address, host_->receivedAddress)) return false;
    // ENet would give up a connection for a late answer to the one before.
    if (datagram.kind == Kind::verify) return remote_ && datagram.connect_id == peer.connectID;
    if (datagram.first_group) expect_group(peer, *datagram.first_group);
    return true;
  }

  void take_cookie(const EnetDatagram& datagram) {
    for (ENetPeer& peer : std::span(host_->peers, host_->peerCount)) {
      if (peer.state == ENET_PEER_STATE_CONNECTING && peer.connectID == datagram.connect_id) {
        present_cookie(peer, datagram.cookie);
      }
    }
  }

  std::uint32_t cookie_for(std::uint32_t connect_id, enet_uint32 time_ms) const {
    const ENetAddress& from = host_->receivedAddress;
    const std::array<std::uint32_t, 4> facts = {from.host, from.port, connect_id, time_ms / cookie_period_ms};
    std::array<unsigned char, crypto_shorthash_BYTES> hash;
    crypto_shorthash(hash.data(), reinterpret_cast<const unsigned char*>(facts.data()), sizeof facts,
                     cookie_key_.data());
    std::uint32_t cookie = 0;
    std::memcpy(&cookie, hash.data(), sizeof cookie);
    return cookie;
  }

  /// A sender must show that it receives at its address before it costs any memory, or gets more bytes than it sent.
  bool proves_address(const EnetDatagram& connect) const {
    const std::uint32_t cookie = cookie_for(connect.connect_id, host_->serviceTime);
    if (connect.cookie == cookie) return true;
    if (connect.cookie == cookie_for(connect.connect_id, host_->serviceTime - cookie_period_ms)) return true;
    CookieDatagram answer = cookie_datagram(connect.connect_id, cookie);
    ENetBuffer buffer;  // The order of its members depends on the system.
    buffer.data = answer.data();
    buffer.dataLength = answer.size();
    enet_socket_send(host_->socket, &host_->receivedAddress, &buffer, 1);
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
      Slot& slot = slots_[last_evicted_];
      if (slot.trusted) continue;
      if (slot.id != no_peer) evicted_.push_back(std::exchange(slot, {}).id);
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
  std::array<unsigned char, crypto_shorthash_KEYBYTES> cookie_key_{};
  ENetPacket* lent_packet_ = nullptr;
  Run run_;
};

Result<std::unique_ptr<EnetTransport>> open_enet(const ListenConfig& config, bool as_client) {
  const std::string place = "address '" + config.endpoint.host + ":" + std::to_string(config.endpoint.port) + "': ";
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
  if (config.max_connections < 1 || config.max_connections > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    return Error{"max_connections must be from 1 to 4095"};
  }
  if (config.max_strangers_per_address < 1) return Error{"max_strangers_per_address must be at least 1"};
  return detail::open_enet(config, false);
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::to_host(const Endpoint& host) {
  return detail::open_enet({.endpoint = host, .max_connections = 2}, true);
}

}  // namespace fairshot
