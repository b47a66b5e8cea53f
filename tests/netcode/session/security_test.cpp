// What the guards do with bad credentials, bad packets and too many of them.
#include <sodium.h>

#include <algorithm>
#include <set>

#include "session/messages.hpp"
#include "session_rig.hpp"
#include "transport/enet_datagram.hpp"

namespace fairshot::testing {
namespace {

using ByteVector = std::vector<std::byte>;

ByteVector copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

/// A connection with no session on it, to send whatever a test likes.
struct BareConnection {
  explicit BareConnection(SessionRig& host) : rig(host), transport(must_have(EnetTransport::to_host())) {
    rig.udp.address_of(*transport);
    peer = transport->dial();
  }
  void poll() {
    while (const auto event = transport->poll()) {
      if (event->kind == TransportEvent::Kind::opened) opened = true;
      if (event->kind == TransportEvent::Kind::packet) received.push_back(copy_of(event->bytes));
    }
  }
  void run(double seconds) {
    rig.run_until([&] { return poll(), false; }, seconds);
  }

  SessionRig& rig;
  std::unique_ptr<EnetTransport> transport;
  PeerId peer = no_peer;
  bool opened = false;
  std::vector<ByteVector> received;
};

TEST(Token, ABackendCanMintOneFromTheDocumentedLayout) {
  SessionRig rig;
  std::string secret(32, 's'), id(24, 'i'), claims = secret;
  claims += std::string("\x00\xe1\xf5\x05\x01\x00\x00\x00", 8);  // 4,394,967,296
  claims += std::string("\x39\x30\x00\x00\x00\x00\x00\x00", 8);  // 12,345
  claims += "hall";
  const auto chars = [](std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); };
  std::string prefix = "fs1.", sealed(claims.size() + 16, 0);
  crypto_aead_xchacha20poly1305_ietf_encrypt(chars(sealed), nullptr, chars(claims), claims.size(), chars(prefix), 4,
                                             nullptr, chars(id), rig.key.bytes.data());
  std::string whole = secret + id + sealed;
  std::array<char, 300> text{};
  sodium_bin2base64(text.data(), text.size(), chars(whole), whole.size(), sodium_base64_VARIANT_URLSAFE_NO_PADDING);

  rig.seat_guest(" " + prefix + text.data() + "\r\n");
  EXPECT_EQ(rig.room.seats.at(0).user, 12345U);
}

TEST(Token, NoChangeToATicketGoesUnnoticed) {
  const SecretKey key = random_key();
  auto token = must_have(detail::parse_token(must_have(mint_token(key, {"hall", 7, 99}))));
  ASSERT_EQ(detail::open_ticket(key, token.ticket)->expires_unix_s, 99);
  for (std::byte& each : token.ticket) {
    each ^= std::byte{1};
    EXPECT_FALSE(detail::open_ticket(key, token.ticket));
    each ^= std::byte{1};
  }
  for (const char* bad : {"", "fs1.", "fs2.AAAA", "fs1.AAAA", "fs1.!!!!"})
    EXPECT_FALSE(detail::parse_token(bad)) << bad;
  EXPECT_FALSE(mint_token(key, {""}));
  EXPECT_FALSE(mint_token(key, {std::string(65, 'r')}));
  EXPECT_TRUE(detail::parse_token(must_have(mint_token(key, {std::string(64, 'r')}))));
}

TEST(Token, KeysAreReadAsPeopleSaveThemAndNeverLeftUnset) {
  const SecretKey key = random_key();
  std::string upper = key_text(key);
  for (char& digit : upper) digit = static_cast<char>(std::toupper(digit));
  EXPECT_EQ(must_have(parse_key("\xef\xbb\xbf" + upper + "\r\n\r\n")).bytes, key.bytes);
  for (const std::string& bad :
       {std::string(), upper.substr(1), upper + "0", "g" + upper.substr(1), std::string(64, '0')}) {
    EXPECT_FALSE(parse_key(bad)) << bad;
  }
  EXPECT_FALSE(mint_token({}, {"hall"}));
  VirtualHost host;
  EXPECT_FALSE(SessionHost::create(*host.transport, {}));
}

TEST(Security, AStolenTokenTakesNeitherTheSeatNorAnother) {
  SessionRig rig;
  const std::string token = rig.token("hall", 0, 600);
  Guest& owner = rig.seat_guest(token);
  EXPECT_EQ(rig.end_of(rig.invite(token)), DisconnectReason::token_used);
  owner.stalled = true;
  rig.run(12);
  EXPECT_EQ(rig.end_of(rig.invite(JoinConfig{token, RecordingRoom::game, random_key()})), DisconnectReason::token_used);
  owner.stalled = false;
  rig.run(3);
  EXPECT_TRUE(owner.seated());
  owner.session.leave();
  rig.run(1);
  EXPECT_EQ(rig.end_of(rig.invite(token)), DisconnectReason::token_used);
  EXPECT_EQ(rig.room.seats.size(), 1U);
}

TEST(Security, ATicketSeenOnTheWireIsUselessWithoutItsSecret) {
  SessionRig rig;
  std::string token = rig.token("hall");
  token[10] = token[10] == 'A' ? 'B' : 'A';
  EXPECT_EQ(rig.end_of(rig.invite(token)), DisconnectReason::bad_token);
}

/// The first packet in a datagram of ENet's.
ByteVector payload_of(const Datagram& datagram) {
  Bytes commands = detail::inspect_datagram(datagram.bytes).value_or(detail::EnetDatagram{}).commands;
  return copy_of(detail::take_packet(commands).value_or(Bytes()));
}

TEST(Security, AWholeRecordedConversationPlaysBackToNoEffect) {
  SessionRig rig;
  std::vector<ByteVector> recorded;
  rig.udp.tap = [&](Datagram& datagram) {
    if (datagram.to == rig.address && !payload_of(datagram).empty()) recorded.push_back(payload_of(datagram));
    return true;
  };
  Guest& guest = rig.seat_guest();
  rig.run(0.5);
  rig.udp.tap = nullptr;
  guest.stalled = true;
  rig.run(0.1);
  const int packets = rig.room.seats[0].packets;

  BareConnection copycat(rig);
  copycat.run(0.3);
  for (const ByteVector& packet : recorded) copycat.transport->send(copycat.peer, packet);
  copycat.run(0.3);
  ASSERT_FALSE(copycat.received.empty());
  for (const ByteVector& answer : copycat.received) {
    EXPECT_TRUE(std::holds_alternative<detail::Offer>(detail::read_greeting(answer).value()));
    EXPECT_LT(answer.size(), recorded.front().size());
  }
  EXPECT_GE(rig.host.statistics().forged_packets, 30U);
  EXPECT_EQ(rig.room.seats.size(), 1U);
  EXPECT_EQ(rig.room.seats[0].packets, packets);
  EXPECT_EQ(rig.host.statistics().resumes, 0U);
}

TEST(Security, RepeatedAndAlteredDatagramsChangeNothingAndPayloadsAreHidden) {
  SessionRig rig;
  Guest& guest = rig.seat_guest();
  rig.run(0.5);
  const int down = guest.packets, up = rig.room.seats[0].packets;
  Random random({3});
  rig.udp.tap = [&](Datagram& datagram) {
    EXPECT_EQ(std::search_n(datagram.bytes.begin(), datagram.bytes.end(), 6, std::byte{'x'}), datagram.bytes.end());
    for (int copy = 0; copy < 8; ++copy) {
      Datagram altered = datagram;  // ENet's header too.
      altered.bytes[random.below(altered.bytes.size())] ^= static_cast<std::byte>(1 + random.below(255));
      rig.udp.inject(altered);
    }
    rig.udp.inject(datagram);
    return true;
  };
  rig.run(5);
  EXPECT_EQ(guest.packets - down, 300);
  EXPECT_EQ(rig.room.seats[0].packets - up, 300);
  EXPECT_EQ(rig.room.seats[0].last_packet, rig.chatter);
  EXPECT_GE(rig.host.statistics().replayed_packets, 299U);
  EXPECT_GT(rig.host.statistics().forged_packets, 1500U);
  EXPECT_EQ(guest.session.reconnections(), 0U);
}

TEST(Security, EnetsOwnCommandsAreIgnored) {
  SessionRig rig;
  Guest& guest = rig.seat_guest();
  rig.run(0.5);
  const int up = rig.room.seats[0].packets;
  int datagrams = 0;
  rig.udp.tap = [&](Datagram& datagram) {
    // Disconnect, ping, reliable, fragment, bandwidth and throttle, under the connection's true header.
    for (const int command : {0x44, 0x84, 0x85, 0x86, 0x88, 0x8a, 0x8b, 0x0c}) {
      Datagram forged{datagram.from, datagram.to, ByteVector(32)};
      forged.bytes[0] = datagram.bytes[0] | std::byte{0x80};
      forged.bytes[1] = datagram.bytes[1];
      forged.bytes[4] = static_cast<std::byte>(command);
      rig.udp.inject(forged);
    }
    rig.udp.inject({datagram.from, datagram.to, ByteVector(5000)});
    return ++datagrams;
  };
  rig.run(2);
  EXPECT_EQ(datagrams, 240);
  EXPECT_EQ(rig.room.seats[0].packets - up, 120);
  EXPECT_TRUE(guest.seated());
}

TEST(Security, ForgedAddressesCostNoMemoryAndGetFewerBytesThanWereSent) {
  SessionRig rig({}, {.max_connections = 4});
  std::vector<Datagram> handshake;
  rig.udp.tap = [&](Datagram& datagram) {
    if (datagram.to == rig.address) handshake.push_back(datagram);
    return true;
  };
  const UdpAddress honest = rig.udp.address_of(*rig.seat_guest().transport);

  std::size_t sent = 0, answered = 0;
  rig.udp.tap = [&](Datagram& datagram) {
    if (datagram.to.host != honest.host) answered += datagram.bytes.size();
    return true;
  };
  for (std::uint32_t host = 1; host <= 300; ++host) {
    for (Datagram datagram : handshake) {
      datagram.from.host = host << 8;
      sent += datagram.bytes.size();
      rig.udp.inject(datagram);
    }
  }
  rig.seat_guest();
  rig.run(6);
  EXPECT_GT(answered, 0U);
  EXPECT_LT(answered * 4, sent);
  EXPECT_EQ(rig.host.statistics().connections, 2U);
}

TEST(Security, StrangersAreLimitedByAddressAndGiveWayToPlayers) {
  SessionRig rig({}, {.max_connections = 12, .max_strangers_per_address = 3});
  Guest& seated = rig.seat_guest();
  std::list<BareConnection> strangers;
  const auto crowd = [&](int count, int addresses) {
    for (int index = 0; index < count; ++index) {
      const auto host = static_cast<std::uint32_t>(strangers.size() % addresses + 1);
      rig.udp.move(*strangers.emplace_back(rig).transport, {host, 0});
    }
    rig.run_until(
        [&] {
          for (BareConnection& stranger : strangers) stranger.poll();
          return false;
        },
        0.5);
  };
  crowd(10, 1);
  EXPECT_EQ(rig.host.statistics().connections, 1U + 3);
  crowd(30, 30);
  EXPECT_LE(rig.host.statistics().connections, 12U);

  const double start_s = rig.udp.now_s;
  rig.seat_guest();
  EXPECT_LT(rig.udp.now_s - start_s, 0.5);
  rig.run(6);
  EXPECT_EQ(rig.host.statistics().connections, 2U);
  EXPECT_EQ(seated.session.reconnections(), 0U);
}

TEST(Security, AFlooderIsExpelledAndAStalledPeerIsLeftAloneWhileOthersLoseNothing) {
  SessionRig rig;
  Guest &honest = rig.seat_guest(), &flooder = rig.seat_guest(), &stalled = rig.seat_guest();
  stalled.stalled = true;
  rig.run(0.5);
  const int down = honest.packets, up = rig.room.seats[0].packets;
  for (int frame = 0; frame < 60; ++frame) {
    for (int packet = 0; packet < 300; ++packet) flooder.session.send(rig.chatter);
    rig.frame();
  }
  EXPECT_EQ(flooder.ended(), DisconnectReason::flooding);
  EXPECT_LT(rig.room.seats[1].packets, 5000);
  rig.run(10);
  EXPECT_EQ(honest.packets - down, 660);
  EXPECT_EQ(rig.room.seats[0].packets - up, 660);
  EXPECT_EQ(rig.host.statistics().connections, 1U);
  EXPECT_EQ(rig.host.statistics().seats, 2U);
}

TEST(SecureChannel, OpensEachPacketOnceInAnyOrderAcrossManyWrapsOfItsNumber) {
  using Outcome = detail::SecureChannel::Opened::Outcome;
  const SecretKey up = random_key(), down = random_key();
  detail::SecureChannel sender({up, down}), receiver({down, up});
  detail::SealBuffer buffer;
  std::vector<ByteVector> sealed;
  std::set<std::size_t> seen;
  Random random({5});
  for (std::size_t number = 0; number < 40000; ++number) {
    sealed.push_back(copy_of(sender.seal(detail::PacketKind::game, std::as_bytes(std::span(&number, 1)), buffer)));
    if (number > 5000 && number < 19000) continue;  // An outage.
    const std::size_t pick = number - std::min<std::size_t>(number, random.below(1200));
    const auto opened = receiver.open(sealed[pick], buffer);
    const bool too_old = !seen.empty() && pick + 1024 <= *seen.rbegin();
    ASSERT_EQ(opened.outcome, too_old                    ? Outcome::forged
                              : seen.insert(pick).second ? Outcome::fresh
                                                         : Outcome::replayed);
    if (opened.outcome == Outcome::fresh) {
      ASSERT_EQ(std::memcmp(opened.payload.data(), &pick, sizeof pick), 0);
    }
  }
  EXPECT_EQ(sender.open(sealed[0], buffer).outcome, Outcome::forged) << "reflected to its sender";
}

}  // namespace
}  // namespace fairshot::testing
