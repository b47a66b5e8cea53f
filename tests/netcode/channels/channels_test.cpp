// Messages on channels, between a real server and real clients.
#include <gmock/gmock.h>

#include <numeric>

#include "support/counting_memory.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

struct Order {
  std::int32_t item = 0;
  float price = 0;
  EntityId buyer;
  Text<20> note;
};

enum TestChannel : ChannelId { bulk, chat, voice, orders, news };

void add_channels(Description& game) {
  game.channels = {{.name = "bulk", .max_bytes = max_channel_message_bytes},
                   {.name = "chat", .priority = 1},
                   {.name = "voice", .max_bytes = 100'000, .reliable = false},
                   {.name = "orders",
                    .message = record<Order>({field("item", &Order::item).range(0, 99),
                                              field("price", &Order::price).range(0, 500).precision(0.25),
                                              field("buyer", &Order::buyer), field("note", &Order::note)})},
                   {.name = "news",
                    .max_bytes = max_channel_message_bytes,
                    .senders = Senders::server,
                    .priority = 1,
                    .share = 0.75F}};
}

using ChannelMatch = BasicRangeMatch<AmendedRange<add_channels>>;

Packet noise(std::size_t size, std::uint64_t seed) {
  Random random({seed});
  Packet bytes(size);
  for (std::byte& each : bytes) each = static_cast<std::byte>(random.next());
  return bytes;
}

/// One player, who has been playing for a while.
struct Talk {
  Talk(double rtt_s, double loss, std::uint64_t seed = 1, const ServerConfig& config = {})
      : match(config), player(match.join({}, rtt_s, {.hooks = config.hooks})) {
    match.random = Random({seed});
    match.step_s = 1.0 / 300;
    player.up.loss = player.down.loss = loss;
    player.up.jitter_s = player.down.jitter_s = rtt_s / 40;
    match.game.on_message = [this](World& /*world*/, const Message& message) {
      EXPECT_EQ(message.sender, player.id);
      at_server[message.channel].emplace_back(message.bytes.begin(), message.bytes.end());
    };
    match.play(3);
  }
  ~Talk() {
    EXPECT_LE(match.largest_packet_bytes, max_packet_bytes);
    EXPECT_FALSE(match.server.validate() || player.client.validate());
    const Violations seen = match.server.statistics(player.id).violations;
    EXPECT_EQ(seen.malformed_packets + seen.flood_packets + seen.out_of_range_inputs, 0U);
  }

  bool send(bool upstream, ChannelId channel, Bytes message) {
    return upstream ? player.client.send(channel, message) : match.server.world().send(player.id, channel, message);
  }
  std::vector<Packet>& arrived(bool upstream, ChannelId channel) {
    return (upstream ? at_server : player.received)[channel];
  }
  /// Returns how long a message took.
  double transfer(bool upstream, ChannelId channel, std::size_t size) {
    const Packet message = noise(size, size);
    EXPECT_TRUE(send(upstream, channel, message));
    const double start_s = match.now_s;
    while (arrived(upstream, channel).empty() && match.now_s < start_s + 200) match.play(0.01);
    EXPECT_TRUE(std::exchange(arrived(upstream, channel), {}) == std::vector<Packet>{message});
    return match.now_s - start_s;
  }

  ChannelMatch match;
  ChannelMatch::RangePlayer& player;
  std::map<ChannelId, std::vector<Packet>> at_server;
};

TEST(Channels, DeliverReliableMessagesOnceAndInOrderOverAnyLink) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random({seed, 7});
    Talk talk(0.02 + 0.04 * static_cast<double>(seed), 0.15 * static_cast<double>(seed % 4), seed);
    talk.player.up.jitter_s = talk.player.down.jitter_s = 0.03;
    std::map<std::pair<bool, ChannelId>, std::vector<Packet>> sent;
    for (int i = 0; i < 120; ++i) {
      const bool upstream = random.chance(0.5);
      const ChannelId channel = random.chance(0.3) ? bulk : chat;
      // Among them are empty ones, and those that just fill their fragments.
      const std::size_t size = random.chance(0.3) ? 220 * random.below(4) : random.below(channel == bulk ? 5000 : 300);
      ASSERT_TRUE(talk.send(upstream, channel, sent[{upstream, channel}].emplace_back(noise(size, random.next()))));
      if (i == 60) talk.player.up.drop_next = talk.player.down.drop_next = 100;
      talk.match.play(0.03);
    }
    talk.match.play(25);
    for (const auto& [way, messages] : sent) EXPECT_TRUE(talk.arrived(way.first, way.second) == messages) << seed;
  }
}

TEST(Channels, DeliverUnreliableMessagesWholeAndInOrderOrNotAtAll) {
  for (const bool upstream : {false, true}) {
    Talk talk(0.1, 0.2);
    std::vector<Packet> sent;
    for (int i = 0; i < 300; ++i) {
      ASSERT_TRUE(talk.send(upstream, voice, sent.emplace_back(noise(i % 10 == 0 ? 1500 : 60, i))));
      talk.match.play(0.03);
    }
    talk.match.play(1);
    auto next = sent.begin();
    for (const Packet& message : talk.arrived(upstream, voice)) {
      next = std::find(next, sent.end(), message);
      ASSERT_TRUE(next++ != sent.end());
    }
    EXPECT_NEAR(static_cast<double>(talk.arrived(upstream, voice).size()), 0.77 * 300, 25);
    Talk(0.1, 0).transfer(upstream, voice, 100'000);
  }
}

TEST(Channels, CarryAStructAtItsPrecision) {
  Talk talk(0.1, 0.2);
  for (const bool upstream : {false, true}) {
    ASSERT_TRUE(talk.send(upstream, orders, message_of(Order{42, 19.8F, {7, 3}, Text<20>("no onions")})));
    talk.match.play(2);
    ASSERT_EQ(talk.arrived(upstream, orders).size(), 1U);
    const Message message{.bytes = talk.arrived(upstream, orders)[0]};
    EXPECT_EQ(message.as<Order>().item, 42);
    EXPECT_EQ(message.as<Order>().note.view(), "no onions");
    EXPECT_EQ(message.as<Order>().price, 19.75F);
    EXPECT_EQ(message.as<Order>().buyer, (EntityId{7, 3}));
  }
}

TEST(Channels, TellTheGameOfItsMistakes) {
  Talk talk(0.1, 0);
  const auto refusal = [&](ChannelId channel, Bytes message) {
    return talk.send(true, channel, message) ? "" : talk.player.game.refusal;
  };
  EXPECT_THAT(refusal(9, {}), HasSubstr("no such channel"));
  EXPECT_THAT(refusal(news, {}), HasSubstr("only the server"));
  EXPECT_THAT(refusal(chat, Packet(1025)), HasSubstr("max_bytes"));
  EXPECT_THAT(refusal(orders, Packet(3)), HasSubstr("struct"));
  EXPECT_THAT(refusal(orders, message_of(Order{.item = 100})), HasSubstr("field item"));
  EXPECT_THAT(refusal(orders, message_of(Order{.price = NAN})), HasSubstr("field price"));
  EXPECT_FALSE(talk.match.server.world().send(5, chat, {}));

  const auto fault = [](auto change) {
    ShootingRange game(add_channels);
    const std::uint64_t before = fingerprint(game.described);
    change(game.described);
    return check(game.described).value_or(Error{fingerprint(game.described) != before ? "differs" : ""}).message;
  };
  EXPECT_THAT(fault([](Description& game) { ++game.channels[bulk].max_bytes; }), HasSubstr("channel bulk: max_bytes"));
  EXPECT_THAT(fault([](Description& game) { game.channels[chat].share = 0; }), HasSubstr("channel chat: share"));
  EXPECT_THAT(fault([](Description& game) { game.channels[orders].message.fields[0].role = Role::alive; }),
              HasSubstr("field item"));
  EXPECT_EQ(fault([](Description& game) { game.channels[chat].reliable = false; }), "differs");
  EXPECT_EQ(fault([](Description& game) { game.channels[chat].priority = 5; }), "");
}

TEST(Channels, KeepWhatAClientSendsBeforeItsWelcome) {
  ChannelMatch match;
  ChannelMatch::RangePlayer& player = match.join({}, 0.2);
  match.game.on_message = [](World& world, const Message& message) { world.broadcast(message.channel, message.bytes); };
  ASSERT_TRUE(player.client.send(chat, noise(20, 1)));
  match.play(1.5);
  EXPECT_TRUE(player.received[chat] == std::vector<Packet>{noise(20, 1)});
}

TEST(Channels, DeliverAReliableMessageAfterTheEntityThatItNames) {
  Talk talk(0.1, 0.4);
  int count = 0;
  talk.player.after_frame = [&] {
    for (const Message& message : talk.player.client.received()) {
      ++count;
      EXPECT_NE(talk.player.drawn(message.as<Order>().buyer), nullptr);
    }
  };
  for (int i = 0; i < 40; ++i) {
    talk.send(false, orders, message_of(Order{.buyer = talk.match.place({.position = {10.0 * i, 50, 0}})}));
    talk.match.play(0.11);
  }
  talk.match.play(3);
  EXPECT_EQ(count, 40);
}

TEST(Channels, GiveWayByPriorityAndShare) {
  Talk talk(0.1, 0);
  for (int i = 0; i < 1000; ++i) {
    for (const ChannelId channel : {bulk, news}) ASSERT_TRUE(talk.send(false, channel, Packet(1000)));
  }
  talk.match.play(3);
  const auto count = [&](ChannelId channel) { return static_cast<double>(talk.arrived(false, channel).size()); };
  EXPECT_NEAR(count(news) / (count(news) + count(bulk)), 0.75, 0.03);
  // One way, and a snapshot.
  EXPECT_LT(talk.transfer(false, chat, 100), 0.05 + 0.07);
  EXPECT_LT(count(news), 1000);
}

TEST(Channels, Carry20KilobytesInASecondAndAHalf) {
  for (const auto& [rtt_s, loss, limit_s] : {std::tuple(0.2, 0.2, 1.5), {0.1, 0.2, 1.5}, {0.2, 0.5, 3.5}}) {
    for (const bool upstream : {false, true}) {
      std::vector<double> times_s;
      times_s.reserve(20);
      for (std::uint64_t seed = 0; seed < 20; ++seed)
        times_s.push_back(Talk(rtt_s, loss, seed).transfer(upstream, bulk, 20'000));
      std::ranges::sort(times_s);
      std::printf("20 KB %s, %g s, %g lost: median %.2f s, worst %.2f s\n", upstream ? "up" : "down", rtt_s, loss,
                  times_s[10], times_s.back());
      EXPECT_LT(times_s.back(), limit_s);
    }
  }
}

TEST(Channels, Carry20KilobytesAsSoonAgainAndAgainBesideChatter) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Talk talk(0.2, 0, seed);
    talk.player.up.jitter_s = talk.player.down.jitter_s = 0.01;
    int frame = 0;
    talk.player.after_frame = [&] {
      if (++frame % 4 == 0) talk.send(false, voice, Packet(20));
    };
    // The link turns lossy while the channels are never idle.
    talk.match.play(1);
    talk.player.up.loss = talk.player.down.loss = 0.2;
    talk.match.play(3);
    std::vector<double> times_s;
    for (int i = 0; i < 25; ++i, talk.match.play(0.7)) times_s.push_back(talk.transfer(false, bulk, 20'000));
    std::ranges::sort(times_s);
    std::printf("20 KB again and again: median %.2f s, worst %.2f s\n", times_s[12], times_s.back());
    EXPECT_LT(times_s.back(), 1.5);
  }
}

TEST(Channels, CarryAMegabyte) {
  for (const auto& [rtt_s, loss] : {std::pair(0.2, 0.0), {0.2, 0.2}, {0.1, 0.2}, {0.2, 0.5}}) {
    for (const bool upstream : {false, true}) {
      const double time_s = Talk(rtt_s, loss).transfer(upstream, bulk, max_channel_message_bytes);
      std::printf("1 MB %s, %g s, %g lost: %.1f s\n", upstream ? "up" : "down", rtt_s, loss, time_s);
      EXPECT_LT(time_s * (1 - loss), upstream ? 35 : 15);
      // At 2,000 kbit/s.
      EXPECT_GT(time_s, 4.19);
    }
  }
}

/// The mean time from a hit's prediction to its confirmation, in the first second of each of many transfers.
double confirmation_delay_s(double rtt_s, double loss, std::size_t message_bytes) {
  Talk talk(rtt_s, loss);
  talk.match.place({.position = {20, 0, 0}});
  talk.match.play(1);
  std::map<Key, double> predicted_s;
  std::vector<double> delays_s;
  talk.player.after_frame = [&] {
    for (const HitEvent& hit : talk.player.client.hits()) {
      if (hit.verdict == Verdict::predicted) predicted_s[hit.round] = talk.match.now_s;
      if (hit.was_predicted) delays_s.push_back(talk.match.now_s - predicted_s.at(hit.round));
    }
  };
  for (int i = 0; i < 15; ++i) {
    for (const bool upstream : {false, true}) talk.send(upstream, bulk, Packet(message_bytes, std::byte{1}));
    talk.player.input = {.weapon = beam, .trigger = true};
    talk.match.play(1);
    talk.player.input.trigger = false;
    talk.match.play(2);
  }
  EXPECT_GT(delays_s.size(), 800U);
  return std::accumulate(delays_s.begin(), delays_s.end(), 0.0) / static_cast<double>(delays_s.size());
}

TEST(Channels, DoNotDelayConfirmations) {
  for (const auto& [rtt_s, loss] : {std::pair(0.2, 0.2), {0.1, 0.2}, {0.2, 0.5}}) {
    const double alone_s = confirmation_delay_s(rtt_s, loss, 0), beside_s = confirmation_delay_s(rtt_s, loss, 20'000);
    std::printf("confirmation, %g s, %g lost: %.3f s alone, %.3f s beside 20 KB\n", rtt_s, loss, alone_s, beside_s);
    EXPECT_LT(beside_s, alone_s + 1.0 / 30);
  }
}

TEST(Channels, DoNotTakeJitterForAQueue) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Talk talk(0.2, 0.2, seed);
    talk.player.up.jitter_s = talk.player.down.jitter_s = 0.03;
    const double time_s = talk.transfer(false, bulk, 300'000);
    std::printf("300 KB with jitter: %.1f s\n", time_s);
    EXPECT_LT(time_s, 15) << seed;
  }
}

TEST(Channels, TakeOnlyWhatANarrowLinkHasToSpare) {
  for (const auto& [bytes_per_s, max_queue_s] : {std::pair(32'000.0, 10.0), {125'000, 10}, {64'000, 0.03}}) {
    for (const bool upstream : {false, true}) {
      Talk talk(0.1, 0);
      Path& path = upstream ? talk.player.up : talk.player.down;
      path.bytes_per_s = bytes_per_s, path.max_queue_s = max_queue_s;
      double queued_s = 0, worst_s = 0, lost = 0, frames = 0;
      talk.player.after_frame = [&] {
        const double queue_s = std::max(0.0, path.busy_until_s - talk.match.now_s);
        const ClientStatistics link = talk.player.client.statistics();
        queued_s += queue_s, worst_s = std::max(worst_s, queue_s), ++frames;
        lost += upstream ? link.loss_up : link.loss_down;
      };
      const double time_s = talk.transfer(upstream, bulk, 500'000);
      std::printf("%g B/s %s: %.1f s, queue %.3f s, at most %.3f s, %.2f lost\n", bytes_per_s, upstream ? "up" : "down",
                  time_s, queued_s / frames, worst_s, lost / frames);
      EXPECT_LT(queued_s / frames, 0.06);
      EXPECT_LT(worst_s, 0.4);
      EXPECT_LT(lost / frames, 0.15);
      EXPECT_GT(500'000 / time_s, 0.35 * bytes_per_s);
    }
  }
}

TEST(Channels, AllocateNothingInSteadyUseAndHoldLittleForASilentPeer) {
  CountingMemory memory;
  Talk talk(0.1, 0.1, 1, {.hooks = {.memory = &memory}});
  const auto chatter = [&](int count) {
    for (int i = 0; i < count; ++i, talk.match.play(0.1)) {
      for (const bool upstream : {false, true}) talk.send(upstream, chat, Packet(100));
    }
  };
  chatter(200);
  const std::size_t allocations = memory.allocations, bytes = memory.bytes_held;
  chatter(50);
  EXPECT_EQ(memory.allocations, allocations);

  talk.player.up.loss = 1;
  int accepted = 0;
  while (accepted < 100'000 && talk.send(false, chat, {})) ++accepted;
  EXPECT_LT(accepted, 3000);
  EXPECT_LT(memory.bytes_held, bytes + 256 * 1024);
}

}  // namespace
}  // namespace fairshot::testing
