// Sessions on a transport that is not ENet.
#include <cstdlib>

#include "session_rig.hpp"
#include "support/memory_transport.hpp"

namespace {
bool counting_allocations = false;
std::size_t counted_allocations = 0;
}  // namespace

void* operator new(std::size_t size) {
  if (counting_allocations) ++counted_allocations;
  void* memory = std::malloc(size + 1);
  if (memory == nullptr) std::abort();
  return memory;
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace fairshot::testing {
namespace {

/// Leaves its queues out of the count of allocations.
struct UncountedTransport final : Transport {
  struct Pause {
    ~Pause() { counting_allocations = was_counting; }
    bool was_counting = std::exchange(counting_allocations, false);
  };

  PeerId dial() override { return queues.dial(); }
  std::optional<TransportEvent> poll() override { return queues.poll(); }
  void send(PeerId peer, Bytes packet) override {
    const Pause pause;
    queues.send(peer, packet);
  }
  void flush() override {}
  void close(PeerId peer) override { queues.close(peer); }

  MemoryTransport queues;
};

TEST(OwnTransport, CarriesASessionThatAllocatesNothingPerPacketAndRedialsWhenClosed) {
  UncountedTransport host_end, client_end;
  MemoryTransport::join(host_end.queues, client_end.queues);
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
  counting_allocations = true;
  run(10, bytes);
  EXPECT_GT(std::exchange(counted_allocations, 0), 0U) << "a handshake does allocate";
  received = 0;
  run(1000, bytes);
  run(100, {});
  counting_allocations = false;
  EXPECT_EQ(counted_allocations, 0U);
  EXPECT_EQ(received, 1000);

  host_end.close(1);
  run(10, bytes);
  EXPECT_EQ(session.status(), SessionClient::Status::seated);
  EXPECT_EQ(session.reconnections(), 1U);
  EXPECT_EQ(room.seats.size(), 1U);
}

}  // namespace
}  // namespace fairshot::testing
