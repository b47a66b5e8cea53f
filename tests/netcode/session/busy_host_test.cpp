// A host with enough players to read, open and seal their packets in batches.
#include <sodium.h>

#include "session/cipher.hpp"
#include "session_rig.hpp"

namespace fairshot::testing {
namespace {

TEST(Cipher, AgreesWithLibsodiumsOwnAtEverySizeAndRefusesAnyFlippedBit) {
  const SecretKey key = random_key();
  Random random({9});
  for (std::size_t size = 0; size <= max_packet_bytes; ++size) {
    std::vector<std::byte> payload(size), packet(size + seal_overhead_bytes), opened(size + 1);
    for (std::byte& each : payload) each = static_cast<std::byte>(random.next());
    packet[0] = static_cast<std::byte>(size), packet[1] = std::byte{7};
    std::vector<std::byte> expected = packet;
    const std::array<std::uint64_t, 2> nonce = {random.next(), 0};
    crypto_aead_chacha20poly1305_ietf_encrypt(reinterpret_cast<unsigned char*>(&expected[2]), nullptr,
                                              detail::as_chars(payload), size, detail::as_chars(packet), 2, nullptr,
                                              detail::as_chars(std::as_bytes(std::span(nonce))), key.bytes.data());
    detail::encrypt_packet(key, nonce[0], payload, packet);
    ASSERT_EQ(packet, expected) << size;
    ASSERT_TRUE(detail::decrypt_packet(key, nonce[0], packet, opened.data()));
    ASSERT_TRUE(std::equal(payload.begin(), payload.end(), opened.begin()));
    packet[random.below(packet.size())] ^= std::byte{1} << random.below(8);
    ASSERT_FALSE(detail::decrypt_packet(key, nonce[0], packet, opened.data())) << size;
  }
}

struct BackwardJobs final : JobSystem {
  std::size_t workers() const override { return 3; }
  void run(std::size_t count, const Job& job) override {
    ++runs;
    while (count-- > 0) job(count, count % 3);
  }
  int runs = 0;
};

TEST(BusyHost, KeepsEachPacketInOrderAndOnlyOnceHoweverJobsAreRun) {
  BackwardJobs jobs;
  SessionRig rig({}, {.max_connections = 8}, &jobs);
  Guest& guest = rig.seat_guest();
  rig.chatter.clear();
  rig.run(0.1);
  std::vector<std::vector<std::byte>> sent;
  std::vector<OutgoingPacket> outgoing;
  for (std::size_t size = 1; size <= max_packet_bytes; ++size) {
    outgoing.push_back({0, sent.emplace_back(size, static_cast<std::byte>(size))});
    guest.session.send(sent.back());
  }

  // Each datagram arrives twice.
  rig.udp.tap = [&](const Datagram& datagram) { return rig.udp.inject(datagram), true; };
  guest.session.flush(rig.udp.now_s);
  const int before = rig.room.seats[0].packets;
  rig.host.receive(rig.udp.now_s, rig.unix_s());
  EXPECT_EQ(rig.room.seats[0].packets - before, 1200);
  EXPECT_EQ(rig.room.seats[0].last_packet, sent.back());
  EXPECT_EQ(rig.host.statistics().replayed_packets, 1200U);
  EXPECT_GT(std::exchange(jobs.runs, 0), 0);

  rig.host.send(rig.room, outgoing);
  rig.host.flush(rig.udp.now_s);
  EXPECT_GT(jobs.runs, 0);
  std::vector<std::vector<std::byte>> received;
  while (const auto packet = guest.session.receive(rig.udp.now_s))
    received.emplace_back(packet->begin(), packet->end());
  EXPECT_TRUE(received == sent);
}

TEST(BusyHost, SeatsACrowdAtOnceWhileThoseWhoPlayLoseNothing) {
  SessionRig rig({.delay_s = 0.01, .jitter_s = 0.005});
  const auto seat_crowd = [&](int count) {
    while (count-- > 0) rig.invite(rig.token("hall"));
    return rig.run_until([&] { return std::ranges::all_of(rig.guests, &Guest::seated); }, 0.5);
  };
  const Guest& first = rig.seat_guest();
  ASSERT_TRUE(seat_crowd(20));
  const double start_s = rig.udp.now_s;
  const int down = first.packets, up = rig.room.seats[0].packets;
  ASSERT_TRUE(seat_crowd(60));
  const auto frames = static_cast<int>(std::lround((rig.udp.now_s - start_s) / SessionRig::frame_s));
  EXPECT_EQ(first.packets - down, frames);
  EXPECT_EQ(rig.room.seats[0].packets - up, frames);
}

TEST(BusyHost, AdmitsAFullMatchFromOneAddressByDefault) {
  SessionRig rig({}, {});
  rig.room.capacity = max_clients;
  rig.chatter.clear();
  while (rig.guests.size() < max_clients) {
    for (Guest& seated : rig.guests) seated.stalled = true;
    for (int i = 0; i < 128; ++i) rig.invite(rig.token("hall"));
    ASSERT_TRUE(rig.run_until([&] { return rig.room.seats.size() == rig.guests.size(); }, 1));
  }
  EXPECT_EQ(rig.host.statistics().connections, max_clients);
}

}  // namespace
}  // namespace fairshot::testing
