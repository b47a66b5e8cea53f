#include <list>
#include <unordered_map>

#include "session/connection.hpp"
#include "session/packet_batch.hpp"
#include "session/seat_table.hpp"

namespace fairshot {
namespace detail {

/// A connection without a seat is closed after this long, and no sooner, so that a transport's limit on strangers from
/// one address also limits how often it can make the host exchange keys.
constexpr double handshake_timeout_s = 5;
constexpr std::size_t max_pending_connections = 4096;
/// Nothing more is sent to an address that has been silent for this long. Its seat is still held.
constexpr double idle_timeout_s = 10;

struct HostConnection : SessionConnection {
  enum class State : std::uint8_t { pending, seated, disconnecting, finished };

  State state = State::pending;
  double close_s = 0;  ///< Unless it is seated.
  Ticket ticket;       ///< With `channel`.
  Offer offer;         ///< With `channel`.
  SessionSeat* seat = nullptr;
  std::optional<Join> waiting_join;  ///< Until its room is no longer busy.
  bool had_bad_token = false;
  Goodbye goodbye;
  double goodbye_until_s = 0;
  /// Four times the highest tick rate, and a burst for what a stalled network lets go at once.
  RateLimiter sealed_packets{1000, 4000};
  /// These cost more to read, and are answered. An honest client sends 20 a second.
  RateLimiter greetings{40, 40}, controls{40, 100};
  /// Of messages that do not parse, which cost most of all.
  int malformed_messages_left = 4;
};

struct PacketToOpen {
  HostConnection* from;
  std::span<std::byte> bytes;
  std::optional<SecureChannel::Decrypted> decrypted;
};

struct PacketToSeal {
  HostConnection* to;
  std::uint64_t number;
  Bytes payload;
  std::span<std::byte> sealed;
};

}  // namespace detail

class SessionHost::Impl {
  using Connection = detail::HostConnection;
  using State = Connection::State;
  using Seat = detail::SessionSeat;

 public:
  Impl(Transport& transport, const HostConfig& config)
      : transport_(transport),
        config_(config),
        sender_(transport),
        seats_(config.hooks.memory),
        connections_(config.hooks.memory),
        waiting_(config.hooks.memory),
        to_open_(config.jobs, config.hooks.memory),
        to_seal_(config.jobs, config.hooks.memory),
        to_deliver_(detail::with_room<IncomingPacket>(config.jobs != nullptr ? max_clients : 0, config.hooks.memory)) {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    for (const auto& [peer, connection] : connections_) transport_.close(peer);
  }

  detail::SeatTable& seats() { return seats_; }

  /// With null, every room.
  void close_rooms(const Room* room, DisconnectReason reason) {
    shut_down_ = shut_down_ || room == nullptr;
    seats_.remove_rooms(room);
    seats_.for_each([&](Seat& seat) {
      if (room == nullptr || seat.room == room) release(seat, reason);
    });
  }

  void drain() { draining_ = true; }

  bool idle() const {
    return seats_.size() == 0 && std::none_of(connections_.begin(), connections_.end(), [](const auto& entry) {
             return entry.second.state == State::disconnecting;
           });
  }

  void receive(double now_s, std::int64_t unix_time_s) {
    now_s_ = now_s;
    unix_time_s_ = unix_time_s;
    seats_.forget_expired(unix_time_s);
    to_open_.clear(), to_deliver_.clear();  // Of what an exception has left, whose connections may be gone.
    while (const auto event = transport_.poll()) {
      const auto found = connections_.find(event->peer);
      if (found != connections_.end() && joins_batch(found->second, *event)) continue;
      // Anything else may close a connection, and keeps its place among the game's packets.
      open_batch();
      if (found == connections_.end()) {
        if (event->kind == TransportEvent::Kind::opened) accept(event->peer);
      } else if (event->kind == TransportEvent::Kind::packet) {
        read_packet(found->second, event->bytes);
      } else if (event->kind == TransportEvent::Kind::closed) {
        close(found->second);
      }
    }
    open_batch();
    take_up_waiting_joins();
  }

  void send(const Room& room, std::span<const OutgoingPacket> packets) {
    to_seal_.clear();
    for (const OutgoingPacket& packet : packets) {
      const Seat* seat = seats_.find(room, packet.client);
      if (seat == nullptr || seat->connection == nullptr || !detail::SessionSender::is_sendable(packet.bytes)) continue;
      to_seal_.add({seat->connection, seat->connection->channel->take_number(), packet.bytes,
                    to_seal_.take_bytes(packet.bytes.size() + seal_overhead_bytes)});
      if (to_seal_.is_full()) seal_batch();
    }
    seal_batch();
  }

  void flush(double now_s) {
    now_s_ = now_s;
    if (now_s >= next_timer_s_) run_timers();
    transport_.flush();
  }

  void kick(Seat& seat) {
    seat.kicked = true;
    next_timer_s_ = at_once;
  }

  HostStatistics statistics() const {
    HostStatistics statistics = counts_;
    statistics.seats = seats_.size();
    statistics.connections = connections_.size();
    return statistics;
  }

 private:
  static constexpr double at_once = -HUGE_VAL;

  // Traffic only puts a player's timers off, so a full host need not look at them all at each flush.
  void run_timers() {
    next_timer_s_ = HUGE_VAL;
    seats_.for_each([&](Seat& seat) {
      next_timer_s_ = std::min(next_timer_s_, seat.last_received_s + config_.seat_hold_s);
      if (seat.kicked) {
        release(seat, DisconnectReason::kicked);
      } else if (now_s_ - seat.last_received_s > config_.seat_hold_s) {
        release(seat, DisconnectReason::timed_out);
      }
    });
    for (auto place = connections_.begin(); place != connections_.end();) run_timers((place++)->second);
  }

  void accept(PeerId peer) {
    if (connections_.size() >= seats_.size() + detail::max_pending_connections) return transport_.close(peer);
    Connection& connection = connections_[peer];
    connection.peer = peer;
    next_timer_s_ = at_once;
    connection.close_s = now_s_ + detail::handshake_timeout_s;
  }

  void close(Connection& connection) {
    if (connection.seat != nullptr) connection.seat->connection = nullptr;
    const PeerId peer = connection.peer;
    transport_.close(peer);
    connections_.erase(peer);
  }

  void run_timers(Connection& connection) {
    const double quiet_s = now_s_ - connection.last_sent_s;
    if (connection.state != State::seated) next_timer_s_ = at_once;
    if (connection.state == State::seated) {
      if (now_s_ - connection.last_received_s > detail::idle_timeout_s) return close(connection);
      if (quiet_s >= detail::keep_alive_s) sender_.control(connection, detail::KeepAlive{}, now_s_);
      next_timer_s_ = std::min({next_timer_s_, connection.last_received_s + detail::idle_timeout_s,
                                connection.last_sent_s + detail::keep_alive_s});
    } else if (connection.state == State::disconnecting) {
      if (quiet_s >= detail::session_resend_s) sender_.control(connection, connection.goodbye, now_s_);
      if (now_s_ >= connection.goodbye_until_s) connection.state = State::finished;
    } else if (now_s_ >= connection.close_s) {
      close(connection);
    }
  }

  void read_packet(Connection& connection, Bytes packet) {
    if (connection.state == State::finished) return;
    const detail::PacketKind kind = detail::packet_kind(packet);
    if (kind == detail::PacketKind::greeting) {
      if (connection.state == State::pending && within(connection.greetings)) read_greeting(connection, packet);
      return;
    }

    read_opened(connection, kind,
                connection.channel ? connection.channel->open(packet, opened_) : detail::SecureChannel::Opened{});
    deliver();
  }

  /// Only a player's game packets wait to be opened together.
  bool joins_batch(Connection& connection, const TransportEvent& event) {
    if (event.kind != TransportEvent::Kind::packet || connection.state != State::seated ||
        detail::packet_kind(event.bytes) != detail::PacketKind::game || event.bytes.size() > max_transport_bytes) {
      return false;
    }
    const std::span<std::byte> copy = to_open_.take_bytes(event.bytes.size());
    std::ranges::copy(event.bytes, copy.begin());
    to_open_.add({&connection, copy});
    if (to_open_.is_full()) open_batch();
    return true;
  }

  void open_batch() {
    to_open_.finish(
        [](detail::PacketToOpen& each) { each.decrypted = each.from->channel->decrypt(each.bytes, each.bytes.data()); },
        [&](const detail::PacketToOpen& each) {
          read_opened(*each.from, detail::PacketKind::game, each.from->channel->admit(each.decrypted));
        });
    deliver();
  }

  void deliver() {
    if (!to_deliver_.empty()) receiving_room_->receive_all(to_deliver_, now_s_);
    to_deliver_.clear();
  }

  void seal_batch() {
    to_seal_.finish(
        [](detail::PacketToSeal& each) {
          each.to->channel->encrypt(each.number, detail::PacketKind::game, each.payload, each.sealed.data());
        },
        [&](const detail::PacketToSeal& each) { sender_.send(*each.to, each.sealed, now_s_); });
  }

  void read_opened(Connection& connection, detail::PacketKind kind, const detail::SecureChannel::Opened& opened) {
    using Outcome = detail::SecureChannel::Opened::Outcome;
    if (opened.outcome != Outcome::fresh) {
      ++(opened.outcome == Outcome::forged ? counts_.forged_packets : counts_.replayed_packets);
      return;
    }
    // Only what the peer itself sealed counts against it, so that nobody else can get it thrown out.
    if (!within(connection.sealed_packets)) {
      deliver();
      return disconnect_for_flooding(connection);
    }
    connection.last_received_s = now_s_;
    Seat* seat = connection.seat;
    if (seat != nullptr) seat->last_received_s = now_s_;
    if (kind != detail::PacketKind::game) {
      if (within(connection.controls)) read_control(connection, opened.payload);
    } else if (seat != nullptr) {
      if (config_.jobs == nullptr) return seat->room->receive(seat->client, opened.payload, now_s_);
      if (seat->room != receiving_room_) deliver();
      receiving_room_ = seat->room;
      to_deliver_.push_back({seat->client, opened.payload});
    }
  }

  bool within(detail::RateLimiter& limit) {
    const bool allowed = limit.allows(now_s_);
    if (!allowed) ++counts_.limited_packets;
    return allowed;
  }

  void read_greeting(Connection& connection, Bytes packet) {
    const auto greeting = detail::read_greeting(packet);
    if (greeting && std::holds_alternative<detail::OtherVersion>(*greeting)) {
      return sender_.greet(connection, detail::OtherVersion{}, now_s_);
    }
    const auto* hello = greeting ? std::get_if<detail::Hello>(&*greeting) : nullptr;
    if (hello == nullptr) {
      ++counts_.forged_packets;
      if (--connection.malformed_messages_left == 0) connection.state = State::finished;
      return;
    }
    if (!connection.channel) agree_keys(connection, *hello);
    if (connection.channel && hello->client_key == connection.offer.client_key) {
      sender_.greet(connection, connection.offer, now_s_);
    }
  }

  void agree_keys(Connection& connection, const detail::Hello& hello) {
    auto ticket = detail::open_ticket(config_.key, hello.ticket);
    if (!ticket || !detail::same_secret(hello.proof, detail::hello_proof(ticket->secret, hello.client_key))) {
      ++counts_.forged_packets;
      if (!std::exchange(connection.had_bad_token, true)) report_refusal(connection, DisconnectReason::bad_token);
      return sender_.greet(connection, detail::BadToken{hello.client_key}, now_s_);
    }
    if (!within(key_exchanges_)) return;
    const detail::KeyExchange exchange(detail::KeyExchange::Side::host);
    const auto keys = exchange.keys(hello.client_key, ticket->secret);
    if (!keys) {
      connection.state = State::finished;
      return;
    }
    connection.channel.emplace(*keys);
    connection.offer = {hello.client_key, exchange.public_key(),
                        detail::offer_proof(ticket->secret, hello.client_key, exchange.public_key())};
    connection.ticket = std::move(*ticket);
  }

  void read_control(Connection& connection, Bytes payload) {
    const auto control = detail::read_control(payload);
    if (!control) {
      ++counts_.forged_packets;
      if (--connection.malformed_messages_left <= 0) disconnect_for_flooding(connection);
    } else if (const auto* join = std::get_if<detail::Join>(&*control)) {
      answer_join(connection, *join);
    } else if (std::holds_alternative<detail::Goodbye>(*control)) {
      if (connection.state != State::disconnecting) {
        disconnect(connection, DisconnectReason::left);
      } else if (connection.goodbye.reason != DisconnectReason::left) {
        connection.state = State::finished;  // That was the answer to ours.
      }
    }
  }

  void answer_join(Connection& connection, const detail::Join& join) {
    if (connection.state == State::pending) admit(connection, join);
    if (connection.state == State::seated) sender_.control(connection, detail::KeepAlive{}, now_s_);
    next_timer_s_ = std::min({next_timer_s_, connection.last_received_s + detail::idle_timeout_s,
                              connection.last_sent_s + detail::keep_alive_s});
  }

  void take_up_waiting_joins() {
    // Those that have to wait again go to the back.
    for (std::size_t left = waiting_.size(); left > 0; --left) {
      const auto found = connections_.find(waiting_.front());
      waiting_.pop_front();
      if (found == connections_.end()) continue;
      answer_join(found->second, *std::exchange(found->second.waiting_join, std::nullopt));
    }
  }

  bool is_for_this_host(const TokenClaims& claims) const {
    return claims.hosts.empty() || std::ranges::find(claims.hosts, config_.name) != claims.hosts.end();
  }

  void admit(Connection& connection, const detail::Join& join) {
    if (shut_down_) return refuse(connection, {DisconnectReason::host_shut_down});
    const detail::Ticket& ticket = connection.ticket;
    if (!is_for_this_host(ticket)) return refuse(connection, {DisconnectReason::wrong_host});
    if (const auto refusal = seats_.refusal_for(ticket, join, unix_time_s_)) return refuse(connection, *refusal);
    Seat* seat = seats_.find(ticket);
    const bool resumes = seat != nullptr;
    if (draining_ && !resumes) return refuse(connection, {DisconnectReason::host_draining});
    const Room& room = *seats_.find_room(ticket.room);
    if (room.is_busy()) {
      if (!std::exchange(connection.waiting_join, join)) waiting_.push_back(connection.peer);
      return;
    }
    if (!join.fingerprint) return sender_.control(connection, detail::Briefing{room.briefing()}, now_s_);

    if (resumes) {
      if (!hand_over(*seat, ticket, join)) return;
      ++counts_.resumes;
    } else {
      seat = seats_.take(ticket, join);
      if (seat == nullptr) return refuse(connection, {DisconnectReason::room_full});
      ++counts_.joins;
    }
    seat->connection = &connection;
    seat->last_received_s = now_s_;
    connection.seat = seat;
    connection.state = State::seated;
    transport_.trust(connection.peer);
    if (config_.on_event) seat->address = transport_.peer_address(connection.peer);
    report(resumes ? SessionEvent::Kind::resumed : SessionEvent::Kind::joined, *seat);
  }

  /// Frees a seat for its owner's new connection. False for one that is to wait, or that the owner has given up.
  /// The newcomer wins, because the host cannot tell a player who crashed from one in an outage.
  bool hand_over(Seat& seat, const detail::Ticket& ticket, const detail::Join& join) {
    const bool same_token = ticket.id == seat.ticket;
    const bool same_process = same_token && join.instance == seat.owner.instance;
    if ((same_process && join.attempt <= seat.owner.attempt) || !within(seat.resumes)) return false;
    if (!same_token) seats_.transfer(seat, ticket);
    seat.owner = join;
    if (seat.connection != nullptr && same_process) close(*seat.connection);
    if (seat.connection != nullptr) start_goodbye(*seat.connection, {DisconnectReason::replaced});
    if (!same_process) seat.room->restart(seat.client);
    return true;
  }

  void refuse(Connection& connection, const detail::Goodbye& goodbye) {
    ++counts_.refusals;
    log("refused user ", connection, goodbye.reason);
    report_refusal(connection, goodbye.reason);
    start_goodbye(connection, goodbye);
  }

  void disconnect_for_flooding(Connection& connection) {
    if (connection.state == State::disconnecting) return;
    log("expelled user ", connection, DisconnectReason::flooding);
    disconnect(connection, DisconnectReason::flooding);
  }

  void disconnect(Connection& connection, DisconnectReason reason) {
    if (connection.seat != nullptr) return release(*connection.seat, reason);
    start_goodbye(connection, {reason});
  }

  void release(Seat& seat, DisconnectReason reason) {
    if (seat.connection != nullptr) start_goodbye(*seat.connection, {reason});
    report(SessionEvent::Kind::ended, seat, reason);
    seats_.release(seat, reason);
  }

  void start_goodbye(Connection& connection, const detail::Goodbye& goodbye) {
    if (connection.seat != nullptr) std::exchange(connection.seat, nullptr)->connection = nullptr;
    connection.state = State::disconnecting;
    next_timer_s_ = at_once;
    connection.goodbye = goodbye;
    connection.goodbye_until_s = now_s_ + detail::goodbye_timeout_s;
    connection.last_sent_s = detail::never_s;
  }

  void report(SessionEvent::Kind kind, const Seat& seat, DisconnectReason reason = {}) const {
    if (config_.on_event) config_.on_event({kind, reason, seat.client, seat.user, seat.room_name, seat.address});
  }

  void report_refusal(const Connection& connection, DisconnectReason reason) const {
    if (!config_.on_event) return;
    config_.on_event({SessionEvent::Kind::refused, reason, no_client, connection.ticket.user, connection.ticket.room,
                      transport_.peer_address(connection.peer)});
  }

  void log(const char* what, const Connection& connection, DisconnectReason reason) {
    if (!config_.hooks.log || !log_lines_.allows(now_s_)) return;
    config_.hooks.log(what + std::to_string(connection.ticket.user) + ": " + std::string(reason_text(reason)));
  }

  Transport& transport_;
  HostConfig config_;
  detail::SessionSender sender_;
  detail::SeatTable seats_;
  std::pmr::unordered_map<PeerId, Connection> connections_;
  std::pmr::list<PeerId> waiting_;  ///< Each connection that has a `waiting_join`, and some that have closed.
  detail::PacketBatch<detail::PacketToOpen> to_open_;
  detail::PacketBatch<detail::PacketToSeal> to_seal_;
  detail::Vector<IncomingPacket> to_deliver_;  ///< Opened packets, all for one room.
  Room* receiving_room_ = nullptr;
  double next_timer_s_ = at_once;
  /// Over all peers, so that handshakes cannot take a tick's time from those who play.
  detail::RateLimiter key_exchanges_{500, 32};
  detail::RateLimiter log_lines_{5, 20};
  detail::SealBuffer opened_{};
  HostStatistics counts_;
  double now_s_ = 0;
  std::int64_t unix_time_s_ = 0;
  bool draining_ = false, shut_down_ = false;
};

Result<SessionHost> SessionHost::create(Transport& transport, const HostConfig& config) {
  if (auto error = detail::check_key(config.key)) return *error;
  if (auto error = config.name.empty() ? std::nullopt : detail::check_host_name(config.name)) return *error;
  if (!(config.seat_hold_s >= 1)) return Error{"seat_hold_s must be at least 1"};
  if (config.hooks.memory == nullptr) return Error{"hooks.memory must not be null"};
  return SessionHost(std::make_unique<Impl>(transport, config));
}

SessionHost::SessionHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
SessionHost::SessionHost(SessionHost&&) noexcept = default;
SessionHost& SessionHost::operator=(SessionHost&&) noexcept = default;
SessionHost::~SessionHost() = default;

std::optional<Error> SessionHost::open_room(std::string_view name, Room& room) {
  return impl_->seats().add_room(name, room);
}
void SessionHost::close_room(Room& room) { impl_->close_rooms(&room, DisconnectReason::room_closed); }
void SessionHost::kick(Room& room, ClientId client) {
  if (detail::SessionSeat* seat = impl_->seats().find(room, client)) impl_->kick(*seat);
}
void SessionHost::drain() { impl_->drain(); }
void SessionHost::shut_down() { impl_->close_rooms(nullptr, DisconnectReason::host_shut_down); }
bool SessionHost::idle() const { return impl_->idle(); }
void SessionHost::receive(double now_s, std::int64_t unix_time_s) { impl_->receive(now_s, unix_time_s); }
void SessionHost::send(Room& room, std::span<const OutgoingPacket> packets) { impl_->send(room, packets); }
void SessionHost::flush(double now_s) { impl_->flush(now_s); }
HostStatistics SessionHost::statistics() const { return impl_->statistics(); }
std::string_view SessionHost::token_data(const Room& room, ClientId client) const {
  const detail::SessionSeat* seat = impl_->seats().find(room, client);
  return seat != nullptr ? std::string_view(seat->token_data) : std::string_view();
}

}  // namespace fairshot
