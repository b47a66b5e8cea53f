// A game that is written in C and uses every feature. Each test reads the C side, and compares it with values worked
// out on paper. The same game in C++ must also send the same packets.
#include "netcode/c/outcome.hpp"
#include "support/fort_match.hpp"

namespace fairshot::testing {
namespace {

/// The first player stands at the origin, and the second 8 m along x. Their links lose nothing.
struct QuietFort : FortMatch {
  explicit QuietFort(int player_count = 2) : FortMatch(player_count, {}, nullptr, keep_playbacks) {
    for (Player& player : players) player.up = player.down = {.delay_s = 0.05};
    play(45);
  }
  QuietFort(const QuietFort&) = delete;
  QuietFort& operator=(const QuietFort&) = delete;
  ~QuietFort() {
    EXPECT_TRUE(same_packets);
    EXPECT_STREQ(c_game.error.message, "");
  }

  /// Returns the hits that the server awards meanwhile.
  std::vector<fairshot_hit> watch(int ticks) {
    std::vector<fairshot_hit> hits;
    for (int tick = 0; tick < ticks; ++tick) {
      play(1);
      for (const fairshot_hit& hit : listed(fairshot_server_get_hits, c.get())) hits.push_back(hit);
    }
    return hits;
  }

  /// For one frame of the first player, and as many more as it takes to show the tick.
  void press(std::uint8_t move, Vec3f aim = {1, 0, 0}, EntityId target = {}) {
    Input& input = players[0].input;
    input = {.run = input.run, .aim = aim, .target = target, .move = move, .presses = 1};
    play(1);
    input.presses = 0;
    play(1);
  }

  EntityId place(TypeId type, Vec3d position, Vec3f velocity = {}) {
    const EntityId id =
        type == FORT_RUNNER ? spawn(type, Fort::Runner{position}) : spawn(type, Fort::Prop{position, velocity});
    play(20);
    return id;
  }

  template <typename State>
  const State& truth(EntityId id) const {
    fairshot_entity_view view{};
    if (!fairshot_world_find(world, plain(id), &view)) throw std::runtime_error("the entity is gone");
    return *static_cast<const State*>(view.state);
  }

  std::vector<fairshot_drawn> drawn(int player, TypeId type) const {
    std::vector<fairshot_drawn> all;
    for (const fairshot_drawn& each : listed(fairshot_client_get_frame, players[player].c.get())) {
      if (each.entity.type == type) all.push_back(each);
    }
    return all;
  }

  std::uint64_t corrections() const { return fairshot_client_get_statistics(players[0].c.get()).corrections; }

  /// Returns the first message that reaches the player within two seconds.
  std::string await_message(int player) {
    for (int tick = 0; tick < 120; ++tick) {
      play(1);
      for (const auto& message : listed(fairshot_client_get_received, players[player].c.get()))
        return text_of(message.bytes);
    }
    return {};
  }

  void order(int player, const char* name, std::uint8_t pauses = 0) {
    FortOrder sent{.pauses = pauses};
    FAIRSHOT_SET_TEXT(sent.name, name);
    must(fairshot_client_send, players[player].c.get(), FORT_ORDERS, &sent, sizeof sent);
    players[player].cpp.send(FORT_ORDERS, message_of(Fort::Order{name, pauses}));
  }

  fairshot_world* world = fairshot_server_get_world(c.get());
};

TEST(CFort, PlaysABusyMatchAsTheCppApiDoes) {
  FortMatch match(6);
  match.furnish(200);
  ASSERT_EQ(fairshot_game_get_fingerprint(match.c_game.game()), fingerprint(match.cpp_game.description()));
  match.play(300);
  EXPECT_TRUE(match.same_packets);
  EXPECT_EQ(match.c_results, match.cpp_results);
  EXPECT_GT(match.hit_count, 30);
  EXPECT_STREQ(match.c_game.error.message, "");
}

TEST(CFort, StopsAtANeighbourAndKicksASharedBall) {
  QuietFort fort;
  fort.place(FORT_RUNNER, {0, 6, 0});
  const EntityId ball = fort.place(FORT_BALL, {2, 1.5, 0});
  fort.players[0].input.run = 1;
  fort.play(4);
  // The server has not yet had the inputs that reach the ball.
  EXPECT_EQ(fort.truth<FortProp>(ball).position.y, 1.5);
  EXPECT_GT(fort.drawn(0, FORT_BALL).at(0).pose.position.y, 1.6);
  fort.play(80);
  // The reach of 0.5 m meets the other's radius of 2.25 m.
  EXPECT_NEAR(fort.truth<FortRunner>(fort.players[0].pawn).position.y, 6 - 2.75, 0.1);
}

TEST(CFort, RidesALift) {
  QuietFort fort;
  fort.press(FORT_RIDE, {}, fort.place(FORT_LIFT, {3, 0, 0}, {0, 0, 2}));
  fort.play(40);
  for (const int viewer : {0, 1}) {
    const fairshot_vec3d lift = fort.drawn(viewer, FORT_LIFT).at(0).pose.position;
    const fairshot_vec3d rider = fort.drawn(viewer, FORT_RUNNER).at(0).pose.position;
    EXPECT_GT(lift.z, 1.5);
    EXPECT_NEAR(rider.x, 3, 0.01);
    EXPECT_NEAR(rider.z - lift.z, 1, 0.01);
  }
}

TEST(CFort, PredictsAGrenadeThatPushesAndBlasts) {
  QuietFort fort;
  fort.press(FORT_THROW);
  ASSERT_EQ(fort.drawn(0, FORT_GRENADE).size(), 1);
  EXPECT_TRUE(listed(fairshot_world_get_entities_of, fort.world, FORT_GRENADE).empty());
  const std::vector<fairshot_hit> hits = fort.watch(70);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(hits[0].strike, FAIRSHOT_STRIKE_BLAST);
  EXPECT_NEAR(hits[0].from.x, 6, 1e-4);
  EXPECT_TRUE(fort.drawn(0, FORT_GRENADE).empty());
  // 30 m/s, of which each step keeps three quarters, add up to 2 m.
  EXPECT_NEAR(fort.truth<FortRunner>(fort.players[1].pawn).position.x, 10, 0.01);
}

TEST(CFort, BlinksWithNoCorrection) {
  QuietFort fort;
  const std::uint64_t before = fort.corrections();
  fort.players[0].input.run = 1;
  fort.press(FORT_BLINK);
  const fairshot_drawn own = fort.drawn(0, FORT_RUNNER).at(0);
  EXPECT_EQ(own.entity.teleports, 1);
  EXPECT_GT(own.pose.position.y, 4);
  fort.play(30);
  EXPECT_EQ(fort.corrections(), before);
}

TEST(CFort, PiercesAVictimAndAWall) {
  QuietFort fort;
  fort.place(FORT_RUNNER, {60, 0, 0});
  fort.place(FORT_RUNNER, {70, 0, 0});
  fort.press(FORT_BEAM);
  const std::vector<fairshot_hit> hits = fort.watch(30);
  ASSERT_EQ(hits.size(), 2);
  EXPECT_NEAR(hits[1].point.x, 59.5, 1e-3);
  EXPECT_EQ(hits[1].order, 1);
  EXPECT_EQ(hits[1].wall_m, 0.25);
}

TEST(CFort, HomesBouncesAndSwings) {
  QuietFort fort(1);
  const EntityId aside = fort.place(FORT_RUNNER, {30, -10, 0}), beside = fort.place(FORT_RUNNER, {2, -2, 0});
  // A disc at a slope of 3 in 4 meets the wall at y = 37.5.
  const EntityId mirrored = fort.place(FORT_RUNNER, {46, 40.5, 0});
  for (const auto& [move, aim, victim, strike] :
       {std::tuple{FORT_MISSILE, Vec3f{1, 0, 0}, aside, FAIRSHOT_STRIKE_DIRECT},
        {FORT_SWORD, {1, 0, 0}, beside, FAIRSHOT_STRIKE_SWING},
        {FORT_DISC, {0.8F, 0.6F, 0}, mirrored, FAIRSHOT_STRIKE_DIRECT}}) {
    fort.press(move, aim, victim);
    const std::vector<fairshot_hit> hits = fort.watch(100);
    ASSERT_EQ(hits.size(), 1) << move;
    EXPECT_EQ(hits[0].target.slot, victim.slot);
    EXPECT_EQ(hits[0].strike, strike);
    if (move == FORT_DISC) {
      EXPECT_NEAR(hits[0].velocity_mps.x, -24, 0.1);
    }
  }
}

TEST(CFort, AShieldAndADoorProtect) {
  QuietFort fort;
  const auto wounds_after_a_shot = [&] {
    fort.press(FORT_BEAM);
    fort.play(30);
    return fort.truth<FortRunner>(fort.players[1].pawn).wounds;
  };
  EXPECT_EQ(wounds_after_a_shot(), 1);
  // Raised in the frame of the shot, so the shooter has not seen it.
  fort.players[1].input.blocks = true;
  fort.play(2);
  EXPECT_EQ(wounds_after_a_shot(), 1);
  fort.players[1].input.blocks = false;
  fort.place(FORT_DOOR, {4, 0, 0});
  EXPECT_EQ(wounds_after_a_shot(), 1);
}

TEST(CFort, SumsATurnOverALossyLink) {
  QuietFort fort;
  fort.players[0].up.loss = 0.5;
  fort.players[0].input.turn_rad = 0.125F;
  fort.play(24);
  fort.players[0].input.turn_rad = 0;
  fort.play(40);
  EXPECT_EQ(fort.truth<FortRunner>(fort.players[0].pawn).yaw_rad, 3);
}

TEST(CFort, CarriesTextFromAMessageToABoardWithNoPosition) {
  QuietFort fort;
  fort.spawn(FORT_BOARD, Fort::Board{});
  fort.order(1, "Zo\u00eb \u00c5ngstr\u00f6m");
  ASSERT_EQ(fort.await_message(0).size(), sizeof(FortOrder));
  fort.play(10);
  const auto& board = *static_cast<const FortBoard*>(fort.drawn(0, FORT_BOARD).at(0).entity.state);
  ASSERT_EQ(board.rows.size, 1);
  EXPECT_EQ(std::string(board.rows.items[0].name.items, board.rows.items[0].name.size), "Zo\u00eb \u00c5ng");
  EXPECT_EQ(board.rows.items[0].client, 1);
  ASSERT_EQ(board.join_ticks.size, 1);
  EXPECT_NEAR(board.join_ticks.items[0], 45 + 4, 2);
}

TEST(CFort, PausesAndResumes) {
  QuietFort fort;
  fort.order(0, "pause", 1);
  fort.play(30);
  const fairshot_tick paused_at = fairshot_server_get_tick(fort.c.get());
  fort.play(10);
  EXPECT_EQ(fairshot_server_get_tick(fort.c.get()), paused_at);
  EXPECT_EQ(fairshot_world_get_time_scale(fort.world), 0);
  EXPECT_EQ(fairshot_client_get_time_scale(fort.players[1].c.get()), 0);
  fort.play(60);
  EXPECT_GT(fairshot_server_get_tick(fort.c.get()), paused_at + 10);
  EXPECT_EQ(fairshot_client_get_time_scale(fort.players[1].c.get()), 1);
}

TEST(CFort, PlaysBackAShootersViewToASpectator) {
  QuietFort fort;
  QuietFort::Player& spectator = fort.join();
  fort.play(45);
  fort.press(FORT_BEAM);
  const fairshot_hit hit = fort.watch(20).at(0);
  const fairshot_playback_request request{.viewer = 0, .before_s = 1, .after_s = 0, .reveals_hidden = 1};
  must(fairshot_world_send_playback, fort.world, spectator.id, FORT_KILL_CAM, &request);
  fort.cpp.world().send_playback(spectator.id, FORT_KILL_CAM, {0, 1, 0, true});
  const std::string message = fort.await_message(spectator.id);
  fairshot_playback* none = nullptr;
  EXPECT_TRUE(refused("not a whole playback", fairshot_playback_create, spectator.c.get(), "junk", 4, nullptr, &none));
  const auto playback = made(fairshot_playback_create, fairshot_playback_destroy, spectator.c.get(), message.data(),
                             message.size(), nullptr);
  spectator.c.reset();

  EXPECT_EQ(fairshot_playback_get_viewer(playback.get()), 0);
  EXPECT_NEAR(fairshot_playback_get_last_tick(playback.get()) - fairshot_playback_get_first_tick(playback.get()), 60,
              1);
  EXPECT_EQ(listed(fairshot_playback_get_fired, playback.get()).size(), 1);
  ASSERT_EQ(listed(fairshot_playback_get_hits, playback.get()).size(), 1);
  EXPECT_EQ(listed(fairshot_playback_get_hits, playback.get())[0].tick, hit.tick);
  EXPECT_EQ(listed(fairshot_playback_get_tick_entities, playback.get(), hit.tick).size(), 2);
  const auto frame = listed(fairshot_playback_get_frame, playback.get(), static_cast<double>(hit.tick) - 0.5);
  ASSERT_EQ(frame.size(), 2);
  EXPECT_NEAR(frame[1].pose.position.x, 8, 1e-3);
}

TEST(CFort, PicksUpANearItemAndNamesTheCorrection) {
  QuietFort fort;
  const fairshot_client* client = fort.players[0].c.get();
  for (const double y : {0.9, 1.1, 20.0}) fort.spawn(FORT_ITEM, Fort::Prop{.position = {0, y, 0}, .is_hidden = y > 2});
  const fairshot_tick spawned_at = fairshot_server_get_tick(fort.c.get());
  std::vector<fairshot_correction> corrections;
  for (int tick = 0; tick < 30; ++tick) {
    fort.play(1);
    for (const auto& each : listed(fairshot_client_get_corrections, client)) corrections.push_back(each);
  }
  constexpr int items_field = 6;
  ASSERT_EQ(corrections.size(), 1);
  EXPECT_EQ(corrections[0].field, items_field);
  EXPECT_EQ(corrections[0].size, 1);
  EXPECT_EQ(listed(fairshot_client_get_correction_totals, client).back().field, items_field);

  EXPECT_EQ(listed(fairshot_server_get_entities_of_type_at, fort.c.get(), spawned_at, FORT_ITEM).size(), 3);
  EXPECT_EQ(listed(fairshot_world_get_entities_of, fort.world, FORT_ITEM).size(), 2);
  EXPECT_EQ(fort.drawn(0, FORT_ITEM).size(), 2);
  EXPECT_EQ(fort.drawn(1, FORT_ITEM).size(), 1);
}

TEST(CFort, LetsItemsSleepAndSendsThoseNearTheViewpoint) {
  QuietFort fort(1);
  fairshot_server* server = fort.c.get();
  const EntityId near_item = fort.place(FORT_ITEM, {0, 100, 0});
  fort.place(FORT_ITEM, {0, 1000, 0});
  ASSERT_EQ(fort.drawn(0, FORT_ITEM).size(), 1);
  EXPECT_EQ(fort.drawn(0, FORT_ITEM)[0].pose.position.y, 100);
  const auto changes = [&] { return fairshot_server_get_changes_at(server, fairshot_server_get_tick(server)); };
  ASSERT_EQ(changes().changed_count, 1);
  EXPECT_EQ(changes().changed[0].type, FORT_RUNNER);

  EXPECT_FALSE(fairshot_server_get_viewpoint(server, 0).has_pose);
  const fairshot_pose camera{{0, 900, 0}, {0, 0, 0, 1}};
  must(fairshot_world_set_viewpoint, fort.world, 0, fairshot_entity{}, &camera);
  fort.cpp.world().set_viewpoint(0, {.pose = Pose{{0, 900, 0}}});
  EXPECT_EQ(fairshot_server_get_viewpoint(server, 0).pose.position.y, 900);
  fort.play(45);
  ASSERT_EQ(fort.drawn(0, FORT_ITEM).size(), 1);
  EXPECT_EQ(fort.drawn(0, FORT_ITEM)[0].pose.position.y, 1000);

  must(fairshot_world_remove, fort.world, plain(near_item));
  ASSERT_EQ(changes().removed_count, 1);
  EXPECT_EQ(changes().removed[0].slot, near_item.slot);
}

TEST(CFort, SaysWhyItRefusesACall) {
  QuietFort fort;
  fairshot_client* client = fort.players[0].c.get();
  const FortOrder order{.pauses = 2};
  EXPECT_TRUE(refused("channel orders: field pauses is outside", fairshot_client_send, client, FORT_ORDERS, &order,
                      sizeof order));
  EXPECT_TRUE(refused("channel kill-cam: only the server", fairshot_client_send, client, FORT_KILL_CAM, "x", 1));
  EXPECT_TRUE(refused("channel 9: the description has no such", fairshot_world_broadcast, fort.world, 9, "x", 1));
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_world_send, fort.world, 7, FORT_KILL_CAM, "x", 1));
  fairshot_playback_request request{.viewer = 0, .before_s = 3};
  EXPECT_TRUE(refused("playback_s", fairshot_world_send_playback, fort.world, 1, FORT_KILL_CAM, &request));
  request = {.viewer = 7, .before_s = 1};
  EXPECT_TRUE(
      fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_world_send_playback, fort.world, 1, FORT_KILL_CAM, &request));
  EXPECT_TRUE(refused("scale", fairshot_world_set_time_scale, fort.world, NAN));
  const fairshot_vec3d origin{}, nowhere{NAN, 0, 0};
  EXPECT_EQ(listed(fairshot_world_get_entities_near, fort.world, FORT_RUNNER, &origin, 7.0).size(), 1);
  EXPECT_TRUE(listed(fairshot_world_get_entities_near, fort.world, FORT_RUNNER, &nowhere, 7.0).empty());
  EXPECT_TRUE(listed(fairshot_world_get_entities_near, fort.world, 99, &origin, 7.0).empty());
  EXPECT_TRUE(listed(fairshot_world_get_entities_of, fort.world, 99).empty());
  EXPECT_TRUE(listed(fairshot_server_get_entities_of_type_at, fort.c.get(), 40, 99).empty());
  fort.play(10);

  const std::string map(1 << 16, 'x');
  must(fairshot_world_send, fort.world, 1, FORT_KILL_CAM, map.data(), map.size());
  for (int i = 0; i < 100; ++i) fairshot_world_send(fort.world, 1, FORT_KILL_CAM, map.data(), map.size(), nullptr);
  EXPECT_TRUE(fails(FAIRSHOT_FULL, "queue", fairshot_world_send, fort.world, 1, FORT_KILL_CAM, map.data(), map.size()));
}

}  // namespace
}  // namespace fairshot::testing
