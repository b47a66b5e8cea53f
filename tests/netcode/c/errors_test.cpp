// Wrong arguments, calls from callbacks, exceptions, and running out of memory.
#include <cstring>
#include <new>
#include <set>

#include "netcode/c/outcome.hpp"

namespace fairshot::testing {
namespace {

/// Calls a function with every argument 0 or null.
template <typename Value, typename... Parameters>
Value with_nothing(Value (*function)(Parameters...)) {
  return function(Parameters{}...);
}

template <typename... Functions>
std::set<fairshot_result> results_with_nothing(Functions... functions) {
  return {with_nothing(functions)...};
}

template <typename... Functions>
bool all_give_nothing(Functions... functions) {
  return (!with_nothing(functions) && ...);
}

TEST(CApiErrors, RefusesNullEverywhere) {
  EXPECT_EQ(
      results_with_nothing(
          fairshot_game_create, fairshot_step_fire, fairshot_step_emit, fairshot_step_coast, fairshot_world_edit,
          fairshot_world_spawn, fairshot_world_remove, fairshot_world_set_owner, fairshot_world_teleport,
          fairshot_world_change, fairshot_world_respawn, fairshot_world_set_viewpoint, fairshot_server_validate,
          fairshot_client_validate, fairshot_world_emit, fairshot_world_query, fairshot_server_create,
          fairshot_server_add_client, fairshot_server_remove_client, fairshot_server_restart_client,
          fairshot_server_receive, fairshot_server_update, fairshot_server_send_message, fairshot_server_get_setting,
          fairshot_client_create, fairshot_client_receive, fairshot_client_update, fairshot_client_send_message,
          fairshot_client_query, fairshot_client_get_setting, fairshot_through_part, fairshot_sweeper_create,
          fairshot_sweeper_sweep, fairshot_sweeper_cast, fairshot_history_create, fairshot_history_add_hull,
          fairshot_history_record, fairshot_history_clear, fairshot_history_cast, fairshot_history_sweep,
          fairshot_transport_create, fairshot_transport_dial, fairshot_transport_poll, fairshot_transport_send,
          fairshot_transport_flush, fairshot_transport_close, fairshot_transport_trust, fairshot_parse_endpoint,
          fairshot_enet_listen, fairshot_enet_to_host, fairshot_generate_key, fairshot_format_key, fairshot_parse_key,
          fairshot_mint_token, fairshot_mint_extended_token, fairshot_udp_listen, fairshot_udp_to_host,
          fairshot_transport_combine, fairshot_host_drain, fairshot_host_create, fairshot_host_open_room,
          fairshot_host_close_room, fairshot_host_kick, fairshot_host_shut_down, fairshot_host_receive,
          fairshot_host_send, fairshot_host_flush, fairshot_session_create, fairshot_session_receive,
          fairshot_session_send, fairshot_session_flush, fairshot_session_join, fairshot_session_leave,
          fairshot_step_spawn, fairshot_step_remove, fairshot_step_teleport, fairshot_step_push, fairshot_world_send,
          fairshot_world_broadcast, fairshot_world_send_playback, fairshot_world_set_time_scale,
          fairshot_server_receive_batch, fairshot_client_send, fairshot_playback_create),
      std::set<fairshot_result>{FAIRSHOT_INVALID_ARGUMENT});
  EXPECT_TRUE(all_give_nothing(
      fairshot_size_of, fairshot_random_key, fairshot_random_next, fairshot_random_uniform, fairshot_random_below,
      fairshot_random_normal, fairshot_describe_setting, fairshot_game_get_fingerprint, fairshot_step_get_seed,
      fairshot_world_get_seed, fairshot_world_get_entities, fairshot_world_find, fairshot_world_get_input,
      fairshot_server_get_outgoing, fairshot_server_get_messages, fairshot_server_get_fired, fairshot_server_get_hits,
      fairshot_server_get_settled_inputs, fairshot_server_get_clamps, fairshot_server_get_world,
      fairshot_server_get_next_tick_s, fairshot_server_get_tick, fairshot_server_get_final_tick,
      fairshot_server_get_entities_at, fairshot_client_get_outgoing, fairshot_client_get_frame,
      fairshot_client_get_fired, fairshot_client_get_hits, fairshot_client_get_effects, fairshot_client_get_firings,
      fairshot_client_get_messages, fairshot_client_get_rounds, fairshot_client_get_tick_entities,
      fairshot_client_get_fraction, fairshot_client_get_status, fairshot_client_get_seed,
      fairshot_history_get_oldest_tick, fairshot_history_find_pose, fairshot_enet_get_port, fairshot_session_get_reason,
      fairshot_session_get_briefing, fairshot_session_get_reconnections, fairshot_step_get_neighbours,
      fairshot_step_find, fairshot_world_get_entities_of, fairshot_world_get_entities_near,
      fairshot_server_get_entities_of_type_at, fairshot_client_get_received, fairshot_playback_get_frame,
      fairshot_copy_text));
  EXPECT_EQ(fairshot_client_get_id(nullptr), FAIRSHOT_NO_CLIENT);
  EXPECT_STREQ(fairshot_client_get_refusal(nullptr), "");
  EXPECT_EQ(fairshot_session_get_status(nullptr), FAIRSHOT_SESSION_CLOSED);
  EXPECT_EQ(fairshot_server_get_statistics(nullptr, 0).applied_inputs, 0);
  EXPECT_EQ(with_nothing(fairshot_step_get_random).state, 0);
  [](auto... destroy) { (with_nothing(destroy), ...); }(
      fairshot_game_destroy, fairshot_server_destroy, fairshot_client_destroy, fairshot_sweeper_destroy,
      fairshot_history_destroy, fairshot_transport_destroy, fairshot_host_destroy, fairshot_session_destroy,
      fairshot_playback_destroy);
}

TEST(CApiErrors, ChecksTheAbi) {
  EXPECT_EQ(fairshot_check_abi(FAIRSHOT_ABI_VERSION, nullptr), FAIRSHOT_OK);
  EXPECT_TRUE(fails(FAIRSHOT_WRONG_ABI, "built for version 99", fairshot_check_abi, 99));
}

TEST(CApiErrors, NamesWhatIsWrongWithAGame) {
  const std::vector<std::pair<const char*, void (*)(CRange&)>> cases = {
      {"the game's name is NULL", [](CRange& range) { range.def.name = nullptr; }},
      {"types is NULL", [](CRange& range) { range.def.types = nullptr; }},
      {"more than 256", [](CRange& range) { range.def.round_count = SIZE_MAX; }},
      {"input: its struct must have 1 to", [](CRange& range) { range.def.input.size = SIZE_MAX; }},
      {"more fields than bytes", [](CRange& range) { range.def.input.field_count = SIZE_MAX; }},
      {"type pawn: a field's name is NULL", [](CRange& range) { range.fields[2].name = nullptr; }},
      {"type pawn: field push: its member", [](CRange& range) { range.fields[3].member = 99; }},
      {"field push: its scalar, blend, audience or role", [](CRange& range) { range.fields[3].role = 99; }},
      {"field orientation: its length", [](CRange& range) { range.fields[1].length = 16385; }},
      {"field orientation: it does not lie inside",
       [](CRange& range) { range.type.state.initial = nullptr, range.fields[1].offset = UINT32_MAX; }},
      {"a position must be", [](CRange& range) { range.fields[0].member = FAIRSHOT_MEMBER_VEC3F; }},
      {"type pawn: hull is NULL", [](CRange& range) { range.type.hull = nullptr; }},
      {"shape is unknown", [](CRange& range) { range.hull[1].shape = 3; }},
      {"pose_hull needs", [](CRange& range) { range.type.articulated_radius_m = 0; }},
      {"round shell: lifetime_s", [](CRange& range) { range.rounds[shell].lifetime_s = NAN; }}};
  for (const auto& [words, spoil] : cases) {
    CRange range;
    spoil(range);
    auto* game = reinterpret_cast<fairshot_game*>(&range);
    EXPECT_TRUE(refused(words, fairshot_game_create, &range.def, &game)) << words;
    EXPECT_EQ(game, nullptr);
  }
}

TEST(CApiErrors, RefusesBadSettings) {
  CRange range;
  fairshot_setting setting{"tick_rate", 60};
  fairshot_server_def def = fairshot_default_server_def();
  def.settings = &setting;
  def.setting_count = 1;
  fairshot_server* server = nullptr;
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "'tick_rate'; there are policy, tick_hz", fairshot_server_create, range.game(),
                    &def, &server));
  for (const double value : {9.0, 60.5, 1e300, double{NAN}}) {
    setting = {"tick_hz", value};
    EXPECT_TRUE(refused("tick_hz must be a whole number from 10", fairshot_server_create, range.game(), &def, &server));
  }
  def.setting_count = 0;
  def.hooks.allocate = [](void*, std::size_t, std::size_t) -> void* { return nullptr; };
  EXPECT_TRUE(refused("both allocate and deallocate", fairshot_server_create, range.game(), &def, &server));
}

TEST(CApiErrors, PlaysOnUnchangedAfterRefusals) {
  TwinMatch match(2);
  match.play(60);
  fairshot_server* server = match.c.get();
  fairshot_client* client = match.players[0].c.get();
  fairshot_world* world = fairshot_server_get_world(server);
  const fairshot_entity pawn = plain(match.players[0].pawn), gone{0, 9};
  const std::string long_text(FAIRSHOT_MAX_MESSAGE_BYTES + 1, 'x');
  const Pawn state;
  void* edited = nullptr;
  const fairshot_query_hit* hits = nullptr;
  std::size_t count = 0;
  const fairshot_ray ray{}, endless{.to = {INFINITY, 0, 0}};

  for (const double now_s : {double{NAN}, 1e300, 1.8e12}) {
    EXPECT_TRUE(refused("fairshot_server_update: now_s", fairshot_server_update, server, now_s, nullptr));
    EXPECT_TRUE(refused("now_s", fairshot_client_update, client, now_s, nullptr, 0, nullptr));
  }
  EXPECT_TRUE(
      refused("has 3 bytes, and the game describes 24", fairshot_client_update, client, 2.0, "abc", 3, nullptr));
  EXPECT_TRUE(refused("packet is NULL", fairshot_client_receive, client, nullptr, 9, 1.0));
  EXPECT_TRUE(refused("MAX_MESSAGE", fairshot_client_send_message, client, long_text.data(), long_text.size()));
  EXPECT_TRUE(refused("client is NULL", fairshot_server_add_client, server, nullptr));
  for (const fairshot_client_id seat : {2, 5000, 0xffff}) {
    EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_server_receive, server, seat, "x", 1, 1.0));
    EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_server_remove_client, server, seat));
    EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_server_restart_client, server, seat));
  }
  EXPECT_TRUE(refused("no such type", fairshot_world_spawn, world, 1, &state, sizeof state, 0, nullptr));
  EXPECT_TRUE(refused("has 8 bytes", fairshot_world_spawn, world, 0, &state, 8, 0, nullptr));
  EXPECT_TRUE(refused("MAX_CLIENTS", fairshot_world_set_owner, world, pawn, 5000));
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "gone", fairshot_world_edit, world, gone, &edited));
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "gone", fairshot_world_remove, world, gone));
  EXPECT_TRUE(refused("finite", fairshot_client_query, client, &endless, pawn, &hits, &count));
  EXPECT_TRUE(refused("fraction", fairshot_world_query, world, &ray, 0, 50, 1.5F, pawn, &hits, &count));
  EXPECT_TRUE(refused("results", fairshot_world_query, world, &ray, 0, 50, 1.0F, pawn, nullptr, &count));
  for (const fairshot_tick tick : {INT64_MIN, INT64_MAX}) {
    must(fairshot_world_query, world, &ray, 0, tick, 1.0F, pawn, &hits, &count);
    EXPECT_EQ(count + listed(fairshot_server_get_entities_at, server, tick).size(), 0);
  }

  const fairshot_effect effect{3, pawn, -4};
  must(fairshot_world_emit, world, pawn, &effect);
  match.cpp.world().emit(match.players[0].pawn, {3, match.players[0].pawn, -4});
  match.play(30);
  EXPECT_TRUE(match.same_packets);
}

TEST(CApiErrors, SaysWhenItIsFull) {
  CRange range;
  const auto server = range.server();
  fairshot_client_id seat = 0;
  for (int i = 0; i < FAIRSHOT_MAX_CLIENTS; ++i) must(fairshot_server_add_client, server.get(), &seat);
  EXPECT_TRUE(fails(FAIRSHOT_FULL, "seats", fairshot_server_add_client, server.get(), &seat));
  EXPECT_EQ(seat, FAIRSHOT_NO_CLIENT);
  must(fairshot_server_remove_client, server.get(), 5);
  must(fairshot_server_add_client, server.get(), &seat);
  EXPECT_EQ(seat, 5);
  const std::string text(FAIRSHOT_MAX_MESSAGE_BYTES, 'x');
  for (int i = 0; i < 1000; ++i) fairshot_server_send_message(server.get(), 5, text.data(), text.size(), nullptr);
  EXPECT_TRUE(fails(FAIRSHOT_FULL, "queue", fairshot_server_send_message, server.get(), 5, text.data(), text.size()));
}

/// A server with one player, whose packets arrive at once. Gives the first failure.
fairshot_result play_alone(CRange& range, fairshot_hooks hooks,
                           fairshot_client_def client_def = fairshot_default_client_def()) {
  fairshot_server_def def = fairshot_default_server_def();
  def.hooks = client_def.hooks = hooks;
  fairshot_error error{};
  fairshot_server* server = nullptr;
  fairshot_client* client = nullptr;
  fairshot_client_id seat = 0;
  const PawnInput input{.trigger = true};
  const Pawn target{.position = {20, 0, 0}};
  bool failed = fairshot_server_create(range.game(), &def, &server, &error) ||
                fairshot_client_create(range.game(), &client_def, &client, &error) ||
                fairshot_server_add_client(server, &seat, &error) ||
                fairshot_world_spawn(fairshot_server_get_world(server), 0, nullptr, 0, seat, nullptr, &error) ||
                fairshot_world_spawn(fairshot_server_get_world(server), 0, &target, sizeof target, 9, nullptr, &error);
  for (int tick = 0; tick < 20 && !failed; ++tick) {
    const double now_s = tick / 60.0;
    fairshot_server_update(server, now_s, nullptr, &error);
    for (const auto& packet : listed(fairshot_server_get_outgoing, server)) {
      fairshot_client_receive(client, packet.bytes.data, packet.bytes.size, now_s, &error);
    }
    fairshot_client_update(client, now_s, &input, sizeof input, nullptr, &error);
    // A getter's failure shows in the next call.
    fairshot_client_get_rounds(client, nullptr);
    fairshot_client_send_message(client, "hi", 2, &error);
    std::size_t size = 0;
    const void* packet = fairshot_client_get_outgoing(client, &size);
    if (size > 0) fairshot_server_receive(server, seat, packet, size, now_s, &error);
    failed = error.code != FAIRSHOT_OK;
  }
  fairshot_client_destroy(client);
  fairshot_server_destroy(server);
  return error.code;
}

TEST(CApiErrors, SurvivesTheFailureOfEachAllocationInTurn) {
  struct Budget {
    int left = 0;
    std::size_t held_bytes = 0;
  } budget;
  const fairshot_hooks hooks{&budget,
                             [](void* user, std::size_t size, std::size_t alignment) -> void* {
                               auto& own = *static_cast<Budget*>(user);
                               if (own.left-- == 0) return nullptr;
                               own.held_bytes += size;
                               return operator new(size, std::align_val_t{alignment});
                             },
                             [](void* user, void* block, std::size_t size, std::size_t alignment) {
                               static_cast<Budget*>(user)->held_bytes -= size;
                               operator delete(block, std::align_val_t{alignment});
                             }};
  CRange range;
  // A failure inside a callback must stop the update around it too.
  range.on_world_step = [](fairshot_world* world) {
    if (fairshot_world_get_moment(world).tick == 3) fairshot_world_spawn(world, 0, nullptr, 0, 9, nullptr, nullptr);
  };
  int allocation = 0;
  for (;; ++allocation) {
    budget.left = allocation;
    const fairshot_result result = play_alone(range, hooks);
    ASSERT_EQ(budget.held_bytes, 0) << allocation;
    if (result == FAIRSHOT_OK && budget.left >= 0) break;
    ASSERT_EQ(result, FAIRSHOT_OUT_OF_MEMORY) << allocation;
  }
  EXPECT_GT(allocation, 100);
}

TEST(CApiErrors, BreaksOnAThrowingCallback) {
  CRange range;
  const auto server = range.server();
  fairshot_world* world = fairshot_server_get_world(server.get());
  must(fairshot_world_spawn, world, 0, nullptr, 0, FAIRSHOT_NO_CLIENT, nullptr);
  // Thrown two callbacks deep, and ignored by the outer one.
  range.range.blocks = [](Vec3d) -> bool { throw std::runtime_error("no map"); };
  range.on_world_step = [](fairshot_world* live) {
    const fairshot_ray ray{{-5, 0, 0}, {5, 0, 0}, 0, 1};
    const fairshot_query_hit* hits = nullptr;
    std::size_t count = 0;
    fairshot_world_query(live, &ray, FAIRSHOT_NO_CLIENT, 1, 1, {}, &hits, &count, nullptr);
  };
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_TRUE(fails(FAIRSHOT_CALLBACK_FAILED, "fairshot_world_query: no map", fairshot_server_update, server.get(),
                      0.0, nullptr));
  }
  EXPECT_TRUE(listed(fairshot_world_get_entities, world).empty());

  CRange other;
  fairshot_client_def def = fairshot_default_client_def();
  def.on_tick = [](void*, fairshot_client*) { throw 7; };
  EXPECT_EQ(play_alone(other, {}, def), FAIRSHOT_CALLBACK_FAILED);

  CRange misshapen;
  misshapen.type.pose_hull = [](void*, fairshot_type_id, const fairshot_moment*, const void*, fairshot_part* parts,
                                std::size_t) { parts[0].enabled = 2; };
  EXPECT_EQ(play_alone(misshapen, {}), FAIRSHOT_CALLBACK_FAILED);
}

TEST(CApiErrors, LimitsWhatCallbacksMayCall) {
  CRange range;
  fairshot_server* server = range.server().release();
  fairshot_client_id seat = 0;
  must(fairshot_server_add_client, server, &seat);
  must(fairshot_world_spawn, fairshot_server_get_world(server), 0, nullptr, 0, seat, nullptr);
  int calls = 0;
  range.range.blocks = [&](Vec3d) {
    ++calls;
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_world_remove, fairshot_server_get_world(server),
                      fairshot_entity{0, 1}));
    return false;
  };
  range.on_world_step = [&](fairshot_world* world) {
    ++calls;
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_server_update, server, 1.0, nullptr));
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_server_remove_client, server, seat));
    const fairshot_ray ray{{-5, 0, 0}, {5, 0, 0}, 0, 1};
    const fairshot_query_hit* hits = nullptr;
    std::size_t count = 0;
    must(fairshot_world_query, world, &ray, FAIRSHOT_NO_CLIENT, 1, 1.0F, fairshot_entity{}, &hits, &count);
    must(fairshot_server_send_message, server, seat, "hi", 2);
    // Both go only when the update has ended.
    range.handle.reset();
    fairshot_server_destroy(server);
  };
  EXPECT_EQ(fairshot_server_update(server, 0, nullptr, nullptr), FAIRSHOT_OK);
  EXPECT_EQ(calls, 2);

  CRange other;
  calls = 0;
  fairshot_client_def def = fairshot_default_client_def();
  def.user = &calls;
  def.on_tick = [](void* user, fairshot_client* client) {
    ++*static_cast<int*>(user);
    EXPECT_EQ(listed(fairshot_client_get_tick_entities, client).size(), 2);
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_client_update, client, 0.0, nullptr, 0, nullptr));
  };
  EXPECT_EQ(play_alone(other, {}, def), FAIRSHOT_OK);
  EXPECT_GT(calls, 10);
}

TEST(CApiErrors, LogsAndExplainsARefusal) {
  CRange range, newer;
  newer.def.version = 2;
  std::string log;
  fairshot_server_def def = fairshot_default_server_def();
  def.hooks = {.user = &log, .log = [](void* user, const char* line) { *static_cast<std::string*>(user) += line; }};
  const auto server = range.server(&def);
  const auto client = newer.client();
  fairshot_client_id seat = 0;
  must(fairshot_server_add_client, server.get(), &seat);
  for (const double now_s : {0.0, 0.1}) {
    must(fairshot_server_update, server.get(), now_s, nullptr);
    for (const auto& packet : listed(fairshot_server_get_outgoing, server.get())) {
      must(fairshot_client_receive, client.get(), packet.bytes.data, packet.bytes.size, now_s);
    }
  }
  must(fairshot_server_receive, server.get(), seat, "junk", 4, 0.1);
  EXPECT_TRUE(log.starts_with("client 0: ")) << log;
  EXPECT_EQ(fairshot_client_get_status(client.get()), FAIRSHOT_CLIENT_REFUSED);
  EXPECT_NE(std::strstr(fairshot_client_get_refusal(client.get()), "description of range"), nullptr);
}

}  // namespace
}  // namespace fairshot::testing
