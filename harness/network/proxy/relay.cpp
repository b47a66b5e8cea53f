#include "network/proxy/relay.hpp"

#include <fmt/format.h>
#include <linux/sock_diag.h>
#include <sys/epoll.h>

#include <cstring>

#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

constexpr std::size_t max_datagram_bytes = 65535;
constexpr int relay_buffer_bytes = 4 << 20;
/// From one socket in one pump, so that reading a flood does not hold up what is due.
constexpr std::size_t datagrams_per_read = 32;
/// Arrivals do not end a sleep as short as this. They are stamped, so it adds nothing to any longer delay.
constexpr double unwatched_sleep_s = 50e-6;

/// A link keeps even a small datagram in a buffer that fits any usual one.
std::size_t memory_for(std::size_t datagram_bytes) { return std::max<std::size_t>(datagram_bytes, 1500); }

Descriptor udp_socket(sa_family_t family) {
  Descriptor opened(socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "no socket could be opened");
  const int off = 0;
  if (family == AF_INET6) setsockopt(opened.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
  setsockopt(opened.get(), SOL_SOCKET, SO_RCVBUF, &relay_buffer_bytes, sizeof relay_buffer_bytes);
  const int on = 1;
  setsockopt(opened.get(), SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
  return opened;
}

/// How many datagrams the system dropped because the socket's buffer was full.
std::uint64_t unread_drops(const Descriptor& socket) {
  std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
  socklen_t size = sizeof figures;
  getsockopt(socket.get(), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
  return figures[SK_MEMINFO_DROPS];
}

/// Whether what is sent to `server` would come back to a socket on `own`.
bool leads_back(const IpAddress& server, const IpAddress& own) {
  const bool same_family = server.family == own.family;
  if (server.port != own.port) return false;
  if (same_family && (server.is_wildcard() || server.host == own.host)) return true;
  return own.is_wildcard() && (same_family || own.family == AF_INET6) && (server.is_loopback() || server.is_wildcard());
}

}  // namespace

/// Reads a socket's datagrams with one system call.
struct Relay::Inbox {
  Inbox() {
    for (std::size_t i = 0; i < datagrams_per_read; ++i) {
      slots[i].buffer = {&bytes[i * max_datagram_bytes], max_datagram_bytes};
      await(i);
    }
  }

  /// Valid until the next call. Empty also when the server is not there yet.
  std::span<const Received> read(const Descriptor& socket, const WallClock& clock) {
    const std::size_t count = std::max(0, recvmmsg(socket.get(), messages.data(), messages.size(), 0, nullptr));
    const auto system_now = std::chrono::system_clock::now().time_since_epoch();
    const double now_s = clock.now_s();
    for (std::size_t i = 0; i < count; ++i) {
      // The link's delay counts from the system's stamp, so that time spent waiting to be read is not added to it.
      std::chrono::duration<double> waited{};
      if (const cmsghdr* header = CMSG_FIRSTHDR(&messages[i].msg_hdr)) {
        timespec stamp{};
        std::memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
        waited = system_now - std::chrono::seconds(stamp.tv_sec) - std::chrono::nanoseconds(stamp.tv_nsec);
      }
      received[i] = {IpAddress::of(slots[i].from),
                     {&bytes[i * max_datagram_bytes], messages[i].msg_len},
                     now_s - std::max(0.0, waited.count())};
      await(i);
    }
    return {received.data(), count};
  }

  void await(std::size_t i) {
    Slot& slot = slots[i];
    messages[i].msg_hdr = {&slot.from, sizeof slot.from, &slot.buffer, 1, slot.control.data(), slot.control.size()};
  }

  struct Slot {
    NativeAddress from;
    iovec buffer;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control;
  };
  /// Not filled, so that only the pages which datagrams reach take memory.
  std::unique_ptr<std::byte[]> bytes =
      std::make_unique_for_overwrite<std::byte[]>(datagrams_per_read * max_datagram_bytes);
  std::array<Slot, datagrams_per_read> slots{};
  std::array<mmsghdr, datagrams_per_read> messages{};
  std::array<Received, datagrams_per_read> received;
};

Relay::Relay(const IpAddress& listen, const IpAddress& server, const WallClock& clock, LinkMaker make_link)
    : clock_(clock),
      make_link_(std::move(make_link)),
      server_(server),
      socket_(udp_socket(listen.family)),
      epoll_(epoll_create1(EPOLL_CLOEXEC), "sockets cannot be watched"),
      inbox_(std::make_unique<Inbox>()) {
  NativeAddress bound = listen.native();
  socklen_t size = listen.native_bytes();
  if (bind(socket_.get(), &bound.any, size) != 0) {
    throw InputError(fmt::format("address '{}': cannot listen: {}", address_text(listen), std::strerror(errno)));
  }
  getsockname(socket_.get(), &bound.any, &size);
  address_ = IpAddress::of(bound);
  if (leads_back(server, address_)) {
    throw InputError(fmt::format("address '{}': the relay would send to itself", address_text(server)));
  }
  watch(socket_.get(), nullptr);
}

Relay::~Relay() = default;

void Relay::watch(int socket, Client* client) {
  epoll_event event{.events = EPOLLIN, .data = {.ptr = client}};
  if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, socket, &event) != 0) {
    throw std::system_error(errno, std::generic_category(), "a socket cannot be watched");
  }
}

Descriptor Relay::socket_to_server() const {
  Descriptor upstream = udp_socket(server_.family);
  const NativeAddress server = server_.native();
  if (connect(upstream.get(), &server.any, server_.native_bytes()) != 0) {
    throw std::system_error(errno, std::generic_category(), "address '" + address_text(server_) + "'");
  }
  return upstream;
}

Link& Relay::add_client(const IpAddress& address, Link link) {
  return add({address, std::move(link), socket_to_server()}).link;
}

Relay::Client& Relay::add(Client client) {
  const IpAddress address = client.address;
  Client& added = clients_.emplace(address, std::move(client)).first->second;
  watch(added.upstream.get(), &added);
  return added;
}

Relay::Client* Relay::find_or_meet(const IpAddress& sender) {
  if (const auto found = clients_.find(sender); found != clients_.end()) return &found->second;
  if (!make_link_) return nullptr;
  try {
    Descriptor upstream = socket_to_server();
    std::optional<Link> link = make_link_(sender);
    return link ? &add({sender, std::move(*link), std::move(upstream)}) : nullptr;
  } catch (const std::system_error& error) {
    clients_.erase(sender);
    failures_ = {failures_.packets + 1, error.code()};
    return nullptr;
  }
}

void Relay::forget_idle(double since_s) {
  std::erase_if(clients_, [&](const auto& entry) {
    const Client& client = entry.second;
    const bool idle =
        std::max(client.up_s, client.down_s) < since_s && client.due_s == std::numeric_limits<double>::infinity();
    if (!idle) return false;
    forgotten_ += client.link.counts();
    overloads_ += unread_drops(client.upstream);
    return true;
  });
}

LinkCounts Relay::counts() const {
  LinkCounts total = forgotten_;
  for (const auto& [address, client] : clients_) total += client.link.counts();
  return total;
}

std::uint64_t Relay::overloads() const {
  std::uint64_t total = overloads_ + unread_drops(socket_);
  for (const auto& [address, client] : clients_) total += unread_drops(client.upstream);
  return total;
}

void Relay::pump() {
  std::array<epoll_event, 64> ready;
  const int count = epoll_wait(epoll_.get(), ready.data(), ready.size(), 0);
  for (int index = 0; index < count; ++index) {
    if (auto* client = static_cast<Client*>(ready[index].data.ptr)) {
      read_from_server(*client);
    } else {
      read_from_clients();
    }
  }

  // Every entry is a packet's time, so a client with nothing under way has none left, and may be forgotten.
  for (const double now_s = clock_.now_s(); !dues_.empty() && dues_.top().at_s <= now_s;) {
    Client& client = *dues_.top().client;
    dues_.pop();
    if (client.due_s <= now_s) send_due(client, now_s);
  }
}

void Relay::wait(double at_s, std::intptr_t also) const {
  if (!dues_.empty()) at_s = std::min(at_s, dues_.top().at_s);
  clock_.sleep_until(at_s, {at_s - clock_.now_s() > unwatched_sleep_s ? epoll_.get() : -1, also});
}

void Relay::read_from_clients() {
  for (const Received& received : inbox_->read(socket_, clock_)) {
    if (Client* client = find_or_meet(received.from)) carry(*client, Direction::up, received);
  }
}

void Relay::read_from_server(Client& client) {
  for (const Received& received : inbox_->read(client.upstream, clock_)) carry(client, Direction::down, received);
}

void Relay::carry(Client& client, Direction direction, const Received& received) {
  double& sent_s = direction == Direction::up ? client.up_s : client.down_s;
  sent_s = std::max(sent_s, received.at_s);
  if (held_bytes_ >= max_held_bytes) {
    ++overloads_;
    return;
  }
  const auto ever_held = [&] {
    const LinkCounts both = client.link.counts();
    const PathCounts& counts = direction == Direction::up ? both.up : both.down;
    return counts.sent - counts.lost + counts.duplicated;
  };
  const std::uint64_t before = ever_held();
  client.link.send(direction, sent_s, received.bytes);
  held_bytes_ += (ever_held() - before) * memory_for(received.bytes.size());
  note_due(client, client.link.next_arrival_s(direction));
}

void Relay::note_due(Client& client, double due_s) {
  if (due_s >= client.due_s) return;
  client.due_s = due_s;
  dues_.push({due_s, &client});
}

void Relay::send(const Descriptor& socket, const IpAddress& to, Bytes bytes) {
  const NativeAddress address = to.native();
  const auto sent = [&] {
    return sendto(socket.get(), bytes.data(), bytes.size(), 0, &address.any, to.native_bytes()) >= 0;
  };
  // A connected socket fails one send to report what became of an earlier datagram, such as meeting a closed port.
  if (sent()) return;
  if (!sent()) failures_ = {failures_.packets + 1, {errno, std::generic_category()}};
}

void Relay::send_due(Client& client, double now_s) {
  const auto next = [&](Direction direction) {
    const std::optional<Arrival> arrival = client.link.receive(direction, now_s);
    if (arrival) {
      held_bytes_ -= memory_for(arrival->bytes.size());
      const double late_s = clock_.now_s() - arrival->at_s;
      lateness_ = {lateness_.packets + 1, lateness_.total_s + late_s, std::max(lateness_.worst_s, late_s)};
    }
    return arrival;
  };
  while (const auto arrival = next(Direction::up)) send(client.upstream, server_, arrival->bytes);
  while (const auto arrival = next(Direction::down)) send(socket_, client.address, arrival->bytes);
  client.due_s = std::numeric_limits<double>::infinity();
  note_due(client, std::min(client.link.next_arrival_s(Direction::up), client.link.next_arrival_s(Direction::down)));
}

}  // namespace fairshot::harness
