// Parcels that no honest peer sends. A peer with a laxer description writes them.
#include <gtest/gtest.h>

#include "channels/channel_link.hpp"
#include "channels/message_codec.hpp"
#include "support/counting_memory.hpp"
#include "support/shooting_range.hpp"

namespace fairshot::detail {
namespace {

/// Whether the server takes all of a client's message without complaint, and how many messages it delivers.
std::pair<bool, int> offer(const Channel& clients, const Channel& servers, std::size_t size) {
  const Description lax{.channels = {clients}}, strict{.channels = {servers}};
  testing::CountingMemory memory;
  ChannelLink client(lax, Senders::clients, std::pmr::new_delete_resource()), server(strict, Senders::server, &memory);
  client.send(0, std::vector<std::byte>(size));
  std::pair result(true, 0);
  ParcelBuffer buffer;
  for (double now_s = 0; now_s < 10; now_s += 0.01) {
    if (const auto parcel = client.write(now_s, {}, 1000, buffer)) result.first &= server.receive(*parcel, -1, now_s);
    result.first &= server.deliver(-1, [&](ChannelId /*channel*/, Bytes /*message*/) { ++result.second; });
    if (const auto parcel = server.write(now_s, {}, 1000, buffer)) client.receive(*parcel, -1, now_s);
  }
  EXPECT_LT(memory.bytes_held, 80'000U);
  return result;
}

TEST(BadParcels, AreRefusedForTheirLengthOrDirection) {
  for (const bool reliable : {true, false}) {
    const Channel lax{.max_bytes = max_channel_message_bytes, .reliable = reliable}, strict{.reliable = reliable};
    EXPECT_EQ(offer(lax, strict, 1024), std::pair(true, 1));
    EXPECT_EQ(offer(lax, strict, 1025), std::pair(false, 0));
    EXPECT_EQ(offer(lax, strict, 500'000), std::pair(false, 0));
    EXPECT_EQ(offer(lax, {.reliable = reliable, .senders = Senders::server}, 10), std::pair(false, 0));
  }
}

TEST(BadParcels, CannotAcknowledgeWhatWasNeverSent) {
  const Description game{.channels = {{}}};
  ChannelLink server(game, Senders::server, std::pmr::new_delete_resource());
  EXPECT_FALSE(server.receive({.receipt = {.sequence = 1}, .heads = std::array<std::byte, 1>{}}, -1, 0));
  // Channel 0 has delivered no fragment, or one.
  EXPECT_TRUE(server.receive({.heads = std::array<std::byte, 5>{std::byte{0b011}}}, -1, 0));
  EXPECT_FALSE(server.receive({.heads = std::array<std::byte, 5>{std::byte{0b111}}}, -1, 0));
}

TEST(BadParcels, CannotGiveTheGameAStructOutsideItsRange) {
  const auto with_limit = [](double limit) {
    return testing::ShootingRange([=](Description& game) {
      game.channels = {{.message = record<testing::Pawn>({field("health", &testing::Pawn::health).range(0, limit)})}};
    });
  };
  const testing::ShootingRange lax = with_limit(1000), strict = with_limit(100);
  MessageCodec client(lax, Senders::clients, std::pmr::new_delete_resource());
  MessageCodec server(strict, Senders::server, std::pmr::new_delete_resource());
  EXPECT_TRUE(server.decode(0, *client.encode(0, message_of(testing::Pawn{.health = 100}))));
  EXPECT_FALSE(server.decode(0, *client.encode(0, message_of(testing::Pawn{.health = 101}))));
  EXPECT_FALSE(server.decode(0, {}));
}

}  // namespace
}  // namespace fairshot::detail
