// A playback against what its viewer really drew, and clients that only watch.
#include "fairshot/playback.hpp"

#include <gtest/gtest.h>

#include "netcode/interaction/yard.hpp"
#include "support/counting_memory.hpp"

namespace fairshot::testing {
namespace {

constexpr ChannelId kill_cam = 0;

class FilmedRange : public ShootingRange {
 public:
  FilmedRange() {
    described.playback_s = 5;
    described.channels = {{.name = "kill-cam", .max_bytes = 1 << 20},
                          {.name = "short", .max_bytes = 4000},
                          {.name = "lossy", .reliable = false}};
  }
  void message_refused(ChannelId /*channel*/, std::string_view why) const override { refusal = why; }
  bool hides_entities() const override { return hides; }
  bool visible(const World& /*world*/, ClientId viewer, const EntityView& entity) override {
    return viewer != blind || entity.id != hidden;
  }

  bool hides = false;
  ClientId blind = no_client;
  mutable std::string refusal;
};

/// A shooter, a victim who weaves, and a bystander, at 200 ms with 20% loss and jitter.
class Duel {
 public:
  using Screen = std::map<EntityId, Pawn>;
  struct Seat {
    std::optional<Client> client;
    ClientId id = no_client;
    EntityId pawn;
    Path up, down;
    PawnInput input;
    std::map<Tick, Screen> drawn;
    std::vector<Key> fired, seen_hits;
    std::vector<Packet> received;
  };

  explicit Duel(const Settings& settings = {}, bool hides = false)
      : server(*Server::create(game, {.settings = settings, .hooks = {&memory}})) {
    game.hides = hides;
    for (const Vec3d position : {Vec3d{}, Vec3d{60, 0, 0}, Vec3d{0, 80, 0}}) {
      Seat& seat = join(0.2);
      const Pawn pawn{.position = position};
      seat.pawn = server.world().spawn(0, &pawn, seat.id);
    }
  }

  Seat& join(double rtt_s) {
    Seat& seat = seats.emplace_back();
    const auto note = [&seat](const Client& client) {
      for (const EntityView& entity : client.tick_entities()) seat.drawn[client.tick()][entity.id] = entity.as<Pawn>();
    };
    seat.client = *Client::create(game, {.on_tick = note});
    seat.id = server.add_client();
    seat.up = seat.down = {.delay_s = rtt_s / 2, .jitter_s = 0.015, .loss = 0.2};
    return seat;
  }

  void play(double duration_s) {
    for (const double end_s = now_s + duration_s; now_s < end_s; now_s += 1.0 / 60) {
      server.update(now_s);
      for (const OutgoingPacket& packet : server.outgoing())
        seats[packet.client].down.send(packet.bytes, now_s, random);
      for (Seat& seat : seats) play_frame(seat);
    }
  }

  /// The shooter's view, as the victim is sent it.
  Playback film(PlaybackRequest request, ChannelId channel = kill_cam) {
    request.viewer = seats[0].id;
    seats[1].received.clear();
    EXPECT_TRUE(server.world().send_playback(seats[1].id, channel, request));
    for (int i = 0; i < 600 && seats[1].received.empty(); ++i) play(0.01);
    Result<Playback> playback = Playback::create(game, *seats[1].client, seats[1].received.at(0));
    if (!playback) throw std::runtime_error(playback.error());
    return std::move(*playback);
  }

  FilmedRange game;
  CountingMemory memory;
  Server server;
  std::deque<Seat> seats;
  double now_s = 0;
  Random random{1};

 private:
  void steer(Seat& seat) {
    const auto frame = seat.client->frame();
    const auto own = std::ranges::find(frame, seat.pawn, &Drawn::id),
               victim = std::ranges::find(frame, seats[1].pawn, &Drawn::id);
    if (own == frame.end() || victim == frame.end()) return;
    if (random.chance(0.08)) seat.input.push = static_cast<float>(random.uniform(-12, 12)) - own->as<Pawn>().velocity.y;
    seat.input.turret_radps = seat.input.push / 8;
    if (seat.id != 0 || !random.chance(0.1)) return;
    seat.input.aim = Vec3f(normalised(victim->pose.position - own->pose.position));
    seat.input.weapon = random.chance(0.5) ? beam : bullet;
    seat.input.fire = 1;
  }

  void play_frame(Seat& seat) {
    Client& client = *seat.client;
    seat.down.deliver(now_s, [&](Bytes packet) { client.receive(packet, now_s); });
    steer(seat);
    client.update(now_s, seat.pawn ? &seat.input : nullptr);
    seat.input.fire = 0;
    if (!client.outgoing().empty()) seat.up.send(client.outgoing(), now_s, random);
    seat.up.deliver(now_s, [&](Bytes packet) { server.receive(seat.id, packet, now_s); });
    for (const FiredRound& round : client.fired()) seat.fired.push_back(round.key);
    for (const HitEvent& hit : client.hits()) {
      if (hit.verdict == Verdict::confirmed && hit.was_predicted) seat.seen_hits.push_back(hit.round);
    }
    for (const Message& message : client.received())
      seat.received.emplace_back(message.bytes.begin(), message.bytes.end());
  }
};

class EachView : public ::testing::TestWithParam<Settings> {};
INSTANTIATE_TEST_SUITE_P(Playback, EachView,
                         ::testing::Values(Settings{}, Settings{.view_delay_ms = 110, .view_lead_ms = 150},
                                           Settings{.policy = Policy::rewind},
                                           Settings{.policy = Policy::none, .snapshot_hz = 20}));

TEST_P(EachView, ShowsWhatTheViewerDrewAtEveryTick) {
  Duel duel(GetParam());
  duel.play(9);
  const Pawn passer_by{.position = {0, -30, 0}, .velocity = {3, 0, 0}};
  const EntityId passing = duel.server.world().spawn(0, &passer_by);
  duel.play(1);
  duel.server.world().respawn(duel.seats[2].pawn, Pawn{.position = {0, 200, 0}});
  duel.play(1);
  duel.server.world().remove(passing);
  duel.play(2);
  const Tick asked_at = duel.server.tick();
  const Playback playback = duel.film({.before_s = 4.5, .after_s = 0.5});
  RecordProperty("bytes", static_cast<int>(duel.seats[1].received[0].size()));
  RecordProperty("wait_ticks", static_cast<int>(duel.server.tick() - playback.last_tick()));
  ASSERT_EQ(playback.first_tick(), asked_at - 270);
  ASSERT_EQ(playback.last_tick(), asked_at + 30);

  const Duel::Seat& shooter = duel.seats[0];
  for (Tick tick = playback.first_tick(); tick <= playback.last_tick(); ++tick) {
    const Duel::Screen& screen = shooter.drawn.at(tick);
    ASSERT_EQ(playback.tick_entities(tick).size(), screen.size()) << tick;
    for (const EntityView& entity : playback.tick_entities(tick)) {
      const Pawn &shown = entity.as<Pawn>(), &drawn = screen.at(entity.id);
      const bool is_own = entity.id == shooter.pawn;
      ASSERT_EQ(entity.owner == playback.viewer(), is_own);
      // Half a step of 1/1024 on each axis.
      ASSERT_LE(length(shown.position - drawn.position), is_own ? 0.00085 : 0) << tick;
      ASSERT_NEAR(std::remainder(shown.turret_rad - drawn.turret_rad, 2 * std::numbers::pi), 0, is_own ? 0.0005 : 0);
      ASSERT_EQ(shown.ammunition, Pawn{}.ammunition) << "that is for its owner alone";
    }
  }
}

TEST(Playback, EveryHitThatTheViewerSawLandsOnThePlayedBackPose) {
  Duel duel;
  duel.play(10);
  Playback playback = duel.film({.before_s = 4.5});
  duel.play(2);
  const auto in_span = [&](const Key& key) {
    return key.tick >= playback.first_tick() && key.tick <= playback.last_tick();
  };
  EXPECT_EQ(std::ssize(playback.fired()), std::ranges::count_if(duel.seats[0].fired, in_span));
  int checked = 0;
  for (const Key& round : duel.seats[0].seen_hits) {
    // A bullet flies for five ticks, and a beam strikes in the step before its own.
    if (round.tick <= playback.first_tick() + 1 || round.tick > playback.last_tick() - 6) continue;
    const auto hit = std::ranges::find(playback.hits(), round, &Hit::round);
    ASSERT_NE(hit, playback.hits().end());
    const auto frame = playback.frame(static_cast<double>(hit->tick - 1) + hit->fraction);
    const Vec3d local = hit->point - std::ranges::find(frame, hit->target, &Drawn::id)->pose.position;
    EXPECT_NEAR(std::max({std::abs(local.x), std::abs(local.y), std::abs(local.z)}), 1, 0.001)
        << "the body is a 2 m cube";
    ++checked;
  }
  EXPECT_GE(checked, 15);
}

TEST(Playback, ShowsRidersOnTheirParentsWithPredictedSpawnsAndSharedBodies) {
  Yard yard;
  yard.described.playback_s = 4;
  yard.described.channels = {{.name = "kill-cam", .max_bytes = 1 << 20}};
  YardMatch match({}, yard);
  YardPlayer &rider = match.join({}, 0.2, 0.2), &driver = match.join({0, 50, 0}, 0.2, 0.2);
  const EntityId cart = match.place(cart_type, {.position = {1, 0, 0}}, driver.id);
  const EntityId ball = match.place(ball_type, {.position = {3, 6, 0}});
  std::map<Tick, std::map<EntityId, Vec3d>> drawn;
  rider.after_frame = [&] {
    for (const EntityView& entity : rider.client.tick_entities())
      drawn[rider.client.tick()][entity.id] = entity.as<Thing>().position;
  };
  std::optional<Playback> playback;
  driver.after_frame = [&] {
    for (const Message& message : driver.client.received())
      playback = *Playback::create(match.game, driver.client, message.bytes);
  };
  rider.input.ride = true;
  match.play(4);
  ASSERT_EQ(match.truth(rider.walker).parent, cart);
  match.server.world().send_playback(driver.id, kill_cam, {.viewer = rider.id, .before_s = 0, .after_s = 4});
  for (int turn = 0; turn < 6; ++turn) {
    driver.input.run = {0.2F, turn % 2 == 0 ? 0.3F : -0.3F, 0};
    rider.input.lob = 1;
    match.play(1);
  }
  ASSERT_TRUE(playback);
  int bombs = 0;
  for (Tick tick = playback->first_tick(); tick <= playback->last_tick(); ++tick) {
    ASSERT_EQ(playback->tick_entities(tick).size(), drawn.at(tick).size()) << tick;
    for (const EntityView& entity : playback->tick_entities(tick)) {
      ASSERT_LT(length(entity.as<Thing>().position - drawn.at(tick).at(entity.id)), 0.002) << tick;
      bombs += entity.type == bomb_type ? 1 : 0;
    }
    EXPECT_TRUE(drawn.at(tick).contains(ball));
  }
  EXPECT_GE(bombs, 3 * Yard::fuse_ticks);
}

TEST(Playback, ShowsOthersCollideAndBoardAsTheViewerDrewThem) {
  Yard yard;
  yard.described.playback_s = 4;
  yard.described.channels = {{.name = "kill-cam", .max_bytes = 1 << 20}};
  YardMatch match({}, yard);
  YardPlayer &viewer = match.join({0, 30, 0}), &left = match.join({-3, 0, 0}), &right = match.join({3, 0.1, 0});
  match.place(cart_type, {.position = {0, 1, 0}});
  std::map<Tick, std::map<EntityId, Vec3d>> drawn;
  std::optional<Playback> playback;
  viewer.after_frame = [&] {
    for (const EntityView& entity : viewer.client.tick_entities())
      drawn[viewer.client.tick()][entity.id] = entity.as<Thing>().position;
    for (const Message& message : viewer.client.received())
      playback = *Playback::create(match.game, viewer.client, message.bytes);
  };
  match.play(3);
  match.server.world().send_playback(viewer.id, kill_cam, {.viewer = viewer.id, .before_s = 0, .after_s = 3});
  left.input.run = {1, 0, 0}, right.input.run = {-1, 0, 0};
  match.play(0.6);
  left.input.ride = true;
  match.play(1);
  ASSERT_TRUE(match.truth(left.walker).parent);
  left.input.ride = false;
  match.play(3);
  ASSERT_TRUE(playback);
  for (Tick tick = playback->first_tick(); tick <= playback->last_tick(); ++tick) {
    for (const EntityView& entity : playback->tick_entities(tick))
      ASSERT_LT(length(entity.as<Thing>().position - drawn.at(tick).at(entity.id)), 1e-6) << tick;
  }
}

TEST(Playback, ShowsAnEntityOnlyWhileTheReceiverCouldSeeItUnlessTheGameRevealsIt) {
  Duel duel({}, true);
  const EntityId shooter = duel.seats[0].pawn, bystander = duel.seats[2].pawn;
  duel.game.blind = duel.seats[1].id;
  duel.game.hidden = shooter;
  duel.play(6);
  const Tick peek = duel.server.tick();
  duel.game.hidden = bystander;
  duel.play(2);
  const auto shows = [](const Playback& playback, EntityId id, Tick tick) {
    return std::ranges::count(playback.tick_entities(tick), id, &EntityView::id) == 1;
  };
  const Playback censored = duel.film({.before_s = 4, .after_s = 0});
  for (Tick tick = censored.first_tick(); tick <= peek; ++tick) {
    EXPECT_FALSE(shows(censored, shooter, tick));
    EXPECT_TRUE(shows(censored, bystander, tick));
  }
  EXPECT_TRUE(shows(censored, shooter, peek + 3));
  EXPECT_FALSE(shows(censored, bystander, peek + 40));
  EXPECT_FALSE(censored.hits().empty());
  for (const FiredRound& round : censored.fired()) EXPECT_GT(round.key.tick, peek);
  for (const Hit& hit : censored.hits()) EXPECT_GT(hit.round.tick, peek);
  const Playback revealed = duel.film({.reveals_hidden = true});
  EXPECT_TRUE(shows(revealed, bystander, revealed.last_tick()));
}

TEST(Playback, CutsTheStartToFitItsChannelAndSurvivesDamage) {
  Duel duel;
  duel.play(8);
  const Tick asked_at = duel.server.tick();
  Playback playback = duel.film({.before_s = 5, .after_s = 0}, 1);
  const Packet& message = duel.seats[1].received[0];
  EXPECT_LE(message.size(), 4000);
  EXPECT_EQ(playback.last_tick(), asked_at);
  EXPECT_GT(playback.first_tick(), asked_at - 300);
  EXPECT_LT(playback.first_tick(), asked_at - 30);
  EXPECT_TRUE(playback.frame(0)[0].teleported);
  EXPECT_EQ(playback.frame(1e18)[0].previous_pose.position,
            playback.tick_entities(playback.first_tick())[0].as<Pawn>().position);

  for (int trial = 0; trial < 100; ++trial) {
    const Client& client = *duel.seats[1].client;
    EXPECT_FALSE(Playback::create(duel.game, client, Bytes(message).first(duel.random.below(message.size()))));
    Packet damaged = message;
    damaged[duel.random.below(trial % 2 == 0 ? 100 : damaged.size())] ^=
        static_cast<std::byte>(1 + duel.random.below(255));
    if (Result<Playback> read = Playback::create(duel.game, client, damaged)) {
      EXPECT_EQ(read->frame(1e18).size(), read->tick_entities(read->last_tick()).size());
    }
  }
}

TEST(Playback, TheArchiveStopsGrowing) {
  Duel duel;
  duel.play(15);
  const std::size_t allocations = duel.memory.allocations;
  duel.play(10);
  EXPECT_EQ(duel.memory.allocations, allocations);
}

TEST(Playback, ABadRequestIsRefusedAndOneForAClientThatLeftIsDropped) {
  Duel duel;
  duel.play(2);
  World& world = duel.server.world();
  EXPECT_FALSE(world.send_playback(1, kill_cam, {.viewer = 0, .before_s = 5}));
  EXPECT_NE(duel.game.refusal.find("playback_s"), std::string::npos);
  EXPECT_FALSE(world.send_playback(1, 2, {.viewer = 0}));
  EXPECT_NE(duel.game.refusal.find("reliable"), std::string::npos);
  EXPECT_FALSE(world.send_playback(1, kill_cam, {.viewer = 9}));
  EXPECT_TRUE(world.send_playback(1, kill_cam, {.viewer = 2, .after_s = 2}));
  duel.server.remove_client(2);
  duel.seats.pop_back();
  duel.join(0.1);
  duel.play(5);
  EXPECT_TRUE(duel.seats[1].received.empty());
}

TEST(Spectator, SeesWhatIsVisibleBreaksNoRuleAndSlowsNobody) {
  const auto shooters_lead_ticks = [](bool is_watched) {
    Duel duel({.equalise_ms = 400}, true);
    const Duel::Seat* spectator = is_watched ? &duel.join(0.6) : nullptr;
    duel.game.blind = 3;
    duel.game.hidden = duel.seats[2].pawn;
    duel.play(12);
    if (spectator != nullptr) {
      const SeatStatistics statistics = duel.server.statistics(spectator->id);
      EXPECT_EQ(spectator->client->frame().size(), 2);
      EXPECT_NEAR(statistics.rtt_ms, 600, 80);
      EXPECT_EQ(statistics.lost_inputs, 0);
      using Counts = std::array<std::uint64_t, sizeof(Violations) / sizeof(std::uint64_t)>;
      EXPECT_EQ(std::bit_cast<Counts>(statistics.violations), Counts{});
    }
    return duel.seats[0].client->tick() - duel.server.tick();
  };
  EXPECT_NEAR(shooters_lead_ticks(true), shooters_lead_ticks(false), 4);
}

}  // namespace
}  // namespace fairshot::testing
