// Joining, leaving, coming back, and pages that misbehave.
#include "arcade_hall.hpp"
#include "messages/errors.hpp"

namespace fairshot::playground {
namespace {

Json room_of(const Tab& tab) { return tab.last("lobby")["rooms"][0]; }

std::ptrdiff_t bodies_of_type(const PageFrame& frame, int type) {
  return std::ranges::count(frame.bodies, type, &PageBody::type);
}

TEST(Rooms, TheFirstPlayerChoosesTheBotsAndOthersJoinTheRunningMatch) {
  Hall hall("arena", {"lethal=false"});
  Tab& watcher = hall.open();
  EXPECT_EQ(room_of(watcher)["bots"], 3);
  EXPECT_EQ(room_of(watcher)["botSpeed"], 45);
  EXPECT_EQ(room_of(watcher)["vehicles"].size(), 7U);
  Tab& ann = hall.join("Ann", {{"bots", 1}, {"botSpeed", 10}});
  hall.play(1);
  double fastest_mps = 0;
  for (int step = 0; step < 10; ++step) {
    const Vec3d before = ann.frame.enemy()->pose.position;
    hall.play(0.5);
    fastest_mps = std::max(fastest_mps, length(ann.frame.enemy()->pose.position - before) / 0.5);
  }
  EXPECT_NEAR(fastest_mps, 12, 1.5);

  Tab& bob = hall.join("Bob", {{"bots", 5}, {"botSpeed", 100}});
  hall.play(1);
  EXPECT_EQ(bodies_of_type(bob.frame, 0), 3);
  EXPECT_EQ(room_of(watcher)["players"], 2);
  EXPECT_EQ(room_of(watcher)["bots"], 1);
  EXPECT_EQ(room_of(watcher)["botSpeed"], 10);

  hall.send(bob, {{"type", "policy"}, {"policy", "none"}});
  EXPECT_EQ(bob.last("error")["about"], "policy");
  EXPECT_TRUE(hall.end(bob).is_null());
  hall.play(5);
  EXPECT_EQ(bodies_of_type(ann.frame, 0), 2);
  EXPECT_EQ(hall.end(ann)["outcome"], "ended");
  EXPECT_EQ(bob.last("result")["scores"][0]["metrics"]["inputs_applied"], 1);
  EXPECT_EQ(room_of(watcher)["running"], false);
}

TEST(Rooms, TheGamesOwnRulesNameTheWinner) {
  Hall hall("arena", {"world.lives=1"});
  Tab &ann = hall.join("Ann", {{"bots", 0}}), &bob = hall.join("Bob");
  ann.script = [](const PageFrame& frame) {
    if (frame.enemy() == nullptr) return Json::object();
    const Vec3d way = normalised(frame.enemy()->pose.position - frame.self()->pose.position);
    return Json{{"course", {way.x, way.y}}, {"presses", {0}}};
  };
  ASSERT_TRUE(hall.play_until(20, [&] { return !bob.last("result").is_null(); }));
  EXPECT_EQ(bob.last("result")["outcome"], "won");
  EXPECT_EQ(bob.last("result")["winner"], "Ann");
  EXPECT_EQ(bob.last("result")["youWon"], false);
  EXPECT_EQ(ann.last("result")["youWon"], true);
}

TEST(Rooms, AMatchWithNoKillsIsDrawnWhenItsTimeIsUp) {
  Hall hall("infantry", {"duration_s=2"});
  Tab& ann = hall.join("Ann", {{"bots", 0}});
  hall.join("Bob");
  hall.play(1.5);
  EXPECT_NEAR(ann.frame.json["leftS"].get<double>(), 0.5, 0.1);
  hall.play(1.5);
  EXPECT_EQ(ann.last("result")["outcome"], "drawn");
}

TEST(Rooms, ATabGetsItsSeatBackUntilItIsGivenUp) {
  Hall hall("arena", {"lethal=false"});
  Tab& first = hall.join("Ann", {{"bots", 0}});
  hall.play(1);
  hall.close(first);
  hall.play(seat_kept_s - 1, 0.2);
  Tab& second = hall.join("Ann", {{"resume", true}});
  hall.play(page_frame_s);
  EXPECT_EQ(second.last("joined")["resumed"], true);
  EXPECT_EQ(second.frame.json["self"], first.frame.json["self"]);
  EXPECT_EQ(second.frame.json["names"][0]["name"], "Ann");

  Tab& third = hall.join("Ann");
  EXPECT_EQ(second.last("error")["about"], "match");
  hall.play(0.5);
  EXPECT_EQ(second.frames, 1U);
  hall.close(third);
  hall.play(seat_kept_s + 1, 0.2);
  EXPECT_FALSE(hall.lobby->is_playing());
  EXPECT_THAT(hall.join("Ann", {{"resume", true}}).last("result")["report"], "results/1/report.html");
  EXPECT_EQ(hall.join("Cy", {{"resume", true}}).last("error")["about"], "match");
}

TEST(Rooms, AStalledTabLetsGoAndHarmsNobody) {
  Hall hall("arena", {"lethal=false", "link.rtt_ms=60"});
  Tab &ann = hall.join("Ann", {{"bots", 0}}), &bob = hall.join("Bob");
  bob.script = [](const PageFrame& /*frame*/) { return Json{{"move", {1, 0}}}; };
  hall.play(1.5);
  bob.script = nullptr;
  hall.play(1.5);
  const Vec3d stopped = ann.frame.enemy()->pose.position;
  hall.play(2);
  EXPECT_LT(length(ann.frame.enemy()->pose.position - stopped), 0.1);

  bob.script = [](const PageFrame& /*frame*/) { return Json{{"presses", {0}}}; };
  hall.play(2 * page_frame_s);
  const Json metrics = hall.end(ann)["scores"][0]["metrics"];
  EXPECT_EQ(metrics["inputs_applied"], 1);
  EXPECT_EQ(metrics["corrections_per_min"], 0);
  EXPECT_EQ(bob.last("result")["presses"], 2);
  EXPECT_EQ(bob.last("result")["stalePresses"], 1);
}

TEST(Rooms, AMatchWaitsUntilItsPlayerHasSeenItOrMoves) {
  for (const bool moves : {false, true}) {
    Hall hall("space", {}, {}, {.ready_s = 3});
    Tab& tab = hall.join();
    tab.script = nullptr;
    hall.play(5);
    tab.script = hands_off;
    hall.play(2.5);
    EXPECT_LT(tab.frame.json["timeS"], 0.3);
    EXPECT_EQ(tab.frame.json["hud"]["notice"], "Move or fire to start");
    if (moves) tab.script = [](const PageFrame& /*frame*/) { return Json{{"move", {1, 0}}}; };
    const double before_s = tab.frame.json["timeS"];
    hall.play(1);
    EXPECT_NEAR(tab.frame.json["timeS"].get<double>() - before_s, moves ? 1 : 0.5, 0.1);
  }
}

TEST(Rooms, TheNextMatchKeepsTheLinkAndThePolicy) {
  Hall hall("arena");
  Tab& first = hall.join();
  hall.send(first, {{"type", "link"}, {"rttMs", 300}});
  hall.send(first, {{"type", "policy"}, {"policy", "rewind"}});
  hall.end(first);
  const Json lab = hall.join().last("lab");
  EXPECT_EQ(lab["link"]["rttMs"], 300);
  EXPECT_EQ(lab["policy"], "rewind");
  EXPECT_EQ(hall.join("Bob").last("lab")["link"]["rttMs"], 0);
}

TEST(Rooms, AClosedTabDoesNotHoldTheRoom) {
  Hall hall("arena", {"lethal=false"});
  Tab& watcher = hall.open();
  hall.close(hall.join("Ann", {{"bots", 5}}));
  hall.play(4);
  EXPECT_EQ(room_of(watcher)["running"], false);
  Tab &bob = hall.join("Bob", {{"bots", 0}}), &cy = hall.join("Cy");
  hall.play(1);
  EXPECT_EQ(bodies_of_type(bob.frame, 0), 2);
  hall.close(cy);
  hall.send(bob, {{"type", "leave"}});
  EXPECT_FALSE(bob.last("result").is_null());
}

TEST(Rooms, AGameThatFailsLosesOnlyTheStretchInPlay) {
  for (const bool has_finished_one : {false, true}) {
    Hall hall("brittle");
    Tab& tab = hall.join();
    hall.play(1);
    if (has_finished_one) hall.send(tab, {{"type", "policy"}, {"policy", "rewind"}});
    BrittleInfantry::breaks = true;
    hall.play(0.1);
    BrittleInfantry::breaks = false;
    EXPECT_EQ(tab.last("error")["message"], "a gear slipped");
    EXPECT_TRUE(exists(hall.folder.path() / "results/brittle/inputs-1.jsonl"));
    EXPECT_EQ(exists(hall.folder.path() / "results/brittle/report.html"), has_finished_one);
    EXPECT_FALSE(hall.join().last("world").is_null());
  }
}

TEST(Rooms, TheLeadPassesToWhoeverIsConnected) {
  Hall hall("arena");
  Tab &ann = hall.join(), &bob = hall.join("Bob");
  EXPECT_EQ(bob.last("lab")["leads"], false);
  hall.close(ann);
  hall.play(0.1);
  EXPECT_EQ(bob.last("lab")["leads"], true);
}

TEST(Rooms, AFullMatchRefusesTheNextPlayer) {
  Hall hall("arena");
  for (int place = 0; place < guest_places; ++place) hall.join(std::to_string(place), {{"bots", 0}});
  Tab& late = hall.join("late");
  EXPECT_EQ(late.last("error")["about"], "join");
  EXPECT_EQ(room_of(late)["full"], true);
  EXPECT_EQ(room_of(late)["players"], guest_places);
}

TEST(Rooms, NamesAreCutToWholeCharacters) {
  Hall hall("infantry");
  const Tab& tab = hall.join(" \x1b\n\xc2\x9bJ\xe2\x80\xaeö\xe2\x80\xacrg ääääääääääääää", {{"bots", 0}});
  EXPECT_EQ(tab.last("players")["players"][0]["name"], "Jörg äääääääääää");
}

TEST(Rooms, BadMessagesAreAnsweredAndAFloodIsRefused) {
  Hall hall("arena");
  Tab &ann = hall.join(), &bob = hall.join("Bob");
  const std::vector<std::string> bad = {"",
                                        "[]",
                                        "{",
                                        std::string(8000, '['),
                                        R"({"type":"dance"})",
                                        R"({"type":"input","look":[1e999,0]})",
                                        R"({"type":"input","presses":[32]})",
                                        R"({"type":"input","move":[1]})",
                                        R"({"type":"link","loss":2})",
                                        R"({"type":"link","preset":"dial-up"})",
                                        R"({"type":"blind","rounds":3})",
                                        R"({"type":"join","key":"short"})",
                                        R"({"type":"shapes","room":"attic"})"};
  for (const std::string& message : bad) {
    ann.messages.clear();
    hall.lobby->received(ann.socket, message, hall.now_s);
    EXPECT_FALSE(ann.last("error").is_null()) << message;
  }
  EXPECT_EQ(hall.join("Cy", {{"vehicle", 7}}).last("error")["about"], "join");
  EXPECT_FALSE(ann.is_refused);
  for (int message = 0; message < 100; ++message) hall.send(ann, {{"type", "show"}});
  EXPECT_TRUE(ann.is_refused);
  hall.play(1);
  EXPECT_EQ(ann.frames, 0U);
  EXPECT_EQ(bob.frames, 60U);
}

TEST(Rooms, ResultsThatCannotBeWrittenAreReportedAndTheScoreIsStillGiven) {
  Hall hall("arena");
  hall.folder.write("results", "a file is in the way");
  Tab& tab = hall.join();
  hall.play(1);
  const Json result = hall.end(tab);
  EXPECT_EQ(tab.last("error")["about"], "results");
  EXPECT_EQ(result["report"], "");
  EXPECT_EQ(result["scores"].size(), 1U);
  EXPECT_TRUE(hall.shelf.has_failed());
}

TEST(Models, TheEditorsTableIsSavedAndReadAgain) {
  Hall hall("arena");
  hall.folder.write("models/mine.glb", "glTF");
  hall.folder.write("secret.glb", "glTF");
  std::filesystem::create_symlink("../secret.glb", hall.folder.path() / "models/link.glb");
  Tab &editor = hall.open(), &other = hall.open();
  EXPECT_EQ(editor.last("hello")["modelFiles"], Json({"mine.glb"}));
  for (const char* file : {"../secret.glb", "link.glb"}) {
    hall.send(editor, {{"type", "saveModel"}, {"key", "arena/scout"}, {"entry", {{"file", file}}}});
    EXPECT_FALSE(std::filesystem::exists(hall.models.table_path())) << file;
  }
  const Json entry = {{"file", "mine.glb"}, {"position", {1, 2, 3}}, {"rotationDeg", {0, 0, 90}}, {"scale", 2}};
  hall.send(editor, {{"type", "saveModel"}, {"key", "arena/scout"}, {"entry", entry}});
  EXPECT_EQ(other.last("models")["models"]["arena/scout"], entry);
  EXPECT_EQ(ModelFolder(hall.folder.path() / "models").table_json(), Json({{"arena/scout", entry}}));
  hall.send(editor, {{"type", "saveModel"}, {"key", "arena/scout"}, {"entry", nullptr}});
  EXPECT_EQ(other.last("models")["models"], Json::object());
}

TEST(Models, AFileThatIsNotOurTableIsNamedAndLeftAlone) {
  const testing::ScratchFolder folder;
  const auto read = [&](const char* text) {
    return [&folder, text] { ModelFolder(folder.write("models.json", text).parent_path()); };
  };
  EXPECT_THAT(read(R"({"theirs": 1})"),
              ::testing::ThrowsMessage<InputError>(HasSubstr("models.json: it is not a table")));
  EXPECT_THAT(read(R"({"format": 2, "models": {}})"),
              ::testing::ThrowsMessage<InputError>(HasSubstr("format must be 1")));
  EXPECT_THAT(read(R"({"format": 1, "models": {"a/b": {"scale": 0}}})"),
              ::testing::ThrowsMessage<InputError>(HasSubstr("'a/b': 'scale'")));
  EXPECT_THAT(read(R"({"format": 1, "models": {"a/b": {"rotationdeg": [0, 0, 90]}}})"),
              ::testing::ThrowsMessage<InputError>(
                  HasSubstr("'a/b': 'rotationdeg' is not a key; did you mean 'rotationDeg'?")));
  EXPECT_THAT(read(R"({"format": 1, "models": {}, "author": "Ann"})"),
              ::testing::ThrowsMessage<InputError>(HasSubstr("models.json: 'author' is not a key")));
  read(
      R"({"format": 1, "models": {"arena/scout": {"file": "", "position": [0, 1, 0], "rotationDeg": [0, 0, 90], "scale": 2}}})")();
  EXPECT_EQ(ModelFolder(folder.path()).table_json()["arena/scout"]["rotationDeg"][2], 90);
  EXPECT_NO_THROW(read("\xef\xbb\xbf{\"format\": 1,\r\n\"models\": {}}")());
}

}  // namespace
}  // namespace fairshot::playground
