// A C game as the harness sees it. tests/cli/plugin plays whole matches.
#include <gmock/gmock.h>

#include "fairshot/controls.hpp"
#include "fairshot/exhibits.hpp"
#include "fairshot/game_makers.hpp"
#include "netcode/c/outcome.hpp"

namespace fairshot::testing {
namespace {

template <typename Work>
std::string thrown_by(Work work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "nothing";
}

/// The range, whose maker defines `playable_def`.
struct CPlayableRange : CRange {
  CPlayableRange() {
    playable_def.seat = [](void*, fairshot_world* world, const fairshot_player* player) {
      const Pawn pawn{.position = {player->spawn.x, player->has_spawn * 10.0, static_cast<double>(player->vehicle)}};
      must(fairshot_world_spawn, world, 0, &pawn, sizeof pawn, player->client, nullptr);
    };
    playable_def.make_bot = [](void* user, size_t, fairshot_options*, const fairshot_random*) { return user; };
    playable_def.play = [](void*, void*, const fairshot_client*, double, void*) {};
    playable_def.destroy = [](void* user) { own(user).log += "destroy "; };
    playable_def.destroy_bot = [](void* user, void*) { own(user).log += "destroy_bot "; };
  }

  static CPlayableRange& own(void* user) { return static_cast<CPlayableRange&>(of(user)); }

  std::unique_ptr<Playable> make() {
    fairshot_maker_def maker = fairshot_default_maker_def("range");
    maker.user = this;
    maker.make = [](void* user, const fairshot_match_setup*, fairshot_options* world, fairshot_playable* playable) {
      CPlayableRange& self = own(user);
      self.instance = playable;
      if (self.in_make) return self.in_make(world);
      self.playable_def.game = self.game();
      fairshot_playable_define(playable, &self.playable_def, nullptr);
    };
    return game_makers(&maker, 1).front().make({}, options);
  }

  fairshot_playable_def playable_def = fairshot_default_playable_def(nullptr);
  std::function<void(fairshot_options*)> in_make;
  fairshot_playable* instance = nullptr;
  DefaultOptions options;
  std::string log;
};

TEST(CApiPlayable, SeatsAndUnseatsWithTheDefaults) {
  CPlayableRange range;
  const auto game = range.make();
  EXPECT_EQ(game->vehicles(), std::vector<std::string>{"default"});
  EXPECT_EQ(game->bots(), std::vector<std::string>{"ace"});
  EXPECT_EQ(game->fair_distance_m(), 1);
  EXPECT_EQ(game->outcome({}, 0, nullptr), unknown_outcome);
  Server server = *Server::create(*game);
  const ClientId client = server.add_client();
  game->seat(server.world(), {.client = client, .vehicle = 3, .spawn = Vec3d{7, 0, 0}});
  ASSERT_EQ(server.world().entities().size(), 1U);
  EXPECT_EQ(server.world().entities()[0].as<Pawn>().position, (Vec3d{7, 10, 3}));
  game->unseat(server.world(), client);
  EXPECT_TRUE(server.world().entities().empty());
}

TEST(CApiPlayable, PassesOnRecordsOutcomesAndScenery) {
  CPlayableRange range;
  range.playable_def.fair_distance_m = 4;
  range.playable_def.player_record = [](void*, ClientId client, fairshot_player_record* record) {
    *record = {client + 1, 2};
  };
  range.playable_def.outcome = [](void*, const fairshot_hit* hit, TypeId, const void*) -> std::uint8_t {
    return hit->part_id;
  };
  range.playable_def.describe_scenery = [](void*, fairshot_scenery* scenery) {
    const float heights_m[] = {1, 2, 3, 4};
    const fairshot_pose pose{{5, 0, 0}, {0, 0, 0, 1}}, unturned{};
    const fairshot_vec3f size{1, 2, 3};
    EXPECT_TRUE(refused("whole rows", fairshot_scenery_set_ground, scenery, 8, 3, heights_m, 4));
    EXPECT_TRUE(refused("unit quaternion", fairshot_scenery_add_block, scenery, &unturned, &size));
    EXPECT_TRUE(refused("no such type", fairshot_scenery_set_eye, scenery, 1, &size));
    must(fairshot_scenery_set_ground, scenery, 8, 2, heights_m, 4);
    must(fairshot_scenery_add_block, scenery, &pose, &size);
    must(fairshot_scenery_set_eye, scenery, 0, &size);
  };
  const auto game = range.make();
  EXPECT_EQ(game->fair_distance_m(), 4);
  EXPECT_EQ(game->player_record(6).kills, 7);
  EXPECT_EQ(game->player_record(6).deaths, 2);
  EXPECT_EQ(game->outcome({.part_id = 9}, 0, nullptr), 9);
  Scenery scenery{.looks = {{}}};
  game->describe_scenery(scenery);
  EXPECT_EQ(scenery.ground.value_or(SceneryGround{}).heights_m, (std::vector<float>{1, 2, 3, 4}));
  ASSERT_EQ(scenery.blocks.size(), 1U);
  EXPECT_EQ(scenery.blocks[0].pose.position.x, 5);
  EXPECT_EQ(scenery.looks[0].eye_m, (Vec3f{1, 2, 3}));
}

TEST(CApiPlayable, PassesOnControlsAndTheHud) {
  CPlayableRange range;
  const fairshot_axis axis{"aim", FAIRSHOT_AXIS_SOURCE_PITCH, 2};
  const fairshot_camera camera = FAIRSHOT_CAMERA_TOP;
  const std::array<const char*, 3> names = {"KeyC", "Mouse2", "crouch"};
  fairshot_button_def button = fairshot_default_button_def("Crouch");
  button.keys = names.data(), button.key_count = 2, button.fields = &names[2], button.field_count = 1;
  button.mode = FAIRSHOT_BUTTON_MODE_TOGGLE;
  fairshot_controls_def controls = fairshot_default_controls_def(0);
  controls.look = FAIRSHOT_LOOK_STICK, controls.side_label = "Strafe";
  controls.axes = &axis, controls.buttons = &button, controls.cameras = &camera;
  controls.axis_count = controls.button_count = controls.camera_count = 1;
  controls.steer = [](void*, TypeId, const fairshot_player_intent* intent, const fairshot_client*,
                      const fairshot_drawn* self, void* input) {
    EXPECT_EQ(text_of(intent->name), "Ada");
    static_cast<PawnInput*>(input)->push = intent->left + intent->course.y + static_cast<float>(self->pose.position.x);
  };
  range.playable_def.controls = &controls, range.playable_def.controls_count = 1;
  range.playable_def.describe_hud = [](void*, const fairshot_client*, const fairshot_drawn* self, fairshot_hud* hud) {
    must(fairshot_hud_add_gauge, hud, "East", self->pose.position.x, 0, "m");
    must(fairshot_hud_add_weapon, hud, shell, "Gun", 1, 3, 9, 0.5F);
    must(fairshot_hud_set_notice, hud, "Go");
    EXPECT_TRUE(refused("no such kind", fairshot_hud_add_weapon, hud, 3, "Gun", 1, 3, 9, 0.5F));
  };
  const auto game = range.make();
  ControlScheme scheme;
  game->describe_controls(0, scheme);
  EXPECT_EQ(scheme.look, ControlScheme::Look::stick);
  EXPECT_EQ(scheme.max_pitch_rad, 1.5F);
  EXPECT_EQ(scheme.side_label, "Strafe");
  EXPECT_EQ(scheme.cameras, std::vector{ControlScheme::Camera::top});
  EXPECT_THAT(scheme.axes, ::testing::ElementsAre(::testing::FieldsAre("aim", ControlScheme::Source::pitch, 2)));
  EXPECT_EQ(scheme.buttons.at(0).keys, (std::vector<std::string>{"KeyC", "Mouse2"}));
  EXPECT_EQ(scheme.buttons.at(0).mode, ControlScheme::Button::Mode::toggle);
  EXPECT_EQ(scheme.buttons.at(0).pad, ControlScheme::no_pad);

  const Client client = *Client::create(*game);
  Drawn self;
  self.pose.position.x = 4;
  PawnInput input;
  scheme.steer({.left = 1, .course = Vec3f{0, 0.5F, 0}, .name = "Ada"}, client, self, &input);
  EXPECT_EQ(input.push, 5.5F);
  HudReadout hud;
  game->describe_hud(client, self, hud);
  EXPECT_THAT(hud.gauges, ::testing::ElementsAre(::testing::FieldsAre("East", 4, 0, "m")));
  EXPECT_THAT(hud.weapons, ::testing::ElementsAre(::testing::FieldsAre(shell, "Gun", true, 3, 9, 0.5F)));
  EXPECT_EQ(hud.notice, "Go");

  controls.look = 9;
  EXPECT_THAT(thrown_by([&] { range.make(); }), ::testing::HasSubstr("look is unknown"));
}

TEST(CApiPlayable, LendsABotItsClientAndDestroysTheGameLast) {
  CPlayableRange range;
  range.playable_def.exchange_messages = [](void* user, void*, fairshot_client* client, double now_s) {
    EXPECT_TRUE(fails(FAIRSHOT_BUSY, "callback", fairshot_client_update, client, now_s, nullptr, 0, nullptr));
    fairshot_client_destroy(client);
    must(fairshot_client_send_message, client, "hi", 2);
    CPlayableRange::own(user).log += "sent ";
  };
  auto game = range.make();
  auto bot = game->make_bot(0, range.options, Random({1}));
  {
    Client client = *Client::create(*game);
    bot->exchange_messages(client, 0);
  }
  game.reset();
  bot.reset();
  EXPECT_EQ(range.log, "sent destroy_bot destroy ");
}

TEST(CApiPlayable, ThrowsTheWholeCauseOfAFailureFromTheCallThatFailed) {
  CPlayableRange range;
  range.def.cast_world = [](void* user, const fairshot_vec3d*, const fairshot_vec3d*) {
    fairshot_playable_fail(CPlayableRange::own(user).instance, std::string(2000, 'x').c_str());
    return 1.0F;
  };
  const auto game = range.make();
  EXPECT_EQ(thrown_by([&] { game->cast_world({}, {}); }), std::string(2000, 'x'));
}

TEST(CApiPlayable, NamesWhatIsWrongWithAMaker) {
  static constexpr std::array<const char*, 2> names = {"rookie", nullptr};
  const std::vector<std::pair<const char*, void (*)(CPlayableRange&)>> cases = {
      {"set seat, make_bot and play", [](CPlayableRange& range) { range.playable_def.play = nullptr; }},
      {"fair_distance_m must be", [](CPlayableRange& range) { range.playable_def.fair_distance_m = NAN; }},
      {"must be named \"ace\"",
       [](CPlayableRange& range) { range.playable_def.bots = names.data(), range.playable_def.bot_count = 1; }},
      {"a vehicle's name is NULL",
       [](CPlayableRange& range) { range.playable_def.vehicles = names.data(), range.playable_def.vehicle_count = 2; }},
      {"did not call fairshot_playable_define", [](CPlayableRange& range) { range.in_make = [](auto*) {}; }},
      {"an option's key is NULL",
       [](CPlayableRange& range) {
         range.in_make = [](auto* world) { fairshot_options_get_flag(world, nullptr, 0); };
       }},
      {"one choice or more", [](CPlayableRange& range) {
         range.in_make = [](auto* world) { fairshot_options_get_choice(world, "map", names.data(), 2); };
       }}};
  for (const auto& [words, spoil] : cases) {
    CPlayableRange range;
    spoil(range);
    EXPECT_THAT(thrown_by([&] { range.make(); }), ::testing::HasSubstr(words));
    EXPECT_EQ(range.log, "") << words;
  }
  const fairshot_maker_def idle = fairshot_default_maker_def("idle");
  EXPECT_EQ(thrown_by([&] { game_makers(&idle, 1); }), "the game 'idle' has no function to make it");
}

}  // namespace
}  // namespace fairshot::testing
