#include "fairshot/client.hpp"

#include "client/match.hpp"
#include "support/invariant.hpp"
#include "support/steady_time.hpp"

namespace fairshot {

/// Waits for the server's welcome, and hands all else to the match that it starts.
class Client::Impl {
 public:
  Impl(const Game& played, ClientConfig chosen)
      : game(played), config(std::move(chosen)), mailbox(std::in_place, game, config.hooks.memory) {}

  void accept(const detail::WelcomePacket& offer) {
    if (offer.protocol != protocol_version) {
      refusal = "the server speaks protocol " + std::to_string(offer.protocol) + ", and this client " +
                std::to_string(protocol_version);
    } else if (offer.fingerprint != fingerprint(game.description())) {
      refusal =
          "the server's description of the game differs from this client's description of " + game.description().name;
    } else if (!welcome || offer.epoch > welcome->epoch) {
      welcome = offer;
    }
  }

  /// Not in `accept`, because what the last update gave out must stay valid until the next.
  void start_if_welcomed() {
    if (!welcome || (match && match->welcome().epoch == welcome->epoch)) return;
    // Messages that were queued before the first welcome are kept.
    if (match) mailbox.emplace(game, config.hooks.memory);
    match.emplace(game, config.hooks, *welcome, *mailbox);
  }

  /// Null before the welcome.
  detail::ClientMatch* current() { return match && refusal.empty() ? &*match : nullptr; }
  template <typename Get>
  auto or_empty(Get get) -> decltype(get(std::declval<detail::ClientMatch&>())) {
    if (current() == nullptr) return {};
    return get(*match);
  }

  const Game& game;
  ClientConfig config;
  std::optional<detail::Mailbox> mailbox;
  detail::PacketReader reader;
  std::optional<detail::WelcomePacket> welcome;
  std::optional<detail::ClientMatch> match;
  detail::SteadyTime time;
  std::string refusal;
  ConnectionStatistics traffic;
};

Result<Client> Client::create(const Game& game, ClientConfig config) {
  if (std::optional<Error> error = check(game.description())) return *error;
  return Client(std::make_unique<Impl>(game, std::move(config)));
}

Client::Client(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::receive(Bytes packet, double now_s) {
  ++impl_->traffic.packets_received;
  impl_->traffic.bytes_received += packet.size();
  if (!impl_->refusal.empty()) return;
  const auto decoded = impl_->reader.downstream(packet);
  if (const auto* welcome = std::get_if<detail::WelcomePacket>(&decoded)) impl_->accept(*welcome);
  if (!impl_->match) return;
  const double steady_s = impl_->time.at(now_s);
  if (const auto* snapshot = std::get_if<detail::SnapshotPacket>(&decoded)) impl_->match->receive(*snapshot, steady_s);
  if (const auto* bulletin = std::get_if<detail::BulletinPacket>(&decoded)) impl_->match->receive(*bulletin, steady_s);
}

int Client::update(double now_s, const void* input) {
  const double steady_s = impl_->time.advance(now_s);
  impl_->start_if_welcomed();
  if (impl_->current() == nullptr) return 0;
  const int ticks = impl_->match->update(steady_s, input, [this] {
    if (impl_->config.on_tick) impl_->config.on_tick(*this);
  });
  impl_->traffic.packets_sent += outgoing().empty() ? 0 : 1;
  impl_->traffic.bytes_sent += outgoing().size();
  if (ticks > 0) detail::validate_if_built_to(*this);
  return ticks;
}

bool Client::send_message(Bytes message) {
  return message.size() <= max_message_bytes && impl_->mailbox->events().send(message, detail::max_queued_bytes);
}

bool Client::send(ChannelId channel, Bytes message) { return impl_->mailbox->send(channel, message); }

Bytes Client::outgoing() const {
  return impl_->or_empty([](auto& match) { return match.outgoing(); });
}
std::span<const Drawn> Client::frame() const {
  return impl_->or_empty([](auto& match) { return match.scene().frame(); });
}
std::span<const FiredRound> Client::fired() const {
  return impl_->or_empty([](auto& match) { return match.fired(); });
}
std::span<const HitEvent> Client::hits() const {
  return impl_->or_empty([](auto& match) { return match.events().hits(); });
}
std::span<const EffectEvent> Client::effects() const {
  return impl_->or_empty([](auto& match) { return match.events().effects(); });
}
std::span<const FiringEvent> Client::firings() const {
  return impl_->or_empty([](auto& match) { return match.firings(); });
}
std::span<const Bytes> Client::messages() const {
  return impl_->or_empty([](auto& match) { return match.messages(); });
}
std::span<const Message> Client::received() const {
  return impl_->or_empty([](auto& match) { return match.received(); });
}
std::span<const Correction> Client::corrections() const {
  return impl_->or_empty([](auto& match) { return match.corrections().recent(); });
}
std::span<const CorrectionTotal> Client::correction_totals() const {
  return impl_->or_empty([](auto& match) { return match.corrections().totals(); });
}
std::span<const DrawnRound> Client::rounds() {
  return impl_->or_empty([](auto& match) { return match.draw_rounds(); });
}
std::span<const EntityView> Client::tick_entities() const {
  return impl_->or_empty([](auto& match) { return match.scene().tick_entities(); });
}
Tick Client::tick() const { return impl_->match ? impl_->match->tick() : -1; }
double Client::time_scale() const { return impl_->match ? impl_->match->time_scale() : 1; }
float Client::fraction() const { return impl_->match ? impl_->match->fraction() : 0; }

std::span<const QueryHit> Client::query(const Ray& ray, EntityId ignored) {
  if (status() != Status::playing) return {};
  impl_->match->scene().select(tick());
  return impl_->match->scene().query(ray, fraction(), ignored);
}

Client::Status Client::status() const {
  if (!impl_->refusal.empty()) return Status::refused;
  return impl_->match && impl_->match->playing() ? Status::playing : Status::waiting;
}

std::string_view Client::refusal() const { return impl_->refusal; }
ClientId Client::id() const { return impl_->welcome ? impl_->welcome->client : no_client; }
std::uint64_t Client::seed() const { return impl_->welcome ? impl_->welcome->seed : 0; }

const Settings& Client::settings() const {
  static constexpr Settings defaults;
  return impl_->welcome ? impl_->welcome->settings : defaults;
}

ClientStatistics Client::statistics() const {
  ClientStatistics now = impl_->or_empty([](auto& match) { return match.statistics(); });
  now.packets_sent = impl_->traffic.packets_sent;
  now.packets_received = impl_->traffic.packets_received;
  now.bytes_sent = impl_->traffic.bytes_sent;
  now.bytes_received = impl_->traffic.bytes_received;
  return now;
}

std::optional<Error> Client::validate() const {
  return impl_->or_empty([](auto& match) { return match.validate(); });
}

}  // namespace fairshot
