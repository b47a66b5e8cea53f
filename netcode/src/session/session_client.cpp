#include <cstring>

#include "session/connection.hpp"

namespace fairshot {
namespace detail {
namespace {

/// Silence may be an outage, or this machine's address may have changed. So after this long a second connection is
/// tried beside the first, and whichever the host speaks on is kept.
constexpr double reconnect_after_s = 1;
/// An attempt that gets no further for this long is started again.
constexpr double attempt_stall_s = 4;
/// Nobody answers the answer to a goodbye, so it is sent several times.
constexpr int goodbye_answers = 3;

std::uint64_t random_instance() {
  std::uint64_t instance = 0;
  std::memcpy(&instance, random_key().bytes.data(), sizeof instance);
  return instance;
}

}  // namespace

/// A connection on its way to the seat.
struct JoinAttempt : SessionConnection {
  std::optional<KeyExchange> exchange;  ///< From when the transport opens it until there are keys.
  double retry_s = 0;
};

}  // namespace detail

class SessionClient::Impl {
 public:
  Impl(Transport& transport, const JoinConfig& config, detail::Token token)
      : transport_(transport),
        sender_(transport),
        token_(std::move(token)),
        connect_timeout_s_(config.connect_timeout_s),
        reconnect_timeout_s_(config.reconnect_timeout_s),
        join_{.seat_key = config.seat_key ? *config.seat_key : random_key(),
              .instance = detail::random_instance(),
              .fingerprint = config.game_fingerprint} {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    close_connection(seat_);
    close_connection(attempt_);
  }

  std::optional<Bytes> receive(double now_s) {
    now_s_ = now_s;
    while (const auto event = transport_.poll()) {
      const bool on_attempt = attempt_ && event->peer == attempt_->peer;
      if (!on_attempt && !(seat_ && event->peer == seat_->peer)) continue;
      if (event->kind == TransportEvent::Kind::packet) {
        if (const auto packet = read_packet(on_attempt, event->bytes)) return packet;
      } else if (event->kind == TransportEvent::Kind::opened) {
        if (on_attempt && !attempt_->channel) attempt_->exchange.emplace(detail::KeyExchange::Side::client);
        if (on_attempt) advance();
      } else if (on_attempt) {
        attempt_->retry_s = now_s + detail::keep_alive_s;
      } else {
        close_connection(seat_);
      }
    }
    return std::nullopt;
  }

  void send(Bytes packet) {
    if (seat_ && status_ != Status::leaving) sender_.game(*seat_, packet, now_s_);
  }

  void flush(double now_s) {
    now_s_ = now_s;
    if (!waiting_since_s_) waiting_since_s_ = now_s;
    if (status_ == Status::leaving) {
      continue_leaving();
    } else if (status_ != Status::closed && status_ != Status::briefed) {
      maintain_connection();
    }
    transport_.flush();
  }

  void join(std::uint64_t game_fingerprint) {
    if (join_.fingerprint || (status_ != Status::briefed && status_ != Status::connecting)) return;
    join_.fingerprint = game_fingerprint;
    status_ = Status::connecting;
    waiting_since_s_.reset();
  }

  void leave() {
    if (status_ == Status::closed || status_ == Status::leaving) return;
    status_ = Status::leaving;
    waiting_since_s_.reset();
  }

  std::string explanation() const {
    std::string text(reason_text(reason_));
    if (reason_ != DisconnectReason::wrong_protocol && reason_ != DisconnectReason::wrong_game) return text;
    const std::uint64_t ours =
        reason_ == DisconnectReason::wrong_game ? join_.fingerprint.value_or(0) : protocol_version;
    return text + " (the host's is " + std::to_string(host_version_or_fingerprint_) + ", ours is " +
           std::to_string(ours) + ")";
  }

  Status status() const { return status_; }
  DisconnectReason reason() const { return reason_; }
  std::string_view briefing() const { return briefing_; }
  const SecretKey& seat_key() const { return join_.seat_key; }
  std::uint32_t reconnections() const { return reconnections_; }

 private:
  void maintain_connection() {
    const double waited_s = now_s_ - *waiting_since_s_;
    if (waited_s > (join_.resuming ? reconnect_timeout_s_ : connect_timeout_s_)) {
      return close(join_.resuming ? DisconnectReason::timed_out : DisconnectReason::unreachable);
    }
    if (status_ == Status::seated && (!seat_ || waited_s > detail::reconnect_after_s)) status_ = Status::reconnecting;
    if (seat_ && now_s_ - seat_->last_sent_s >= detail::keep_alive_s)
      sender_.control(*seat_, detail::KeepAlive{}, now_s_);

    if (attempt_ && now_s_ >= attempt_->retry_s) close_connection(attempt_);
    if (!attempt_ && status_ != Status::seated) {
      attempt_.emplace().peer = transport_.dial();
      ++join_.attempt;
      advance();
    }
    if (!attempt_ || now_s_ - attempt_->last_sent_s < detail::session_resend_s) return;
    if (attempt_->channel) {
      sender_.control(*attempt_, join_, now_s_);
    } else if (attempt_->exchange) {
      const detail::PublicKey& key = attempt_->exchange->public_key();
      sender_.greet(*attempt_, detail::Hello{key, token_.ticket, detail::hello_proof(token_.secret, key)}, now_s_);
    }
  }

  /// The attempt has reached its next step, which starts at once.
  void advance() {
    attempt_->retry_s = now_s_ + detail::attempt_stall_s;
    attempt_->last_sent_s = detail::never_s;
  }

  void continue_leaving() {
    bool anyone_to_tell = false;
    const auto tell = [&](auto& connection) {
      if (!connection || !connection->channel) return;
      anyone_to_tell = true;
      if (now_s_ - connection->last_sent_s >= detail::session_resend_s)
        sender_.control(*connection, detail::Goodbye{}, now_s_);
    };
    tell(seat_);
    tell(attempt_);
    if (!anyone_to_tell || now_s_ - *waiting_since_s_ >= detail::goodbye_timeout_s) close(DisconnectReason::left);
  }

  /// Gives the payload of a game's packet.
  std::optional<Bytes> read_packet(bool on_attempt, Bytes packet) {
    detail::SessionConnection& connection = on_attempt ? *attempt_ : *seat_;
    if (!connection.channel) {
      if (attempt_->exchange) read_greeting(packet);
      return std::nullopt;
    }
    const auto opened = connection.channel->open(packet, opened_);
    if (opened.outcome != detail::SecureChannel::Opened::Outcome::fresh) return std::nullopt;
    if (detail::packet_kind(packet) == detail::PacketKind::game) {
      confirm_connection(on_attempt);
      return opened.payload;
    }

    auto control = detail::read_control(opened.payload);
    if (!control) return std::nullopt;
    if (std::holds_alternative<detail::KeepAlive>(*control)) {
      confirm_connection(on_attempt);
    } else if (const auto* goodbye = std::get_if<detail::Goodbye>(&*control)) {
      for (int copy = 0; copy < detail::goodbye_answers; ++copy) {
        sender_.control(connection, detail::Goodbye{}, now_s_);
        transport_.flush();
      }
      close(goodbye->reason, goodbye->fingerprint);
    } else if (auto* briefing = std::get_if<detail::Briefing>(&*control)) {
      if (status_ != Status::connecting || join_.fingerprint) return std::nullopt;
      briefing_ = std::move(briefing->bytes);
      status_ = Status::briefed;
    }
    return std::nullopt;
  }

  void read_greeting(Bytes packet) {
    const auto greeting = detail::read_greeting(packet);
    if (!greeting) return;
    const detail::PublicKey own_key = attempt_->exchange->public_key();
    if (const auto* offer = std::get_if<detail::Offer>(&*greeting)) {
      if (!detail::same_secret(offer->proof, detail::offer_proof(token_.secret, own_key, offer->host_key))) return;
      const auto keys = attempt_->exchange->keys(offer->host_key, token_.secret);
      if (!keys) return;
      attempt_->channel.emplace(*keys);
      attempt_->exchange.reset();
      token_accepted_ = true;
      return advance();
    }
    // These two refusals cannot be authenticated, so they are believed only of a host that has never known the token.
    if (token_accepted_) return;
    if (const auto* other = std::get_if<detail::OtherVersion>(&*greeting)) {
      close(DisconnectReason::wrong_protocol, other->version);
    } else if (const auto* bad = std::get_if<detail::BadToken>(&*greeting); bad && bad->client_key == own_key) {
      close(DisconnectReason::bad_token);
    }
  }

  /// The host sends a game's packets and keep-alives only on the connection that has the seat.
  void confirm_connection(bool on_attempt) {
    if (status_ == Status::leaving) return;
    if (on_attempt) {
      close_connection(seat_);
      seat_.emplace(*attempt_);
      attempt_.reset();
      if (std::exchange(join_.resuming, true)) ++reconnections_;
    } else if (attempt_ && !attempt_->channel) {
      // With keys, it has asked for the seat, and the host may have moved it there since this packet.
      close_connection(attempt_);
    }
    status_ = Status::seated;
    waiting_since_s_ = now_s_;
  }

  void close(DisconnectReason reason, std::uint64_t host_version_or_fingerprint = 0) {
    status_ = Status::closed;
    reason_ = reason;
    host_version_or_fingerprint_ = host_version_or_fingerprint;
    close_connection(seat_);
    close_connection(attempt_);
  }

  template <typename Connection>
  void close_connection(std::optional<Connection>& connection) {
    if (connection) transport_.close(connection->peer);
    connection.reset();
  }

  Transport& transport_;
  detail::SessionSender sender_;
  detail::Token token_;
  double connect_timeout_s_, reconnect_timeout_s_;
  detail::Join join_;

  std::optional<detail::SessionConnection> seat_;
  std::optional<detail::JoinAttempt> attempt_;
  Status status_ = Status::connecting;
  DisconnectReason reason_ = DisconnectReason::left;
  std::uint64_t host_version_or_fingerprint_ = 0;  ///< When a mismatch of it is the reason.
  bool token_accepted_ = false;
  std::string briefing_;
  std::uint32_t reconnections_ = 0;
  double now_s_ = 0;
  std::optional<double> waiting_since_s_;  ///< For the host. Absent until the next `flush`.
  detail::SealBuffer opened_{};
};

Result<SessionClient> SessionClient::create(Transport& transport, const JoinConfig& config) {
  auto token = detail::parse_token(config.token);
  if (!token) return Error{token.error()};
  if (auto error = config.seat_key ? detail::check_key(*config.seat_key) : std::nullopt) return *error;
  if (!(config.connect_timeout_s > 0 && config.reconnect_timeout_s > 0)) return Error{"timeouts must be above 0"};
  return SessionClient(std::make_unique<Impl>(transport, config, std::move(*token)));
}

SessionClient::SessionClient(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
SessionClient::SessionClient(SessionClient&&) noexcept = default;
SessionClient& SessionClient::operator=(SessionClient&&) noexcept = default;
SessionClient::~SessionClient() = default;

std::optional<Bytes> SessionClient::receive(double now_s) { return impl_->receive(now_s); }
void SessionClient::send(Bytes packet) { impl_->send(packet); }
void SessionClient::flush(double now_s) { impl_->flush(now_s); }
void SessionClient::join(std::uint64_t game_fingerprint) { impl_->join(game_fingerprint); }
void SessionClient::leave() { impl_->leave(); }
SessionClient::Status SessionClient::status() const { return impl_->status(); }
DisconnectReason SessionClient::reason() const { return impl_->reason(); }
std::string SessionClient::explanation() const { return impl_->explanation(); }
std::string_view SessionClient::briefing() const { return impl_->briefing(); }
const SecretKey& SessionClient::seat_key() const { return impl_->seat_key(); }
std::uint32_t SessionClient::reconnections() const { return impl_->reconnections(); }

}  // namespace fairshot
