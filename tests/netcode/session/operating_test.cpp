// What a host offers to whoever runs it: draining, events, and rooms that make joins wait.
#include "session_rig.hpp"

namespace fairshot::testing {
namespace {

TEST(Draining, RefusesNewcomersWhileThoseWithASeatPlayOnAndComeBack) {
  SessionRig rig;
  Guest& stayer = rig.seat_guest();
  rig.seat_guest(rig.token("hall", 7));
  rig.host.drain();
  EXPECT_EQ(rig.end_of(rig.invite(rig.token("hall"))), DisconnectReason::host_draining);
  EXPECT_EQ(rig.end_of(rig.invite(JoinConfig{rig.token("hall")})), DisconnectReason::host_draining);

  rig.udp.move(*stayer.transport, {rig.address.host, 999});
  EXPECT_TRUE(rig.run_until([&] { return stayer.session.reconnections() == 1; }));
  Guest& restarted = rig.seat_guest(rig.token("hall", 7));
  EXPECT_EQ(rig.room.seats.size(), 2U);
  stayer.session.leave(), restarted.session.leave();
  EXPECT_TRUE(rig.run_until([&] { return rig.host.idle(); }));
}

TEST(BusyRoom, IsAskedNothingUntilItIsFreeAndThenNeedsNoFurtherPacket) {
  SessionRig rig;
  rig.room.busy = true;
  Guest& guest = rig.invite(rig.token("hall"));
  rig.run(1);
  guest.stalled = true;
  rig.run(0.1);
  EXPECT_TRUE(rig.room.seats.empty());
  rig.room.busy = false;
  rig.frame();
  EXPECT_EQ(rig.room.seats.size(), 1U);
}

TEST(SessionEvents, NameThePlayerAndItsAddress) {
  SessionRig rig;
  std::vector<std::string> events;
  const auto note = [&](const SessionEvent& event) {
    events.push_back(std::to_string(static_cast<int>(event.kind)) + " " + std::string(reason_name(event.reason)) + " " +
                     std::to_string(event.user) + " " + std::string(event.room) + " " + std::string(event.address));
  };
  rig.host = must_have(SessionHost::create(*rig.transport, {.key = rig.key, .on_event = note}));
  ASSERT_FALSE(rig.host.open_room("hall", rig.room));
  const auto at_port = [&](Guest& guest, std::uint16_t port) -> Guest& {
    rig.udp.move(*guest.transport, {rig.address.host, port});
    return guest;
  };
  Guest& guest = at_port(rig.invite(rig.token("hall", 7)), 1);
  rig.run(0.5);
  at_port(guest, 2);
  rig.run(2);
  guest.session.leave();
  rig.end_of(guest);
  rig.end_of(at_port(rig.invite(rig.token("attic", 8)), 3));
  rig.end_of(at_port(rig.invite(must_have(mint_token(random_key(), {"hall", 9}))), 4));
  EXPECT_EQ(events, (std::vector<std::string>{"0 left 7 hall 127.0.0.1:1", "1 left 7 hall 127.0.0.1:2",
                                              "3 left 7 hall 127.0.0.1:2", "2 no_such_room 8 attic 127.0.0.1:3",
                                              "2 bad_token 0  127.0.0.1:4"}));
}

}  // namespace
}  // namespace fairshot::testing
