// What ENet's socket is given to read and to send.
#include "session_rig.hpp"

namespace fairshot::testing {
namespace {

TEST(EnetSocket, BothEndsReadPastWhateverStopsEnetInTheFrameThatItArrives) {
  // ENet gives the same for Windows' WSAECONNRESET as for an empty datagram.
  const Datagram empty, oversized{.bytes = std::vector<std::byte>(5000)}, error{.read_fails = true};
  for (const Datagram& obstacle : {empty, oversized, error}) {
    SessionRig rig({.delay_s = 0.01});
    const Guest& guest = rig.seat_guest();
    rig.run(0.5);
    const int down = guest.packets, up = rig.room.seats[0].packets;
    int frame = 0;
    for (const int count : {1, 2, 300, 2000}) {
      for (const UdpAddress to : {rig.address, rig.udp.address_of(*guest.transport)}) {
        Datagram datagram = obstacle;
        datagram.to = to;
        for (int copy = 0; copy < count; ++copy) rig.udp.inject(datagram);
      }
      rig.frame();
      ++frame;
      EXPECT_EQ(guest.packets - down, frame) << count;
      EXPECT_EQ(rig.room.seats[0].packets - up, frame) << count;
    }
  }
}

TEST(EnetSocket, AFloodOfEmptyDatagramsLeavesTimeForTheTick) {
  SessionRig rig;
  for (int copy = 0; copy < 10'000; ++copy) rig.udp.inject({.to = rig.address});
  rig.frame();
  EXPECT_EQ(rig.udp.socket(rig.transport->socket()).arriving.size(), 10'000U - 4096);
}

TEST(EnetSocket, ASendThatFailsHoldsUpNobodyElse) {
  SessionRig rig;
  for (int guests = 0; guests < 5; ++guests) rig.seat_guest();
  const auto cut_off = [](std::size_t index) { return index != 2 && index != 4; };
  std::vector<int> before;
  for (const Guest& guest : rig.guests) {
    if (cut_off(before.size())) rig.udp.unroutable.insert(rig.udp.address_of(*guest.transport));
    before.push_back(guest.packets);
  }
  rig.frame();
  std::size_t index = 0;
  for (const Guest& guest : rig.guests) {
    EXPECT_EQ(guest.packets - before[index], cut_off(index) ? 0 : 1) << index;
    ++index;
  }
  rig.run(2);
  EXPECT_TRUE(rig.seat_guest().seated());
  rig.udp.unroutable.clear();
  EXPECT_TRUE(rig.run_until([&] { return std::ranges::all_of(rig.guests, &Guest::seated); }));
}

TEST(EnetSocket, EveryDatagramFitsAPathMtuOf1280HoweverPacketsAreJoined) {
  constexpr std::size_t ipv6_and_udp_bytes = 40 + 8;
  SessionRig rig;
  std::size_t largest = 0;
  rig.udp.tap = [&](Datagram& datagram) {
    largest = std::max(largest, datagram.bytes.size());
    return true;
  };
  RecordingRoom room;
  room.text.assign(max_briefing_bytes, 'b');
  const std::string name(max_room_name_bytes, 'r');
  ASSERT_FALSE(rig.host.open_room(name, room));
  Guest& guest = rig.invite(JoinConfig{rig.token(name)});
  ASSERT_TRUE(rig.run_until([&] { return guest.session.status() == SessionClient::Status::briefed; }));
  guest.session.join(RecordingRoom::game);
  ASSERT_TRUE(rig.run_until([&] { return guest.seated(); }));
  rig.chatter.clear();
  rig.run(0.1);

  const int down = guest.packets, up = room.seats[0].packets;
  const std::vector<std::byte> bytes(1200);
  for (std::size_t size = 1; size <= bytes.size(); ++size) {
    for (const Bytes packet : {Bytes(bytes).first(size), Bytes(bytes).first(600), Bytes(bytes)}) {
      const OutgoingPacket outgoing{0, packet};
      rig.host.send(room, {&outgoing, 1});
      guest.session.send(packet);
    }
    rig.frame();
  }
  rig.frame();
  EXPECT_LE(ipv6_and_udp_bytes + largest, 1280U);
  EXPECT_EQ(guest.packets - down, 3600);
  EXPECT_EQ(room.seats[0].packets - up, 3600);
}

}  // namespace
}  // namespace fairshot::testing
