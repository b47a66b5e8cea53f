// Every decoder below the game's own packets: texts, tickets, ENet's datagrams, and both ends of a session. The fuzzer
// plays the other end with real keys, so that it gets past the seal.
#include <sodium.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "fuzz/script.hpp"
#include "session/connection.hpp"
#include "support/memory_transport.hpp"
#include "transport/enet_datagram.hpp"
#include "transport/udp_datagram.hpp"

namespace {

using namespace fairshot;
using namespace fairshot::detail;
using fairshot::testing::MemoryTransport;
using fairshot::testing::Script;

void require(bool holds) {
  if (!holds) std::abort();
}

/// libsodium's randomness, made the same in each run so that a finding can be repeated.
std::uint64_t random_draws = 0;
void repeatable_bytes(void* out, std::size_t size) {
  std::array<unsigned char, randombytes_SEEDBYTES> seed{};
  ++random_draws;
  std::memcpy(seed.data(), &random_draws, sizeof random_draws);
  randombytes_buf_deterministic(out, size, seed.data());
}
randombytes_implementation repeatable_random = {[] { return "repeatable"; },
                                                [] { return static_cast<std::uint32_t>(++random_draws); },
                                                nullptr,
                                                nullptr,
                                                repeatable_bytes,
                                                nullptr};

/// A sound message, with up to three bytes changed.
std::vector<std::byte> damaged(Script& script, Bytes message) {
  std::vector<std::byte> bytes(message.begin(), message.end());
  for (int changes = script.byte() % 4; changes > 0 && !bytes.empty(); --changes) {
    const std::size_t place = script.byte() % bytes.size();
    bytes[place] = std::byte{script.byte()};
  }
  return bytes;
}

Control scripted_control(Script& script) {
  const std::uint8_t bits = script.byte();
  if (bits % 4 == 0) return KeepAlive{};
  if (bits % 4 == 1) return Briefing{std::string(bits * 4, 'b')};
  if (bits % 4 == 2) return Goodbye{static_cast<DisconnectReason>(bits / 4)};
  Join join{{{static_cast<std::uint8_t>(bits >> 2 & 1)}}, bits >> 3 & 1U, script.byte(), (bits & 16) != 0};
  if (bits >> 5 != 7) join.fingerprint = bits >> 5 == 6;
  return join;
}

/// Two seats. It checks that the host names only those that are taken, and gives no user both.
struct StrictRoom final : Room {
  std::uint64_t game_fingerprint() const override { return 0; }
  ClientId seat(std::uint64_t user) override {
    for (const auto& [client, occupant] : taken) require(user == anonymous_user || user != occupant);
    for (ClientId client = 0; client < 2; ++client) {
      if (taken.emplace(client, user).second) return client;
    }
    return no_client;
  }
  void restart(ClientId client) override { require(taken.contains(client)); }
  void unseat(ClientId client, DisconnectReason /*reason*/) override { require(taken.erase(client) == 1); }
  void receive(ClientId client, Bytes packet, double /*now_s*/) override {
    require(taken.contains(client) && packet.size() <= max_packet_bytes);
  }

  std::map<ClientId, std::uint64_t> taken;
};

/// The fuzzer's end, and the steps that it can take against either a host or a client.
struct Opponent {
  Opponent() { MemoryTransport::join(own, other); }

  void send(Script& script, std::uint8_t step, const Greeting& greeting) {
    SealBuffer plain, sealed;
    if (step == 0) return own.send(peer, script.chunk());
    if (step == 1) return own.send(peer, damaged(script, write_greeting(greeting, plain)));
    if (!channel) return;
    if (step == 2) {
      const auto kind = static_cast<PacketKind>(script.byte() % 4);
      return own.send(peer, channel->seal(kind, script.chunk(), sealed));
    }
    const Control control = scripted_control(script);
    own.send(peer, channel->seal(PacketKind::control, damaged(script, write_control(control, plain)), sealed));
  }

  MemoryTransport own, other;
  PeerId peer = no_peer;
  std::optional<SecureChannel> channel;
};

constexpr int max_steps = 48;
const SecretKey fuzz_key{{1}};

void fuzz_host(Script script) {
  Opponent opponent;
  StrictRoom room;
  auto host = SessionHost::create(opponent.other, {fuzz_key});
  host->open_room("room", room);
  std::vector<Token> tokens;
  for (const TokenClaims& claims :
       {TokenClaims{"room", 0, 60}, {"room", 7, 60}, {"room", 7, 90}, {"none", 0, 60}, {"room", 0, 60}}) {
    tokens.push_back(*parse_token(*mint_token(fuzz_key, claims)));
  }
  const KeyExchange exchange(KeyExchange::Side::client);
  const Token* token = tokens.data();
  const auto hello = [&] {
    return Hello{exchange.public_key(), token->ticket, hello_proof(token->secret, exchange.public_key())};
  };

  double now_s = 0;
  for (int steps = 0; steps < max_steps && !script.done(); ++steps) {
    const std::uint8_t choice = script.byte(), step = choice % 8, detail = choice / 8;
    if (step < 4) opponent.send(script, step, hello());
    if (step == 4) {
      token = &tokens[detail % tokens.size()];
      opponent.peer = opponent.own.dial();
      opponent.channel.reset();
      SealBuffer buffer;
      if (detail < 24) opponent.own.send(opponent.peer, write_greeting(hello(), buffer));
    }
    if (step == 5) now_s += detail * detail * 0.15;
    if (step == 6 && detail < 2) host->kick(room, detail);
    if (step == 6 && detail == 2) host->close_room(room);
    if (step == 6 && detail == 3) host->shut_down();
    if (step == 7) opponent.own.close(detail);

    host->receive(now_s, static_cast<std::int64_t>(now_s));
    const OutgoingPacket packet{static_cast<ClientId>(detail % 3), token->ticket};
    host->send(room, {&packet, 1});
    host->flush(now_s);
    require(host->statistics().seats == room.taken.size());
    while (const auto event = opponent.own.poll()) {
      const auto greeting =
          event->peer == opponent.peer && !opponent.channel ? read_greeting(event->bytes) : std::nullopt;
      if (const auto* offer = greeting ? std::get_if<Offer>(&*greeting) : nullptr) {
        opponent.channel.emplace(*exchange.keys(offer->host_key, token->secret));
      }
    }
  }
}

void fuzz_client(Script script) {
  Opponent opponent;
  const std::string text = *mint_token(fuzz_key, {"room", 0, 60});
  const SecretKey secret = parse_token(text)->secret;
  auto session = SessionClient::create(opponent.other, {text});
  const KeyExchange exchange(KeyExchange::Side::host);
  Offer offer{.host_key = exchange.public_key()};

  double now_s = 0;
  for (int steps = 0; steps < max_steps && !script.done(); ++steps) {
    while (const auto packet = session->receive(now_s)) require(packet->size() <= max_packet_bytes);
    session->send(std::as_bytes(std::span(text)));
    session->flush(now_s);
    require(session->briefing().size() <= max_briefing_bytes && !session->explanation().empty());

    const std::uint8_t choice = script.byte(), step = choice % 8, detail = choice / 8;
    while (const auto event = opponent.own.poll()) {
      const auto greeting = read_greeting(event->bytes);
      const auto* hello = greeting ? std::get_if<Hello>(&*greeting) : nullptr;
      // It answers a new connection only when the script greets, and goes on with the old one until then.
      if (hello == nullptr || step != 1 || event->peer == opponent.peer) continue;
      opponent.peer = event->peer;
      opponent.channel.emplace(*exchange.keys(hello->client_key, secret));
      offer.client_key = hello->client_key;
      offer.proof = offer_proof(secret, offer.client_key, offer.host_key);
    }
    if (step < 4) opponent.send(script, step, detail == 31 ? Greeting(BadToken{offer.client_key}) : offer);
    if (step == 4) session->join(0);
    if (step == 5) now_s += detail * detail * 0.06;
    if (step == 6 && detail == 0) session->leave();
    if (step == 7) opponent.own.close(detail);
  }
}

void fuzz_texts(Bytes bytes) {
  const std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (auto endpoint = parse_endpoint(text)) require(parse_endpoint(endpoint_text(*endpoint))->host == endpoint->host);
  if (auto key = parse_key(text)) require(parse_key(key_text(*key))->bytes == key->bytes);
  for (const std::string& token : {text, "fs1." + text}) {
    if (auto parsed = parse_token(token)) require(!open_ticket(fuzz_key, parsed->ticket));
  }
  require(!open_ticket(fuzz_key, bytes));
  if (auto minted = mint_token(fuzz_key, {text, bytes.size(), -1})) {
    const auto ticket = open_ticket(fuzz_key, parse_token(*minted)->ticket);
    require(ticket && ticket->room == text && ticket->user == bytes.size() && ticket->expires_unix_s == -1);
  }
  if (auto minted = mint_token(fuzz_key, {"room", 1, 1, text, {"a", text.substr(0, 70)}})) {
    const auto ticket = open_ticket(fuzz_key, parse_token(*minted)->ticket);
    require(ticket && ticket->data == text && ticket->hosts.at(1) == text.substr(0, 70));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const bool started = randombytes_set_implementation(&repeatable_random) == 0 && sodium_init() >= 0;
  require(started);
  random_draws = 0;

  Script script(std::as_bytes(std::span(data, size)));
  switch (script.byte() % 4) {
    case 0:
      fuzz_host(script);
      break;
    case 1:
      fuzz_client(script);
      break;
    case 2:
      fuzz_texts(script.rest());
      break;
    default:
      const Bytes bytes = script.rest();
      inspect_datagram(bytes);
      read_udp_datagram(bytes);
      read_greeting(bytes);
      read_control(bytes);
  }
  return 0;
}
