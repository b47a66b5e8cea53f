// Real time and real sockets on loopback: client, session, ENet, the relay with the client's link, ENet, session,
// server.
#include "fairshot/session.hpp"
#include "messages/errors.hpp"
#include "network/proxy/relay.hpp"
#include "play/match/network.hpp"

namespace fairshot::harness {
namespace {

/// The match checks the game by itself, and its tokens need no real time.
constexpr std::uint64_t match_fingerprint = 0;
constexpr std::int64_t match_unix_time_s = 0;
constexpr const char* match_room = "match";

class EnetNetwork final : public Network, Room {
 public:
  EnetNetwork(std::span<const Entrant> roster, std::uint64_t seed, MatchEndpoints& endpoints)
      : endpoints_(endpoints),
        // Every client comes from one address, and may have a second connection, or a third that it gave up.
        transport_(value_or_throw(EnetTransport::listen({{.port = 0}, 3 * roster.size() + 8, 3 * roster.size() + 8}))),
        host_(value_or_throw(SessionHost::create(*transport_, {key_}))),
        relay_({}, {.port = transport_->port()}, clock_),
        machines_(roster.size()) {
    throw_if_error(host_.open_room(match_room, *this));
    for (std::size_t client = 0; client < roster.size(); ++client) {
      Machine& machine = machines_[client];
      machine.transport = value_or_throw(EnetTransport::to_host({.port = relay_.address().port}));
      machine.link =
          &relay_.add_client({.port = machine.transport->port()}, Link(roster[client].group->link, seed, client));
    }
    clock_ = {};
  }

  double wait_until(double at_s) override {
    while (true) {
      relay_.pump();
      const double now_s = clock_.now_s();
      if (now_s >= at_s) return now_s;
      host_.receive(now_s, match_unix_time_s);
      relay_.wait(at_s, transport_->socket());
    }
  }

  void connect(std::size_t client, double /*now_s*/) override {
    const JoinConfig config{.token = value_or_throw(mint_token(key_, {match_room, client, match_unix_time_s + 1})),
                            .game_fingerprint = match_fingerprint,
                            .connect_timeout_s = max_match_s};
    machines_[client].session = value_or_throw(SessionClient::create(*machines_[client].transport, config));
  }

  void disconnect(std::size_t client, double /*now_s*/) override {
    machines_[client].session->leave();
    leaving_.push_back(client);
  }

  void change_link(std::size_t client, const LinkSpec& link) override { machines_[client].link->change(link); }

  void deliver_to_server(double now_s) override {
    // The match gives no more turns to a client that has left, which still has to say so.
    std::erase_if(leaving_, [&](std::size_t client) {
      deliver_to_client(client, now_s);
      send_from_client(client, {}, now_s);
      return machines_[client].session->status() == SessionClient::Status::closed;
    });
    host_.receive(now_s, match_unix_time_s);
  }

  void send_from_server(std::span<const OutgoingPacket> packets, double now_s) override {
    host_.send(*this, packets);
    host_.flush(now_s);
    relay_.pump();
  }

  void deliver_to_client(std::size_t client, double now_s) override {
    while (const auto packet = machines_[client].session->receive(now_s)) {
      endpoints_.client_receives(client, *packet, now_s);
    }
  }

  void send_from_client(std::size_t client, std::span<const Bytes> packets, double now_s) override {
    for (const Bytes packet : packets) machines_[client].session->send(packet);
    machines_[client].session->flush(now_s);
  }

  void reset_counts(std::size_t client) override { machines_[client].link->reset_counts(); }
  LinkCounts counts(std::size_t client) const override { return machines_[client].link->counts(); }

  std::uint64_t drops(std::size_t client) const override {
    const auto& session = machines_[client].session;
    if (!session) return 0;
    const bool lost = session->status() == SessionClient::Status::closed && session->reason() != DisconnectReason::left;
    return session->reconnections() + (lost ? 1 : 0);
  }

 private:
  struct Machine {
    std::unique_ptr<EnetTransport> transport;
    std::optional<SessionClient> session;
    Link* link = nullptr;
  };

  std::uint64_t game_fingerprint() const override { return match_fingerprint; }
  ClientId seat(std::uint64_t user) override {
    const ClientId seat = endpoints_.seat(user);
    client_of_seat_[seat] = user;
    return seat;
  }
  /// No machine here starts again.
  void restart(ClientId /*seat*/) override {}
  void unseat(ClientId seat, DisconnectReason /*reason*/) override { endpoints_.unseat(client_of_seat_.at(seat)); }
  void receive(ClientId seat, Bytes packet, double now_s) override {
    endpoints_.server_receives(client_of_seat_.at(seat), packet, now_s);
  }

  MatchEndpoints& endpoints_;
  WallClock clock_;
  SecretKey key_ = random_key();
  std::unique_ptr<EnetTransport> transport_;
  SessionHost host_;
  Relay relay_;
  std::vector<Machine> machines_;
  std::map<ClientId, std::size_t> client_of_seat_;
  std::vector<std::size_t> leaving_;
};

}  // namespace

std::unique_ptr<Network> make_enet_network(std::span<const Entrant> roster, std::uint64_t seed,
                                           MatchEndpoints& endpoints) {
  return std::make_unique<EnetNetwork>(roster, seed, endpoints);
}

}  // namespace fairshot::harness
