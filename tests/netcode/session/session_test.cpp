// Joining, resuming and leaving.
#include <algorithm>
#include <bit>

#include "session_rig.hpp"

namespace fairshot::testing {
namespace {

using enum DisconnectReason;
constexpr UdpConditions far_link{.delay_s = 0.1}, far_lossy_link{.delay_s = 0.1, .loss = 0.5};

TEST(Session, CarriesPacketsOfEverySizeAtTheStatedOverhead) {
  SessionRig rig;
  Guest& guest = rig.seat_guest(rig.token("hall", 42));
  rig.run(0.5);
  EXPECT_EQ(rig.room.seats.at(0).user, 42U);

  for (const std::size_t size : {std::size_t{1}, std::size_t{100}, max_packet_bytes}) {
    rig.chatter.assign(size, std::byte{'y'});
    int datagrams = 0;
    rig.udp.tap = [&](Datagram& datagram) {
      EXPECT_EQ(20 + 8 + datagram.bytes.size(), size + packet_overhead_bytes);
      return ++datagrams;
    };
    const int before = guest.packets;
    rig.run(2);
    EXPECT_EQ(datagrams, 240);
    EXPECT_EQ(guest.packets - before, 120);
    EXPECT_EQ(rig.room.seats[0].last_packet, rig.chatter);
  }
}

TEST(Session, BriefsAJoinerWhoThenTakesItsTimeToLoad) {
  SessionRig rig(far_lossy_link);
  RecordingRoom other;
  other.fingerprint = 5;
  other.text = std::string(max_briefing_bytes - 1, 'm') + '\0';
  ASSERT_FALSE(rig.host.open_room("other", other));
  EXPECT_TRUE(rig.host.open_room("other", other));

  Guest& guest = rig.invite(JoinConfig{rig.token("other", 0, 60)});
  ASSERT_TRUE(rig.run_until([&] { return guest.session.status() == SessionClient::Status::briefed; }));
  EXPECT_EQ(guest.session.briefing(), other.text);
  rig.run(30);
  EXPECT_TRUE(other.seats.empty());
  guest.session.join(5);
  ASSERT_TRUE(rig.run_until([&] { return guest.seated(); }));
  EXPECT_EQ(other.seats.size(), 1U);
  EXPECT_TRUE(rig.room.seats.empty());
}

TEST(Session, SaysWhyItRefusesEvenAtHalfLoss) {
  SessionRig rig(far_lossy_link);
  EXPECT_EQ(rig.end_of(rig.invite(must_have(mint_token(random_key(), {"hall", 0, rig.unix_s() + 30})))), bad_token);
  EXPECT_EQ(rig.end_of(rig.invite(rig.token("hall", 0, 0))), token_expired);
  EXPECT_EQ(rig.end_of(rig.invite(rig.token("attic"))), no_such_room);

  const std::string token = rig.token("hall", 0, 60);
  const Guest& other_game = rig.invite(JoinConfig{token, 78});
  EXPECT_EQ(rig.end_of(other_game), wrong_game);
  EXPECT_NE(other_game.session.explanation().find("the host's is 77, ours is 78"), std::string::npos);
  rig.room.capacity = 0;
  EXPECT_EQ(rig.end_of(rig.invite(token)), room_full);
  EXPECT_TRUE(rig.room.seats.empty());

  // A refusal does not use the token up.
  rig.room.capacity = 1;
  rig.seat_guest(token);
}

TEST(Session, RefusesAnotherProtocolVersionAndNamesBoth) {
  SessionRig rig;
  // Each end sees the other's greetings as those of version 9.
  rig.udp.tap = [](Datagram& datagram) {
    const std::array mark = {std::byte{0x80}, std::byte{protocol_version}, std::byte{0}};
    const auto found = std::search(datagram.bytes.begin(), datagram.bytes.end(), mark.begin(), mark.end());
    const auto at = found - datagram.bytes.begin();
    if (found != datagram.bytes.end() && at >= 10 && datagram.bytes[at - 8] == std::byte{0x49}) found[1] = std::byte{9};
    return true;
  };
  const Guest& guest = rig.invite(rig.token("hall"));
  EXPECT_EQ(rig.end_of(guest), wrong_protocol);
  EXPECT_NE(guest.session.explanation().find("the host's is 9, ours is " + std::to_string(protocol_version)),
            std::string::npos);
  EXPECT_TRUE(rig.room.seats.empty());
}

TEST(Session, BothEndsLearnWhyASeatEnded) {
  SessionRig rig(far_link);
  Guest &leaver = rig.seat_guest(), &pest = rig.seat_guest(), &stayer = rig.seat_guest();
  RecordingRoom annex;
  ASSERT_FALSE(rig.host.open_room("annex", annex));
  Guest& lodger = rig.seat_guest(rig.token("annex"));
  rig.udp.conditions = far_lossy_link;

  leaver.session.leave();
  EXPECT_EQ(rig.end_of(leaver, 1.1), left);
  rig.host.kick(rig.room, 1);
  EXPECT_EQ(rig.end_of(pest, 1.1), kicked);
  rig.host.close_room(annex);
  EXPECT_EQ(rig.end_of(lodger, 1.1), room_closed);
  EXPECT_FALSE(stayer.ended());
  rig.host.shut_down();
  EXPECT_FALSE(rig.host.idle());
  EXPECT_TRUE(rig.run_until([&] { return rig.host.idle(); }, 1.1));
  EXPECT_EQ(stayer.ended(), host_shut_down);

  EXPECT_EQ(rig.room.seats[0].ended, left);
  EXPECT_EQ(rig.room.seats[1].ended, kicked);
  EXPECT_EQ(rig.room.seats[2].ended, host_shut_down);
  EXPECT_EQ(annex.seats[0].ended, room_closed);
  rig.run(6);
  EXPECT_EQ(rig.host.statistics().connections, 0U);
}

TEST(Session, APlayerKickedWhileAwayLearnsItOnReturn) {
  SessionRig rig;
  Guest& guest = rig.seat_guest();
  rig.udp.conditions.loss = 1;
  rig.host.kick(rig.room, 0);
  rig.run(8);
  rig.udp.conditions.loss = 0;
  EXPECT_EQ(rig.end_of(guest), kicked);
}

TEST(Session, TriesAnUnansweredJoinAgainWithinASecond) {
  SessionRig rig;
  rig.udp.conditions.loss = 1;
  const Guest& guest = rig.invite(rig.token("hall"));
  rig.run(1);
  EXPECT_FALSE(guest.seated() || guest.ended());
  rig.udp.conditions.loss = 0;
  EXPECT_TRUE(rig.run_until([&] { return guest.seated(); }, 1));
}

TEST(Session, GivesUpInTheEnd) {
  SessionRig rig;
  Guest& patient =
      rig.invite(JoinConfig{.token = rig.token("hall"), .game_fingerprint = 77, .reconnect_timeout_s = 999});
  ASSERT_TRUE(rig.run_until([&] { return patient.seated(); }));
  Guest& guest = rig.seat_guest();
  rig.udp.conditions.loss = 1;
  Guest& latecomer = rig.invite(rig.token("hall"));
  EXPECT_EQ(rig.end_of(latecomer, 16), unreachable);
  EXPECT_EQ(guest.session.status(), SessionClient::Status::reconnecting);
  rig.run(100);
  EXPECT_FALSE(rig.room.seats[1].ended);
  rig.run(6);
  EXPECT_EQ(guest.ended(), timed_out);
  EXPECT_EQ(rig.room.seats[1].ended, timed_out);
  rig.udp.conditions.loss = 0;
  EXPECT_EQ(rig.end_of(patient), seat_lost);
}

TEST(Session, KeepsAQuietConnectionAlive) {
  SessionRig rig(far_link);
  rig.chatter.clear();
  Guest& guest = rig.seat_guest();
  EXPECT_FALSE(rig.run_until([&] { return !guest.seated(); }, 130));
  EXPECT_EQ(rig.host.statistics().resumes, 0U);
}

/// Until a packet has got through each way.
double seconds_to_resume(SessionRig& rig, const Guest& guest) {
  const double start_s = rig.udp.now_s;
  const int down = guest.packets, up = rig.room.seats[0].packets;
  rig.run_until([&] { return guest.packets > down && rig.room.seats[0].packets > up; });
  return rig.udp.now_s - start_s;
}

TEST(Session, ResumesTheSameSeatAfterOutagesOfAnyLength) {
  SessionRig rig(far_lossy_link);
  Guest& guest = rig.seat_guest();
  for (const double outage_s : {0.9, 1.2, 5.0, 5.0, 9.9, 10.1, 13.0, 60.0}) {
    rig.udp.conditions.loss = 1;
    rig.run(outage_s);
    rig.udp.conditions = far_lossy_link;
    EXPECT_LT(seconds_to_resume(rig, guest), outage_s <= 5 ? 1 : 5) << "after " << outage_s << " s";
    rig.run(2);
  }
  EXPECT_TRUE(guest.seated());
  ASSERT_EQ(rig.room.seats.size(), 1U);
  EXPECT_EQ(rig.room.seats[0].restarts, 0);
  EXPECT_FALSE(rig.room.seats[0].ended);
}

TEST(Session, FollowsItsOwnerToANewAddress) {
  SessionRig rig(far_link);
  Guest& guest = rig.seat_guest();
  rig.run(40);  // The token has expired by now.
  rig.udp.move(*guest.transport, {0x0a0000c0, 5555});
  rig.run(0.2);
  EXPECT_LT(seconds_to_resume(rig, guest), 2.5);
  EXPECT_EQ(guest.session.reconnections(), 1U);
  EXPECT_EQ(rig.room.seats.size(), 1U);
  EXPECT_EQ(rig.host.statistics().connections, 1U);
}

TEST(Session, ANewProcessTakesOverWithTheSeatKeyAndTheOldOneStaysOut) {
  SessionRig rig(far_link);
  const std::string token = rig.token("hall");
  Guest& first = rig.seat_guest(token);
  // It misses the goodbye, and tries to resume.
  const UdpAddress old_address = rig.udp.address_of(*first.transport);
  rig.udp.tap = [&](Datagram& datagram) { return datagram.to != old_address; };
  Guest& second = rig.invite(JoinConfig{token, RecordingRoom::game, first.session.seat_key()});
  rig.run(4);
  rig.udp.tap = nullptr;

  EXPECT_EQ(rig.end_of(first), replaced);
  EXPECT_TRUE(second.seated());
  ASSERT_EQ(rig.room.seats.size(), 1U);
  EXPECT_EQ(rig.room.seats[0].restarts, 1);
  EXPECT_FALSE(rig.room.seats[0].ended);
}

TEST(Session, AUsersNewTokenTakesOverItsSeatAndTheOldOneStaysOut) {
  for (const bool hears_goodbye : {true, false}) {
    SessionRig rig(far_link);
    rig.room.capacity = 1;
    const std::string old_token = rig.token("hall", 7);
    Guest& first = rig.seat_guest(old_token);
    first.stalled = !hears_goodbye;
    const UdpAddress old_address = rig.udp.address_of(*first.transport);
    rig.udp.tap = [&](Datagram& datagram) { return hears_goodbye || datagram.to != old_address; };
    Guest& second = rig.seat_guest(rig.token("hall", 7));
    rig.run(2);
    rig.udp.tap = nullptr;
    first.stalled = false;

    EXPECT_EQ(rig.end_of(first), replaced);
    EXPECT_EQ(rig.end_of(rig.invite(JoinConfig{old_token, RecordingRoom::game, first.session.seat_key()})), token_used);
    rig.udp.move(*second.transport, {0x0a0000c0, 5555});
    rig.run(0.2);
    EXPECT_LT(seconds_to_resume(rig, second), 2.5);
    ASSERT_EQ(rig.room.seats.size(), 1U);
    EXPECT_EQ(rig.room.seats[0].restarts, 1);
    EXPECT_FALSE(rig.room.seats[0].ended);
  }
}

TEST(Session, OfManyTokensThatOneUserTriesAtOnceOneHasTheSeat) {
  SessionRig rig({.delay_s = 0.05, .jitter_s = 0.05, .loss = 0.3});
  for (int tokens = 0; tokens < 8; ++tokens) rig.invite(rig.token("hall", 7));
  rig.run(14);
  EXPECT_EQ(std::ranges::count_if(rig.guests, &Guest::seated), 1);
  EXPECT_EQ(std::ranges::count(rig.guests, std::optional(replaced), &Guest::ended), 7);
  EXPECT_EQ(rig.room.seats.size(), 1U);
}

TEST(Session, ASeatIsNotTakenByARefusedTokenAnotherRoomsOrTheAnonymous) {
  SessionRig rig;
  RecordingRoom annex;
  ASSERT_FALSE(rig.host.open_room("annex", annex));
  Guest& player = rig.seat_guest(rig.token("hall", 7));
  EXPECT_EQ(rig.end_of(rig.invite(rig.token("hall", 7, 0))), token_expired);
  EXPECT_EQ(rig.end_of(rig.invite(JoinConfig{rig.token("hall", 7), 78})), wrong_game);
  rig.seat_guest(rig.token("annex", 7));
  rig.seat_guest(rig.token("hall", 0));
  rig.seat_guest(rig.token("hall", 0));
  EXPECT_EQ(rig.host.statistics().seats, 4U);
  EXPECT_TRUE(player.seated());

  player.session.leave();
  EXPECT_EQ(rig.end_of(player), left);
  rig.seat_guest(rig.token("hall", 7));
  EXPECT_EQ(rig.room.seats.size(), 4U) << "a user who has left gets a new seat";
  EXPECT_EQ(rig.room.seats[0].restarts, 0);
}

TEST(Enet, DropsNothingWhenTheRoundTripRisesOrPacketsAreReordered) {
  SessionRig rig({.delay_s = 0.025});
  Guest& guest = rig.seat_guest();
  rig.chatter.clear();
  rig.run(0.5);
  const int down = guest.packets, up = rig.room.seats[0].packets;
  rig.chatter.assign(max_packet_bytes, std::byte{1});
  rig.run(6);
  rig.udp.conditions.delay_s += 0.025;
  rig.run(12);
  rig.udp.conditions.jitter_s = 0.3;
  rig.run(42);
  rig.chatter.clear();
  rig.run(0.5);
  EXPECT_EQ(guest.packets - down, 3600);
  EXPECT_EQ(rig.room.seats[0].packets - up, 3600);
}

TEST(Enet, ConnectsAtARoundTripOfTwoSecondsAcrossTheWrapOfItsClock) {
  SessionRig rig({.delay_s = 0.95});
  rig.udp.now_s = 4'294'967.296 - 3;
  EXPECT_TRUE(rig.seat_guest().seated());
}

TEST(Enet, ReadsAddressesAndNamesWhatIsWrong) {
  const auto parsed = [](std::string_view text) {
    auto endpoint = parse_endpoint(text);
    return endpoint ? endpoint->host + " " + std::to_string(endpoint->port) : "refused";
  };
  EXPECT_EQ(parsed("game.example:9"), "game.example 9");
  EXPECT_EQ(parsed("localhost"), "localhost 28400");
  EXPECT_EQ(parsed(":0"), "127.0.0.1 0");
  EXPECT_EQ(parsed("[::1]:80"), "::1 80");
  EXPECT_EQ(parsed("[2001:DB8::7]"), "2001:DB8::7 28400");
  EXPECT_EQ(parsed("::"), ":: 28400");
  EXPECT_EQ(parsed("[fe80::1%eth0]:0"), "fe80::1%eth0 0");
  EXPECT_EQ(endpoint_text({"::1", 80}) + " " + endpoint_text({"a", 9}), "[::1]:80 a:9");
  for (const char* bad :
       {"", "a:", "a:65536", "a:-1", "a:1x", "a:b:c", "::1:28400", "[::1", "[::1]80", "[::1]:", "[]", "[a]:1"})
    EXPECT_EQ(parsed(bad), "refused") << bad;

  VirtualHost first;
  EXPECT_EQ(first.address.host, std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{127, 0, 0, 1}));
  EXPECT_NE(EnetTransport::listen().error().find("the port is taken"), std::string::npos);
  EXPECT_NE(EnetTransport::to_host({"::1"}).error().find("ENet has no IPv6"), std::string::npos);
  EXPECT_FALSE(EnetTransport::listen({.endpoint = {.port = 0}, .max_connections = 4096}));
}

}  // namespace
}  // namespace fairshot::testing
