// Games through the C API, against the same games through the C++ one and against values worked out on paper.
#include <set>

#include "netcode/c/outcome.hpp"

namespace fairshot::testing {
namespace {

bool same(fairshot_entity a, EntityId b) { return a.slot == b.slot && a.generation == b.generation; }
bool same(fairshot_vec3d a, Vec3d b) { return Vec3d{a.x, a.y, a.z} == b; }
bool same(const fairshot_key& a, const Key& b) {
  return same(a.entity, b.entity) && a.tick == b.tick && a.index == b.index;
}
bool same(const fairshot_entity_view& a, const EntityView& b) {
  return same(a.id, b.id) && a.owner == b.owner && static_cast<const Pawn*>(a.state)->position == b.as<Pawn>().position;
}
bool same(const fairshot_hit& a, const Hit& b) {
  return same(a.round, b.round) && same(a.target, b.target) && a.part_id == b.part_id && same(a.point, b.point) &&
         a.fraction == b.fraction && a.outcome == b.outcome;
}
bool same(const fairshot_fired_round& a, const FiredRound& b) {
  return same(a.key, b.key) && same(a.shot.origin, b.origin) && a.shot.kind == b.kind && a.client == b.client;
}
bool same(const fairshot_settled_input& a, const SettledInput& b) {
  return a.client == b.client && a.tick == b.tick && a.applied == b.applied;
}
bool same(const fairshot_clamp& a, const Clamp& b) {
  return same(a.target, b.target) && a.cause == static_cast<int>(b.cause);
}
bool same(const fairshot_drawn& a, const Drawn& b) {
  return same(a.entity, b) && same(a.pose.position, b.pose.position) && a.teleported == b.teleported;
}
bool same(const fairshot_drawn_round& a, const DrawnRound& b) {
  return same(a.key, b.key) && same(a.position, b.position);
}
bool same(const fairshot_hit_event& a, const HitEvent& b) {
  return a.verdict == static_cast<int>(b.verdict) && same(a.round, b.round) && a.outcome == b.outcome;
}
bool same(const fairshot_effect_event& a, const EffectEvent& b) {
  return a.verdict == static_cast<int>(b.verdict) && same(a.key, b.key) && a.effect.value == b.effect.value;
}
bool same(const fairshot_firing_event& a, const FiringEvent& b) {
  return same(a.shooter, b.shooter) && a.rounds == b.rounds;
}

/// Compares lists, and remembers which were never anything but empty.
struct ListComparison {
  template <typename C, typename Cpp>
  void operator()(const std::string& name, std::span<const C> c, std::span<const Cpp> cpp) {
    if (!std::ranges::equal(c, cpp, [](const C& a, const Cpp& b) { return same(a, b); })) different.insert(name);
    counts[name] += c.size();
  }

  std::set<std::string> different;
  std::map<std::string, std::size_t> counts;
};

TEST(CApi, PlaysTheSameMatchAsTheCppApiUnderEveryPolicy) {
  ListComparison compare;
  for (const Policy policy : {Policy::none, Policy::rewind, Policy::extrapolate, Policy::reconstruct}) {
    const std::array<fairshot_setting, 2> settings = {{{"policy", static_cast<double>(policy)}, {"fade_ms", 80.5}}};
    fairshot_server_def def = fairshot_default_server_def();
    def.settings = settings.data(), def.setting_count = settings.size();
    def.seed = 77, def.first_tick = 5000;
    TwinMatch match(4, {{.policy = policy, .fade_ms = 80.5}, 77, 5000}, &def);
    match.cpp_game.damage = match.c_game.range.damage = 1;
    ASSERT_EQ(fairshot_game_get_fingerprint(match.c_game.game()), fingerprint(match.cpp_game.description()));
    fairshot_server* server = match.c.get();
    for (int tick = 0; tick < 240; ++tick) {
      match.play(1);
      compare("hits", listed(fairshot_server_get_hits, server), match.cpp.hits());
      compare("fired", listed(fairshot_server_get_fired, server), match.cpp.fired());
      compare("settled", listed(fairshot_server_get_settled_inputs, server), match.cpp.settled_inputs());
      compare("clamps", listed(fairshot_server_get_clamps, server), match.cpp.clamps());
      const Tick past = match.cpp.tick() - 9;
      compare("past", listed(fairshot_server_get_entities_at, server, past), match.cpp.entities_at(past));
      for (TwinMatch::Player& player : match.players) {
        fairshot_client* client = player.c.get();
        compare("frame", listed(fairshot_client_get_frame, client), player.cpp.frame());
        compare("poses", listed(fairshot_client_get_tick_entities, client), player.cpp.tick_entities());
        compare("own rounds", listed(fairshot_client_get_fired, client), player.cpp.fired());
        compare("in flight", listed(fairshot_client_get_rounds, client), player.cpp.rounds());
        compare("hit events", listed(fairshot_client_get_hits, client), player.cpp.hits());
        compare("effects", listed(fairshot_client_get_effects, client), player.cpp.effects());
        compare("firings", listed(fairshot_client_get_firings, client), player.cpp.firings());
      }
    }
    EXPECT_TRUE(match.same_packets);
    EXPECT_GT(match.hit_count, 100);

    EXPECT_EQ(fairshot_server_get_tick(server), 5240);
    EXPECT_EQ(fairshot_server_get_final_tick(server), match.cpp.final_tick());
    EXPECT_EQ(fairshot_server_get_next_tick_s(server), match.cpp.next_tick_s());
    EXPECT_EQ(fairshot_server_get_statistics(server, 1).applied_inputs, match.cpp.statistics(1).applied_inputs);
    const fairshot_client* client = match.players[3].c.get();
    const Client& cpp = match.players[3].cpp;
    EXPECT_EQ(fairshot_client_get_status(client), FAIRSHOT_CLIENT_PLAYING);
    EXPECT_EQ(fairshot_client_get_id(client), 3);
    EXPECT_EQ(fairshot_client_get_seed(client), 77);
    EXPECT_EQ(fairshot_client_get_tick(client), cpp.tick());
    EXPECT_EQ(fairshot_client_get_fraction(client), cpp.fraction());
    EXPECT_EQ(fairshot_client_get_statistics(client).connection.bytes_sent, cpp.statistics().bytes_sent);
    double fade_ms = 0, chosen = -1;
    must(fairshot_client_get_setting, client, "fade_ms", &fade_ms);
    must(fairshot_server_get_setting, server, "policy", &chosen);
    EXPECT_EQ(fade_ms, 80.5);
    EXPECT_EQ(chosen, static_cast<double>(policy));
  }
  EXPECT_EQ(compare.different, std::set<std::string>{});
  for (const auto& [name, count] : compare.counts) EXPECT_GT(count, 0) << name;
}

TEST(CApi, HidesEntitiesAsTheCppApiDoes) {
  TwinMatch match(4, {}, nullptr, [](TwinRanges& twins) {
    twins.cpp_game.hidden = EntityId{2, 1};
    twins.c_game.def.visible = [](void*, const fairshot_world* world, fairshot_client_id,
                                  const fairshot_entity_view* entity) -> fairshot_bool {
      EXPECT_TRUE(fairshot_world_find(world, entity->id, nullptr));
      return entity->id.slot != 2;
    };
  });
  match.play(60);
  EXPECT_TRUE(match.same_packets);
  EXPECT_EQ(listed(fairshot_client_get_frame, match.players[0].c.get()).size(), 3);
}

TEST(CApi, CarriesMessagesAndAnswersQueries) {
  TwinMatch match(2);
  match.play(60);
  fairshot_client* client = match.players[1].c.get();
  const auto drawn = listed(fairshot_client_get_frame, client)[0];
  const double y = drawn.pose.position.y;
  const fairshot_ray ray{{-11, y, 0}, {9, y, 0}, 0, FAIRSHOT_ALL_LAYERS};
  const fairshot_query_hit* hits = nullptr;
  std::size_t count = 0;
  must(fairshot_client_query, client, &ray, fairshot_entity{}, &hits, &count);
  ASSERT_EQ(count, 1);
  EXPECT_EQ(hits[0].part_id, body_part);
  EXPECT_NEAR(hits[0].fraction, 0.5, 1e-4);
  must(fairshot_client_query, client, &ray, drawn.entity.id, &hits, &count);
  EXPECT_EQ(count, 0);

  // The C++ side's packets are the ones that travel.
  must(fairshot_client_send_message, client, "up", 2);
  must(fairshot_server_send_message, match.c.get(), 1, "down", 4);
  ASSERT_TRUE(match.players[1].cpp.send_message(bytes_of({"up", 2})));
  ASSERT_TRUE(match.cpp.send_message(1, bytes_of({"down", 4})));
  std::string up, down;
  for (int tick = 0; tick < 60; ++tick) {
    match.play(1);
    for (const auto& [from, bytes] : listed(fairshot_server_get_messages, match.c.get())) {
      up += std::to_string(from) + text_of(bytes);
    }
    for (const fairshot_bytes& bytes : listed(fairshot_client_get_messages, client)) down += text_of(bytes);
  }
  EXPECT_TRUE(match.same_packets);
  EXPECT_EQ(up, "1up");
  EXPECT_EQ(down, "down");
}

TEST(CApi, ChangesTheWorldAndCoastsByDefault) {
  CRange range;
  range.type.step = nullptr;
  range.type.pose_hull = nullptr;
  range.type.state.initial = nullptr;
  const auto server = range.server();
  fairshot_world* world = fairshot_server_get_world(server.get());
  fairshot_entity pawn{};
  must(fairshot_world_spawn, world, 0, nullptr, 0, FAIRSHOT_NO_CLIENT, &pawn);
  void* state = nullptr;
  must(fairshot_world_edit, world, pawn, &state);
  EXPECT_TRUE(static_cast<Pawn*>(state)->alive);
  EXPECT_EQ(static_cast<Pawn*>(state)->orientation, Quat{});
  EXPECT_EQ(static_cast<Pawn*>(state)->health, 0);
  static_cast<Pawn*>(state)->velocity = {6, 0, 0};
  std::int32_t ticks = 0;
  must(fairshot_server_update, server.get(), 0.0, nullptr);
  must(fairshot_server_update, server.get(), 29.0 / 60, &ticks);
  EXPECT_EQ(ticks, 29);
  EXPECT_EQ(fairshot_world_get_moment(world).tick, 30);
  EXPECT_EQ(fairshot_world_get_seed(world), 1);

  // Halfway through step 10 it stood at 0.95 m, so its face was at -0.05 m.
  const fairshot_ray ray{{-1, 0, 0}, {0, 0, 0}, 0, FAIRSHOT_ALL_LAYERS};
  const fairshot_query_hit* hits = nullptr;
  std::size_t count = 0;
  must(fairshot_world_query, world, &ray, FAIRSHOT_NO_CLIENT, 10, 0.5F, fairshot_entity{}, &hits, &count);
  ASSERT_EQ(count, 1);
  EXPECT_NEAR(hits[0].fraction, 0.95, 1e-4);
  EXPECT_EQ(fairshot_entity_value(hits[0].entity), 0x10000);

  must(fairshot_world_set_owner, world, pawn, 7);
  must(fairshot_world_teleport, world, pawn);
  fairshot_entity_view view{};
  ASSERT_TRUE(fairshot_world_find(world, pawn, &view));
  EXPECT_NEAR(static_cast<const Pawn*>(view.state)->position.x, 3, 1e-5);
  EXPECT_EQ(view.owner, 7);
  EXPECT_EQ(view.teleports, 1);
  EXPECT_EQ(static_cast<const PawnInput*>(fairshot_world_get_input(world, 7))->aim, (Vec3f{1, 0, 0}));
  EXPECT_EQ(listed(fairshot_world_get_entities, world).size(), 1);
  must(fairshot_world_remove, world, pawn);
  EXPECT_FALSE(fairshot_world_find(world, pawn, &view));
}

TEST(CApi, FliesRoundsWithTheGamesOwnCallbacks) {
  struct Seen {
    std::uint64_t draw = 0, seed = 0;
    std::vector<double> stopped_x;
  } seen;
  CRange range;
  range.def.user = &seen;
  range.def.step_world = nullptr;
  range.def.cast_world = nullptr;
  range.type.step = [](void* user, fairshot_type_id, const fairshot_moment* moment, fairshot_step* step,
                       const fairshot_step_item* items, std::size_t count) {
    must(fairshot_step_coast, step, items, count);
    if (moment->tick != 2) return;
    fairshot_random random = fairshot_step_get_random(step, items, 5);
    *static_cast<Seen*>(user) = {fairshot_random_next(&random), fairshot_step_get_seed(step)};
    fairshot_shot shot{shell, 0, {0, 50, 0}, {60, 0, 0}};
    must(fairshot_step_fire, step, items, &shot);
    shot.kind = 3;
    EXPECT_TRUE(refused("kind is unknown", fairshot_step_fire, step, items, &shot));
    EXPECT_TRUE(refused("effect is NULL", fairshot_step_emit, step, items, nullptr));
    EXPECT_TRUE(refused("count", fairshot_step_coast, step, items, count + 1));
    EXPECT_TRUE(refused("not spawned_by_steps", fairshot_step_spawn, step, items, 0, nullptr, 0));
    EXPECT_TRUE(refused("no such type", fairshot_step_spawn, step, items, 1, nullptr, 0));
    const fairshot_vec3f endless{INFINITY, 0, 0};
    EXPECT_TRUE(refused("finite", fairshot_step_push, step, items, items->id, &endless));
  };
  // 10 m a step, into a wall at 25 m.
  range.rounds[shell].fly = [](void*, fairshot_round_kind_id, const fairshot_moment*, const fairshot_round_batch* all) {
    all->to_x[0] = all->from_x[0] + 10, all->to_y[0] = all->from_y[0], all->to_z[0] = all->from_z[0];
    if (all->to_x[0] > 25) all->reach[0] = 0.5F;
  };
  range.def.round_stopped = [](void* user, fairshot_world*, const fairshot_key* round, fairshot_round_kind_id kind,
                               const fairshot_vec3d* point) {
    EXPECT_EQ(round->tick, 2);
    EXPECT_EQ(kind, shell);
    static_cast<Seen*>(user)->stopped_x.push_back(point->x);
  };
  const auto server = range.server();
  const Pawn pawn{.velocity = {0, 0, 60}};
  fairshot_world* world = fairshot_server_get_world(server.get());
  must(fairshot_world_spawn, world, 0, &pawn, sizeof pawn, FAIRSHOT_NO_CLIENT, nullptr);
  for (int tick = 0; tick < 10; ++tick) must(fairshot_server_update, server.get(), tick / 60.0, nullptr);
  EXPECT_EQ(seen.stopped_x, std::vector<double>{25});
  EXPECT_EQ(seen.seed, 1);
  EXPECT_EQ(seen.draw, Random({1, 0x10000, 2, 5}).next());
  EXPECT_NEAR(static_cast<const Pawn*>(listed(fairshot_world_get_entities, world)[0].state)->position.z, 10, 1e-5);
}

TEST(CApi, TellsTheGameOfARefusedMessage) {
  std::string why;
  CRange range;
  range.def.user = &why;
  range.def.message_refused = [](void* user, fairshot_channel_id, const char* text) {
    *static_cast<std::string*>(user) = text;
  };
  EXPECT_EQ(fairshot_client_send(range.client().get(), 3, "x", 1, nullptr), FAIRSHOT_INVALID_ARGUMENT);
  EXPECT_EQ(why, "channel 3: the description has no such channel");
}

TEST(CApi, DrawsTheSameRandomNumbers) {
  const std::array<std::uint64_t, 2> keys = {9, fairshot_random_key("aim")};
  fairshot_random c = fairshot_random_from(keys.data(), keys.size());
  Random cpp({9, Random::key("aim")});
  EXPECT_EQ(fairshot_random_next(&c), cpp.next());
  EXPECT_EQ(fairshot_random_uniform(&c), cpp.uniform());
  EXPECT_EQ(fairshot_random_below(&c, 1000), cpp.below(1000));
  EXPECT_EQ(fairshot_random_normal(&c), cpp.normal());
}

TEST(CApi, ListsEverySetting) {
  fairshot_setting_info info;
  std::size_t index = 0;
  for (; fairshot_describe_setting(index, &info); ++index) {
    EXPECT_EQ(info.name, setting_keys()[index].name);
    EXPECT_EQ(info.help, setting_keys()[index].help);
    EXPECT_EQ(info.default_value, setting_keys()[index].get({}));
  }
  EXPECT_EQ(index, setting_keys().size());
  EXPECT_STREQ(fairshot_policy_name(FAIRSHOT_POLICY_REWIND), "rewind");
  EXPECT_EQ(fairshot_policy_name(4), nullptr);
}

TEST(CApi, SweepsAMovingTarget) {
  fairshot_part capsule = fairshot_capsule(4, {}, 2, 0.5F);
  const fairshot_vec3d from{-5, 0, 0}, to{5, 0, 0};
  fairshot_stretch inside{};
  must(fairshot_through_part, &capsule, 0.0, &from, &to, &inside);
  EXPECT_NEAR(inside.enter, 0.25, 1e-9);
  EXPECT_NEAR(inside.exit, 0.75, 1e-9);

  // The target comes 2 m towards the round, so 7.5 m close at 12 m a step.
  const fairshot_target_bound bound{{10, 0, 0}, {8, 0, 0}, 2.5F};
  const fairshot_targets targets{&bound, 1, &capsule,
                                 [](void* user, std::uint32_t, fairshot_moving_hull* hull) -> fairshot_bool {
                                   hull->from.position.x = 10, hull->to.position.x = 8;
                                   hull->parts_from = hull->parts_to = static_cast<fairshot_part*>(user);
                                   hull->part_count = 1;
                                   return 1;
                                 }};
  const double zero = 0, ten = 10;
  const float start = 0;
  fairshot_segments segments{1, &zero, &zero, &zero, &ten, &zero, &zero, &start};
  const auto sweeper = made(fairshot_sweeper_create, fairshot_sweeper_destroy, nullptr);
  const fairshot_contact* contacts = nullptr;
  std::size_t count = 0;
  must(fairshot_sweeper_sweep, sweeper.get(), &segments, &targets, FAIRSHOT_ALL_LAYERS, &contacts, &count);
  ASSERT_EQ(count, 1);
  EXPECT_EQ(contacts[0].part_id, 4);
  EXPECT_NEAR(contacts[0].fraction, 0.625, 1e-4);
  const fairshot_ray ray{{0, 0, 0}, {10, 0, 0}, 0, FAIRSHOT_ALL_LAYERS};
  must(fairshot_sweeper_cast, sweeper.get(), &ray, 0.5F, &targets, &contacts, &count);
  ASSERT_EQ(count, 1);
  EXPECT_NEAR(contacts[0].fraction, 0.65, 1e-4);

  segments.to_z = nullptr;
  EXPECT_TRUE(refused("arrays", fairshot_sweeper_sweep, sweeper.get(), &segments, &targets, 1, &contacts, &count));
  EXPECT_EQ(count, 0);
  capsule.shape = 9;
  EXPECT_TRUE(fails(FAIRSHOT_CALLBACK_FAILED, "shape is unknown", fairshot_sweeper_cast, sweeper.get(), &ray, 0.5F,
                    &targets, &contacts, &count));
}

TEST(CApi, ShootsIntoRecordedHistory) {
  fairshot_history_def def = fairshot_default_history_def();
  def.ticks = 8;
  const auto history = made(fairshot_history_create, fairshot_history_destroy, &def);
  const fairshot_part ball = fairshot_sphere(3, {}, 0.25F);
  std::array<fairshot_body, 2> bodies = {fairshot_default_body(70), fairshot_default_body(71)};
  must(fairshot_history_add_hull, history.get(), &ball, 1, &bodies[0].hull);
  bodies[1].parts = &ball;
  bodies[1].part_count = 1;
  for (fairshot_tick tick = 1; tick <= 20; ++tick) {
    bodies[0].pose.position = {10, static_cast<double>(tick), 0};
    bodies[1].pose.position = {15, static_cast<double>(tick), 0};
    must(fairshot_history_record, history.get(), tick, bodies.data(), bodies.size());
  }
  EXPECT_EQ(fairshot_history_get_oldest_tick(history.get()), 13);
  EXPECT_EQ(fairshot_history_get_newest_tick(history.get()), 20);
  const fairshot_instant when{15, 0.5F};
  fairshot_pose pose{};
  ASSERT_TRUE(fairshot_history_find_pose(history.get(), 70, when, &pose));
  EXPECT_EQ(pose.position.y, 14.5);

  const fairshot_ray ray{{0, 14.5, 0}, {20, 14.5, 0}, 0, FAIRSHOT_ALL_LAYERS};
  const fairshot_body_hit* hits = nullptr;
  std::size_t count = 0;
  must(fairshot_history_cast, history.get(), &ray, when, 70, &hits, &count);
  ASSERT_EQ(count, 1);
  EXPECT_EQ(hits[0].body, 71);
  EXPECT_NEAR(hits[0].point.x, 14.75, 1e-4);
  const fairshot_round_path path{{0, 14, 0}, {20, 16, 0}};
  must(fairshot_history_sweep, history.get(), &path, 1, fairshot_instant{15, 0}, fairshot_instant{16, 1},
       FAIRSHOT_NO_BODY, FAIRSHOT_ALL_LAYERS, &hits, &count);
  ASSERT_EQ(count, 1);
  EXPECT_EQ(hits[0].body, 70);
  EXPECT_NEAR(hits[0].fraction, 9.75 / 20, 1e-4);

  must(fairshot_history_clear, history.get());
  EXPECT_TRUE(refused("fairshot_history_cast: ", fairshot_history_cast, history.get(), &ray, when, 70, &hits, &count));
}

TEST(CApi, GivesAStructsSizeByItsWholeName) {
  EXPECT_EQ(fairshot_size_of("fairshot_hit"), 176);
  EXPECT_EQ(fairshot_size_of("hit"), 0);
}

}  // namespace
}  // namespace fairshot::testing
