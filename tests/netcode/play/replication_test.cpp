#include <gtest/gtest.h>

#include "support/counting_memory.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

TEST(Views, InterpolationNeverStarvesUnderJitter) {
  for (const int snapshot_hz : {20, 60, 128}) {
    RangeMatch match(
        {.settings = {.policy = Policy::rewind, .tick_hz = std::max(60, snapshot_hz), .snapshot_hz = snapshot_hz}});
    RangePlayer& player = match.join({}, 0.1);
    player.down.jitter_s = player.up.jitter_s = 0.01;
    match.place({.velocity = {50, 0, 0}});
    match.play(3);
    const std::uint64_t at_start = player.client.statistics().starved_ticks;
    match.play(15);
    EXPECT_EQ(player.client.statistics().starved_ticks, at_start) << snapshot_hz;
    EXPECT_LT(player.client.statistics().view_delay_ms, 100 + 1000 / snapshot_hz + 110);
    player.down.loss = 1;
    match.play(0.5);
    EXPECT_GT(player.client.statistics().starved_ticks, at_start);
  }
}

// Under 20 m/s^2 a straight line would be 0.9 m off after 300 ms.
TEST(Views, OthersAreCarriedToThePresentByTheGamesPhysicsAtAnyFrameRate) {
  for (const double frame_hz : {24.0, 60.0, 240.0}) {
    RangeMatch match;
    RangePlayer& player = match.join({}, 0.3);
    player.frame_s = 1 / frame_hz;
    const EntityId other = match.place({.position = {1e5, 0, 0}, .push = 20});
    match.play(2);
    player.after_frame = [&] {
      const auto at = [](double n) { return 20 * n * (n + 1) / 2 / 3600; };
      const auto tick = static_cast<double>(player.client.tick());
      EXPECT_NEAR(player.drawn(other)->pose.position.y, std::lerp(at(tick - 1), at(tick), player.client.fraction()),
                  2e-3);
      EXPECT_EQ(player.drawn(other)->pose.position.x, 1e5);
    };
    match.play(1);
  }
}

TEST(Views, ACorrectionFadesEvenlyInTheSetTime) {
  for (const int fade_ticks : {1, 6}) {
    RangeMatch match({.settings = {.fade_ms = fade_ticks == 1 ? 0 : 100.0}});
    EntityId other;
    std::vector<double> steps;
    double last_y = 0;
    match.join({}, 0.1, {.on_tick = [&](const Client& client) {
                 for (const EntityView& entity : client.tick_entities()) {
                   const double y = entity.as<Pawn>().position.y;
                   if (entity.id == other && y != last_y) steps.push_back(y - std::exchange(last_y, y));
                 }
               }});
    other = match.place({.position = {10, 0, 0}});
    match.play(1);
    match.server.world().edit_as<Pawn>(other)->position.y = 1.5;
    match.play(1);
    EXPECT_EQ(steps.size(), fade_ticks);
    EXPECT_EQ(last_y, 1.5);
  }
}

TEST(Snapshots, ALossyLinkGetsTwiceAsManyUnlessItIsQueueing) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.1);
  const auto snapshots_a_second = [&] {
    match.play(4);
    const std::uint64_t before = match.server.statistics(player.id).packets_sent;
    match.play(2);
    return static_cast<double>(match.server.statistics(player.id).packets_sent - before) / 2;
  };
  EXPECT_NEAR(snapshots_a_second(), 30, 1);
  player.down.loss = 0.4;
  EXPECT_NEAR(snapshots_a_second(), 60, 1);
  player.down.delay_s += 0.15;
  EXPECT_NEAR(snapshots_a_second(), 30, 1);
}

TEST(Snapshots, EachFieldReachesItsAudienceOnly) {
  RangeMatch match;
  RangePlayer& owner = match.join({.position = {0.12345678, 0, 0}, .ammunition = 17, .secret = 5});
  RangePlayer& other = match.join({.position = {0, 20, 0}});
  match.play(1);
  EXPECT_EQ(owner.drawn(owner.pawn)->as<Pawn>().position.x, 0.12345678);
  EXPECT_EQ(owner.drawn(owner.pawn)->as<Pawn>().ammunition, 17);
  EXPECT_EQ(owner.drawn(owner.pawn)->as<Pawn>().secret, 0);
  EXPECT_EQ(other.drawn(owner.pawn)->as<Pawn>().position.x, 126.0 / 1024);
  EXPECT_EQ(other.drawn(owner.pawn)->as<Pawn>().ammunition, 1000);
  EXPECT_EQ(other.drawn(owner.pawn)->owner, owner.id);
  EXPECT_EQ(other.drawn(owner.pawn)->as<Pawn>().secret, 0);
}

// Each snapshot holds a part of the world, and at 5 frames a second several arrive for each frame.
TEST(Snapshots, AWorldOfManyDatagramsArrivesWholeAndNoEntityStarves) {
  RangeMatch match;
  std::vector<EntityId> crowd(800);
  for (EntityId& each : crowd) each = match.place({.position = {match.random.uniform(-3e4, 3e4), 100, 0}});
  match.play(0.5);
  RangePlayer& player = match.join({}, 0.1);
  player.frame_s = 0.2;
  player.down.loss = 0.2;
  match.play(5);
  ASSERT_EQ(player.client.frame().size(), crowd.size() + 1);
  for (const EntityId each : crowd) match.server.world().edit_as<Pawn>(each)->health = 42;
  match.play(4);
  for (const EntityId each : crowd) ASSERT_EQ(player.drawn(each)->as<Pawn>().health, 42);
  EXPECT_LE(match.largest_packet_bytes, max_packet_bytes);
}

TEST(Snapshots, ClientsConvergeOnEntitiesThatComeAndGoUnderLoss) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    RangeMatch match({.settings = {.policy = static_cast<Policy>(seed % 4)}});
    match.random = Random({seed});
    RangePlayer& player = match.join({}, 0.2);
    player.up = player.down = {.delay_s = 0.1, .jitter_s = 0.04, .loss = 0.5};
    std::vector<EntityId> alive;
    match.game.on_world_step = [&](World& world) {
      if (match.random.chance(0.3)) alive.push_back(match.place({.health = static_cast<int>(world.moment().tick)}));
      if (alive.empty() || !match.random.chance(0.28)) return;
      std::swap(alive[match.random.below(alive.size())], alive.back());
      world.remove(alive.back());
      alive.pop_back();
    };
    match.play(6);
    player.down.held_until_s = match.now_s + 6;
    player.down.loss = 1;
    match.play(6);
    player.down.loss = 0.5;
    match.play(2);
    match.game.on_world_step = nullptr;
    match.play(3);
    ASSERT_EQ(player.client.frame().size(), alive.size() + 1) << seed;
    for (const EntityId each : alive) EXPECT_EQ(player.drawn(each)->as<Pawn>().health, match.truth(each).health);
  }
}

TEST(Snapshots, AHiddenEntityIsNotSentNorAreItsRoundsAndEffects) {
  RangeMatch match;
  RangePlayer& seeker = match.join({}, 0.1);
  RangePlayer& hider = match.join({.position = {0, 50, 0}}, 0.1);
  match.play(1);
  match.game.hidden = hider.pawn;
  hider.input = {.weapon = shell, .fire = 1};
  match.play(1);
  EXPECT_EQ(seeker.drawn(hider.pawn), nullptr);
  EXPECT_NE(hider.drawn(hider.pawn), nullptr);
  EXPECT_EQ(seeker.rounds_seen + seeker.effects.size(), 0);
  match.game.hidden = EntityId{};
  match.play(0.5);
  EXPECT_NE(seeker.drawn(hider.pawn), nullptr);
}

TEST(Seats, ControlCanChangeHands) {
  RangeMatch match;
  RangePlayer& first = match.join({}, 0.1);
  RangePlayer& second = match.join({.position = {0, 50, 0}}, 0.1);
  match.play(1);
  match.server.world().set_owner(first.pawn, second.id);
  match.play(0.5);
  first.input.fire = second.input.fire = 1;
  match.play(0.5);
  EXPECT_TRUE(first.fired.empty());
  EXPECT_EQ(second.fired.size(), 2);
  EXPECT_EQ(match.fired.size(), 2);
  EXPECT_EQ(first.drawn(first.pawn)->owner, second.id);
}

TEST(Seats, ANewClientTakesOverASeat) {
  RangeMatch match;
  RangePlayer& player = match.join({.health = 61}, 0.1);
  match.play(1);
  player.input.fire = 1;
  match.play(1);
  player.client = *Client::create(player.game);
  match.server.restart_client(player.id);
  match.play(1);
  player.input.fire = 1;
  match.play(1);
  EXPECT_EQ(player.drawn(player.pawn)->as<Pawn>().health, 61);
  EXPECT_EQ(match.fired.size(), 2);
}

TEST(Seats, AClientAdoptsTheSettingsOrRefusesAnotherGame) {
  RangeMatch match({.settings = {.policy = Policy::rewind, .tick_hz = 50, .fade_ms = 33.5}, .seed = 99});
  RangePlayer& same = match.join({});
  RangePlayer& other = match.join({});
  other.game.described.types[0].fields[0].step = 0.01;
  match.play(0.5);
  EXPECT_EQ(same.client.status(), Client::Status::playing);
  EXPECT_EQ(same.client.settings().tick_hz, 50);
  EXPECT_EQ(same.client.settings().fade_ms, 33.5);
  EXPECT_EQ(same.client.seed(), 99);
  EXPECT_EQ(other.client.status(), Client::Status::refused);
  EXPECT_NE(other.client.refusal().find("description"), std::string::npos);
}

TEST(Messages, ArriveOnceAndInOrderBothWaysAtHalfLoss) {
  RangeMatch match;
  RangePlayer& player = match.join({});
  player.up = player.down = {.delay_s = 0.1, .jitter_s = 0.03, .loss = 0.5};
  std::vector<Packet> sent;
  for (int i = 0; i < 200; ++i) {
    sent.emplace_back(i == 0 ? max_message_bytes : match.random.below(200), static_cast<std::byte>(i));
    ASSERT_TRUE(player.client.send_message(sent.back()));
    ASSERT_TRUE(match.server.send_message(player.id, sent.back()));
  }
  EXPECT_FALSE(player.client.send_message(Packet(max_message_bytes + 1)));
  match.play(20);
  EXPECT_EQ(player.messages, sent);
  EXPECT_EQ(match.messages, sent);
}

TEST(Memory, ComesFromTheHookAndStopsGrowing) {
  CountingMemory memory, stray;
  std::pmr::memory_resource* const usual = std::pmr::set_default_resource(&stray);
  {
    RangeMatch match({.hooks = {.memory = &memory}});
    RangePlayer& shooter = match.join({}, 0.1, {.hooks = {.memory = &memory}});
    match.place({.position = {300, 0, 0}, .turret_radps = 1});
    shooter.input.trigger = true;
    match.play(10);
    const std::size_t warmed_up = memory.allocations;
    match.play(10);
    EXPECT_GT(match.hits.size(), 1000);
    EXPECT_GT(warmed_up, 0);
    EXPECT_EQ(memory.allocations, warmed_up);
  }
  std::pmr::set_default_resource(usual);
  EXPECT_EQ(memory.bytes_held, 0);
  EXPECT_EQ(stray.allocations, 0);
}

TEST(Memory, APausedClientThatGoesOnReceivingStopsGrowing) {
  CountingMemory memory;
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.1, {.hooks = {.memory = &memory}});
  const EntityId other = match.place({.position = {300, 0, 0}});
  match.play(1);
  player.next_frame_s = match.now_s + 40;
  match.play(10);
  const std::size_t held = memory.bytes_held;
  match.server.world().edit_as<Pawn>(other)->health = 42;
  match.play(29.9);
  EXPECT_EQ(memory.bytes_held, held);
  match.play(0.11);
  EXPECT_EQ(player.drawn(other)->as<Pawn>().health, 42);
}

TEST(Descriptions, MistakesAreNamed) {
  const auto complaint = [](const std::function<void(Description&)>& spoil) {
    ShootingRange game;
    spoil(game.described);
    return Server::create(game).error();
  };
  EXPECT_EQ(complaint([](Description&) {}), "");
  EXPECT_NE(complaint([](Description& game) { game.types[0].priority = INFINITY; }).find("priority must be finite"),
            std::string::npos);
  EXPECT_EQ(complaint([](Description& game) { game.types[0].fields[0].role = Role::none; }),
            "game range: type pawn: no field has the role position, which its hull needs");
  EXPECT_EQ(complaint([](Description& game) { game.types[0].fields.push_back(field("again", &Pawn::push)); }),
            "game range: type pawn: field again: it overlaps another field");
  EXPECT_NE(complaint([](Description& game) {
              game.types[0].fields[0].step = 1e-6;
            }).find("field position: its range holds more"),
            std::string::npos);
  EXPECT_NE(complaint([](Description& game) { game.input.fields[3].max = 300; }).find("input: field weapon"),
            std::string::npos);
  ShootingRange game;
  EXPECT_EQ(Server::create(game, {.settings = {.tick_hz = 0}}).error(), "the setting tick_hz must be from 10 to 256");
}

}  // namespace
}  // namespace fairshot::testing
