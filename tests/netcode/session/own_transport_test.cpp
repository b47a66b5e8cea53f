// Sessions on a transport that is not ENet.
#include "session_rig.hpp"
#include "support/heap_count.inc"
#include "support/memory_transport.hpp"

namespace fairshot::testing {
namespace {

TEST(OwnTransport, CarriesASessionThatAllocatesNothingPerPacketAndRedialsWhenClosed) {
  MemoryTransport host_end, client_end;
  MemoryTransport::join(host_end, client_end);
  const SecretKey key = random_key();
  RecordingRoom room;
  SessionHost host = must_have(SessionHost::create(host_end, {key}));
  ASSERT_FALSE(host.open_room("hall", room));
  SessionClient session =
      must_have(SessionClient::create(client_end, {must_have(mint_token(key, {"hall", 0, 1})), RecordingRoom::game}));

  const std::vector<std::byte> bytes(500);
  double now_s = 0;
  int received = 0;
  const auto run = [&](int frames, Bytes packet) {
    for (int frame = 0; frame < frames; ++frame, now_s += 0.01) {
      host.receive(now_s, 0);
      const OutgoingPacket outgoing{0, packet};
      host.send(room, {&outgoing, 1});
      host.flush(now_s);
      while (session.receive(now_s)) ++received;
      session.send(packet);
      session.flush(now_s);
    }
  };
  std::int64_t& allocations = heap_count().allocations = 0;
  run(10, bytes);
  EXPECT_GT(std::exchange(allocations, 0), 0) << "a handshake does allocate";
  received = 0;
  run(1000, bytes);
  run(100, {});
  EXPECT_EQ(allocations, 0);
  EXPECT_EQ(received, 1000);

  host_end.close(1);
  run(10, bytes);
  EXPECT_EQ(session.status(), SessionClient::Status::seated);
  EXPECT_EQ(session.reconnections(), 1U);
  EXPECT_EQ(room.seats.size(), 1U);
}

}  // namespace
}  // namespace fairshot::testing
