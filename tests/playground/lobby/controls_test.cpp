// What a person's controls do in each game.
#include <numbers>

#include "arcade_hall.hpp"
#include "messages/errors.hpp"
#include "seat/default_controls.hpp"

namespace fairshot::playground {
namespace {

constexpr float quarter_turn_rad = std::numbers::pi_v<float> / 2;

std::function<Json(const PageFrame&)> holding(const Json& controls) {
  return [controls](const PageFrame& /*frame*/) { return controls; };
}

Vec3d nose_of(const PageBody& body) { return rotate(body.pose.orientation * body.eye.orientation, Vec3d{1, 0, 0}); }

/// A person who has spawned, with no bots about.
Tab& alone_in(Hall& hall, Json more = Json::object()) {
  more["bots"] = 0;
  Tab& tab = hall.join("Ann", more);
  hall.play(0.7);
  if (tab.frame.self() == nullptr) throw std::runtime_error("no body: " + tab.last("error").dump());
  return tab;
}

class EveryGame : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryGame, ForwardMovesAheadAndTheFirstButtonFires) {
  const std::string game = GetParam();
  Hall hall(game, game == "royale" ? std::vector<std::string>{"world.map=islet"} : std::vector<std::string>{});
  Tab& tab = alone_in(hall);
  const PageBody before = *tab.frame.self();
  const double yaw_rad = tab.frame.json["startLook"][0];
  tab.script = holding({{"move", {1, 0}}});
  hall.play(0.6);
  const Vec3d way = tab.frame.self()->pose.position - before.pose.position;
  EXPECT_GT(length(way), 0.05);
  EXPECT_GT(dot(normalised(way), Vec3d{std::cos(yaw_rad), std::sin(yaw_rad), 0}), 0.7);

  ASSERT_TRUE(hall.play_until(10, [&] { return tab.frame.json["hud"]["weapons"][0]["ready"] == 1; }));
  int shots = 0;
  bool has_pressed = false;
  tab.script = [&](const PageFrame& frame) {
    shots += static_cast<int>(frame.json.value("shots", Json::array()).size());
    return std::exchange(has_pressed, true) ? Json::object() : Json{{"presses", {0}}};
  };
  hall.play(0.3);
  EXPECT_GE(shots, 1);
  EXPECT_LE(shots, 8);
  EXPECT_GT(hall.end(tab)["scores"][0]["metrics"]["rounds"], 0);
}

INSTANTIATE_TEST_SUITE_P(Games, EveryGame,
                         ::testing::Values("infantry", "dogfight", "tanks", "arena", "space", "skirmish", "royale"),
                         [](const auto& game) { return game.param; });

TEST(PersonsControls, AnAircraftFliesToWhereItsPilotLooks) {
  for (const auto& [game, vehicle] : {std::pair("dogfight", 0), std::pair("tanks", 1)}) {
    Hall hall(game);
    Tab& tab = alone_in(hall, {{"vehicle", vehicle}});
    const Vec3d ahead = nose_of(*tab.frame.self());
    const Vec3d wanted = normalised(Vec3d{-ahead.y, ahead.x, 0.2});
    tab.script = holding({{"look", look_along(wanted)}});
    hall.play(9);
    EXPECT_LT(length(nose_of(*tab.frame.self()) - wanted), 0.02) << game;
  }
}

TEST(PersonsControls, ATurretFollowsTheLookAndAKeyChoosesTheNextShell) {
  Hall hall("tanks", {"world.hills_m=0"});
  Tab& tab = alone_in(hall);
  ASSERT_TRUE(hall.play_until(10, [&] { return tab.frame.json["hud"]["weapons"][0]["ready"] == 1; }));
  const Vec3d wanted = rotate(Quat::about({0, 0, 1}, 0.3F), nose_of(*tab.frame.self()));
  tab.script = holding({{"look", look_along(wanted)}, {"presses", {0, 4}}});
  hall.play(0.1);
  tab.script = holding({{"look", look_along(wanted)}});
  hall.play(3);
  EXPECT_LT(length(nose_of(*tab.frame.self()) - wanted), 0.005);
  const Json shell = tab.frame.json["hud"]["weapons"][2];
  EXPECT_EQ(shell["selected"], true);
  EXPECT_NEAR(shell["ready"].get<double>(), 3.1 / 20.8, 0.01);
  EXPECT_THAT(tab.last("world")["weapons"][shell["kind"].get<int>()]["name"].get<std::string>(), HasSubstr("of471"));
}

TEST(PersonsControls, AnArenaTankTurnsByKeyAndTakesACourseFromAStick) {
  Hall hall("arena");
  Tab& tab = alone_in(hall, {{"vehicle", 5}});
  EXPECT_EQ(tab.frame.self()->model, 5);
  const double before_rad = tab.frame.self()->heading_rad;
  tab.script = holding({{"move", {0, 1}}});
  hall.play(0.5);
  EXPECT_NEAR(std::remainder(tab.frame.self()->heading_rad - before_rad, 4 * quarter_turn_rad), 1.5, 0.1);
  tab.script = holding({{"course", {0, -1}}});
  hall.play(0.5);
  EXPECT_NEAR(tab.frame.self()->heading_rad, -quarter_turn_rad, 0.02);
}

TEST(PersonsControls, SummedTurnsReachTheLookAtAnyFrameRate) {
  for (const double frame_hz : {30.0, 60.0, 240.0}) {
    Hall hall("skirmish", {"world.extra=mouse", "world.feature=melee", "link.rtt_ms=100"});
    Tab& tab = alone_in(hall);
    tab.script = holding({{"look", {2.5, -0.4}}});
    hall.play(0.2, 1 / frame_hz);
    const Json look = look_along(nose_of(*tab.frame.self()));
    EXPECT_NEAR(look[0].get<double>(), 2.5, 0.002) << frame_hz;
    EXPECT_NEAR(look[1].get<double>(), -0.4, 0.002) << frame_hz;
  }
}

TEST(PersonsControls, ASoldierIsShownItsRecoilAndItsMagazine) {
  Hall hall("infantry");
  Tab& tab = alone_in(hall, {{"vehicle", 1}});
  const Json at_rest = tab.frame.json["hud"];
  EXPECT_GT(at_rest["spread"], 0);
  EXPECT_EQ(at_rest["viewKick"], Json({0, 0}));
  tab.script = holding({{"held", 0b11}});
  hall.play(0.42);
  const Json firing = tab.frame.json["hud"];
  EXPECT_EQ(firing["spread"], 0);
  EXPECT_NE(firing["viewKick"], Json({0, 0}));
  EXPECT_NE(firing["gunKick"], Json({0, 0}));
  EXPECT_GT(firing["recoilM"], 0);
  EXPECT_LT(firing["weapons"][0]["rounds"], at_rest["weapons"][0]["rounds"]);
}

TEST(DefaultControls, LetAPersonScoreAHitInAGameThatDeclaresNone) {
  Hall hall("toy");
  Tab& tab = hall.join("Ann", {{"bots", 1}});
  hall.play(1);
  const double start_y_m = tab.frame.self()->pose.position.y;
  tab.script = [](const PageFrame& frame) {
    const Json look = look_along(frame.enemy()->pose.position - frame.self()->pose.position);
    return Json{{"move", {1, 0}}, {"look", look}, {"presses", {0}}};
  };
  hall.play(3);
  EXPECT_GT(tab.frame.self()->pose.position.y, start_y_m + 3);
  EXPECT_EQ(tab.frame.json["hud"]["gauges"][0]["label"], "health");
  EXPECT_GT(hall.end(tab)["scores"][0]["metrics"]["hit_rate"], 0);
}

struct GuessedInput {
  Vec3f wish;
  float yaw = 0, pitch = 0, first = 0, second = 0;
  bool crouch = false, trigger = false;
  std::uint8_t jump = 0;
};

TEST(DefaultControls, GuessesFromNamesAndRanges) {
  using Source = ControlScheme::Source;
  using Input = GuessedInput;
  const auto sources = [](const ControlScheme& scheme) {
    std::vector<Source> found;
    found.reserve(scheme.axes.size());
    for (const ControlScheme::Axis& axis : scheme.axes) found.push_back(axis.source);
    return found;
  };
  const ControlScheme robot =
      default_controls(record<Input>({field("crouch", &Input::crouch), field("trigger", &Input::trigger),
                                      field("wish", &Input::wish).range(-1, 1), field("yaw", &Input::yaw).angle(),
                                      field("pitch", &Input::pitch).range(-1.5, 1.5)}),
                       false);
  EXPECT_EQ(sources(robot), (std::vector{Source::run, Source::yaw, Source::pitch}));
  EXPECT_TRUE(robot.eye_follows_look);
  ASSERT_EQ(robot.buttons.size(), 2U);
  EXPECT_EQ(robot.buttons[0].fields, std::vector<std::string>{"trigger"});
  EXPECT_EQ(robot.buttons[1].keys, std::vector<std::string>{"KeyC"});

  const ControlScheme nameless =
      default_controls(record<Input>({field("a", &Input::first).range(-1, 1), field("b", &Input::second).range(-1, 1),
                                      field("jump", &Input::jump).as(Role::action)}),
                       true);
  EXPECT_EQ(sources(nameless), (std::vector{Source::forward, Source::left}));
  EXPECT_EQ(nameless.look, ControlScheme::Look::none);
  EXPECT_EQ(nameless.buttons.at(0).keys.at(0), "Mouse0");
}

TEST(DeclaredControls, MustFitTheInput) {
  const Description game{.name = "duel", .input = record<GuessedInput>({field("yaw", &GuessedInput::yaw)})};
  const auto check = [&](const char* name, ControlScheme::Source source) {
    return [&game, name, source] { check_controls({.axes = {{name, source}}}, game); };
  };
  EXPECT_THAT(
      [&] {
        check_controls({.buttons = {{"Kick", {"KeyK"}, {"yaw"}}}}, game);
      },
      ::testing::ThrowsMessage<InputError>(HasSubstr("use KeyK")));
  EXPECT_THAT(check("yow", ControlScheme::Source::yaw), ::testing::ThrowsMessage<InputError>(HasSubstr("mean 'yaw'")));
  EXPECT_THAT(check("yaw", ControlScheme::Source::look),
              ::testing::ThrowsMessage<InputError>(HasSubstr("need 3 numbers")));
}

}  // namespace
}  // namespace fairshot::playground
