// Changes to the world, viewpoints, validation and wide integers, through the C API.
#include "netcode/c/outcome.hpp"

namespace fairshot::testing {
namespace {

const Pawn& pawn_in(fairshot_world* world, EntityId id) {
  fairshot_entity_view view{};
  EXPECT_TRUE(fairshot_world_find(world, plain(id), &view));
  return *static_cast<const Pawn*>(view.state);
}

/// The first player holds its trigger, and its last few inputs have not arrived.
struct LateMatch : TwinMatch {
  LateMatch() : TwinMatch(1) {
    play(120);
    players[0].up.held_until_s = now_s + 0.2;
    play(10);
  }
  std::uint64_t late_inputs() const { return fairshot_server_get_statistics(c.get(), 0).late_inputs; }

  fairshot_world* world = fairshot_server_get_world(c.get());
  EntityId pawn = players[0].pawn;
};

TEST(CApiWorld, RepeatsAChangeWithItsOwnCopyOfTheArgument) {
  LateMatch match;
  static int calls;
  calls = 0;
  const fairshot_change_function multiply = [](void* state, const void* factor) {
    static_cast<Pawn*>(state)->health *= *static_cast<const std::int32_t*>(factor);
    ++calls;
  };
  std::int32_t factor = 3;
  must(fairshot_world_change, match.world, plain(match.pawn), multiply, &factor, sizeof factor);
  match.cpp.world().change_as<Pawn>(match.pawn, factor, [](Pawn& pawn, std::int32_t by) { pawn.health *= by; });
  factor = 0;
  match.play(30);
  EXPECT_GT(calls, 1);
  EXPECT_EQ(pawn_in(match.world, match.pawn).health, 300);
  EXPECT_TRUE(match.same_packets);

  EXPECT_TRUE(refused("function is NULL", fairshot_world_change, match.world, plain(match.pawn), nullptr, nullptr, 0));
  EXPECT_TRUE(refused("argument is NULL", fairshot_world_change, match.world, plain(match.pawn), multiply, nullptr, 4));
  EXPECT_TRUE(
      fails(FAIRSHOT_NOT_FOUND, "gone", fairshot_world_change, match.world, fairshot_entity{}, multiply, &factor, 4));
}

TEST(CApiWorld, AChangeCannotChangeTheWorldInAnyOtherWay) {
  LateMatch match;
  const fairshot_change_function meddle = [](void* /*state*/, const void* argument) {
    const LateMatch& played = **static_cast<LateMatch* const*>(argument);
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_world_remove, played.world, plain(played.pawn)));
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_server_validate, played.c.get()));
  };
  const std::array argument{&match};
  must(fairshot_world_change, match.world, plain(match.pawn), meddle, argument.data(), sizeof argument);
  match.play(30);
}

TEST(CApiWorld, ARespawnLeavesNoTraceOfLateInputs) {
  LateMatch match;
  const Pawn fresh{.position = {500, 0, 0}, .ammunition = 5000};
  EXPECT_TRUE(refused("has 3 bytes", fairshot_world_respawn, match.world, plain(match.pawn), &fresh, 3));
  must(fairshot_world_respawn, match.world, plain(match.pawn), &fresh, sizeof fresh);
  match.cpp.world().respawn(match.pawn, fresh);
  const std::uint64_t late_before = match.late_inputs();
  const Tick tick = match.cpp.tick();
  match.play(30);
  EXPECT_GT(match.late_inputs(), late_before);
  const fairshot_entity_view then = listed(fairshot_server_get_entities_at, match.c.get(), tick)[0];
  EXPECT_EQ(then.teleports, 1);
  EXPECT_EQ(static_cast<const Pawn*>(then.state)->position, fresh.position);
  EXPECT_EQ(static_cast<const Pawn*>(then.state)->ammunition, 5000);
  EXPECT_TRUE(match.same_packets);

  must(fairshot_world_respawn, match.world, plain(match.pawn), nullptr, 0);
  EXPECT_EQ(pawn_in(match.world, match.pawn).ammunition, Pawn{}.ammunition);
}

/// Whether the two servers send the same packets about more entities than a snapshot holds. Slot 1 is the westernmost.
bool sends_alike(const Viewpoint& through_cpp, fairshot_entity followed, const fairshot_pose* pose) {
  TwinMatch match(1);
  fairshot_world* world = fairshot_server_get_world(match.c.get());
  for (int i = -200; i <= 200; ++i) {
    const Pawn pawn{.position = {i * 10.0, 50, 0}, .push = 9, .turret_radps = 1};
    must(fairshot_world_spawn, world, 0, &pawn, sizeof pawn, FAIRSHOT_NO_CLIENT, nullptr);
    match.cpp.world().spawn(0, &pawn);
  }
  must(fairshot_world_set_viewpoint, world, 0, followed, pose);
  match.cpp.world().set_viewpoint(0, through_cpp);
  match.play(120);
  return match.same_packets;
}

TEST(CApiWorld, AViewpointDecidesWhatIsSent) {
  const fairshot_pose east{{2000, 0, 0}, {0, 0, 1, 0}};
  const Pose same_east{{2000, 0, 0}, {0, 0, 1, 0}};
  const EntityId west{1, 1};
  EXPECT_TRUE(sends_alike({.pose = same_east}, {}, &east));
  EXPECT_TRUE(sends_alike({west}, plain(west), &east));
  EXPECT_TRUE(sends_alike({}, {}, nullptr));
  EXPECT_FALSE(sends_alike({}, {}, &east));
  EXPECT_FALSE(sends_alike({}, plain(west), nullptr));

  TwinMatch match(1);
  fairshot_world* world = fairshot_server_get_world(match.c.get());
  const fairshot_pose zeros{};
  EXPECT_TRUE(refused("unit quaternion", fairshot_world_set_viewpoint, world, 0, fairshot_entity{}, &zeros));
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_world_set_viewpoint, world, 1, fairshot_entity{}, nullptr));
}

TEST(CApiWorld, ValidatesBothEndsAndCountsAResync) {
  TwinMatch match(1);
  fairshot_client* client = match.players[0].c.get();
  const auto play_validated = [&] {
    for (int tick = 0; tick < 240; ++tick) {
      match.play(1);
      must(fairshot_server_validate, match.c.get());
      must(fairshot_client_validate, client);
    }
  };
  play_validated();
  EXPECT_EQ(fairshot_client_get_statistics(client).resyncs, 0);
  // The client plays on while the server is suspended for so long that it gives the time up.
  TwinMatch::Player& player = match.players[0];
  for (int tick = 0; tick < 15 * 60; ++tick) {
    match.play_tick([](TwinWork work, auto through_cpp, auto through_c) {
      if (work == TwinWork::client_frame) through_cpp(), through_c();
    });
  }
  play_validated();
  EXPECT_GT(fairshot_client_get_statistics(client).resyncs, 0);
  EXPECT_EQ(fairshot_client_get_statistics(client).resyncs, player.cpp.statistics().resyncs);
}

template <typename T>
void expect_same_default(fairshot_member member) {
  struct Wide {
    Vec3d position;
    T value = std::numeric_limits<T>::max() - 1;
  };
  const Wide initial;
  CRange range;
  const std::array fields{range.fields[0],
                          fairshot_default_field_def("value", member, offsetof(Wide, value), FAIRSHOT_ROLE_NONE)};
  range.type.state = {sizeof initial, &initial, fields.data(), fields.size()};
  Description game = ShootingRange().described;
  static_cast<Record&>(game.types[0]) =
      record<Wide>({field("position", &Wide::position).as(Role::position), field("value", &Wide::value)});
  EXPECT_EQ(fairshot_game_get_fingerprint(range.game()), fingerprint(game)) << int{member};
}

TEST(CApiWorld, DescribesEveryIntegerWidthAsTheOtherApiDoes) {
  expect_same_default<std::int8_t>(FAIRSHOT_MEMBER_I8);
  expect_same_default<std::int16_t>(FAIRSHOT_MEMBER_I16);
  expect_same_default<std::uint32_t>(FAIRSHOT_MEMBER_U32);
  expect_same_default<std::int64_t>(FAIRSHOT_MEMBER_I64);
  expect_same_default<std::uint64_t>(FAIRSHOT_MEMBER_U64);
}

}  // namespace
}  // namespace fairshot::testing
