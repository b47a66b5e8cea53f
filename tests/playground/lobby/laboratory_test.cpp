// What a person is shown of the netcode, how they can change it, and how they are scored.
#include "arcade_hall.hpp"

namespace fairshot::playground {
namespace {

/// Aims down the sights at the middle of the nearest enemy's head, by the last picture alone.
struct HeadHunter {
  Json operator()(const PageFrame& frame) {
    for (const Json& hit : frame.json.value("hits", Json::array())) {
      if (hit["byMe"]) hits.push_back(hit);
    }
    const PageBody* enemy = frame.enemy();
    if (enemy == nullptr || !frame.json.contains("hud")) return Json::object();
    const Vec3d eye = frame.self()->pose.to_world(Vec3f(frame.self()->eye.position));
    Json look = look_along(enemy->part_centre(0, head_at_rest) - eye);
    for (const char* kick : {"viewKick", "gunKick"}) {
      for (const int axis : {0, 1}) look[axis] = look[axis].get<double>() - frame.json["hud"][kick][axis].get<double>();
    }
    return {{"look", look}, {"held", 0b10}, {"presses", ++frames % frames_per_shot == 0 ? Json{0} : Json::array()}};
  }

  std::vector<Json>& hits;
  Vec3d head_at_rest;
  int frames_per_shot = 30, frames = 0;
};

HeadHunter head_hunter(const Tab& tab, std::vector<Json>& hits, int frames_per_shot = 30) {
  const Json head = tab.last("world")["header"]["types"][0]["hull"][0]["placing"];
  return {hits, {head[0], head[1], head[2]}, frames_per_shot};
}

constexpr const char* open_ground = R"(
game = "skirmish"
lethal = false
warmup_s = 0
duration_s = 600
world = { feature = "blink", map = "field" }
[[clients]]
bot = "peeker"
bot_options = { peek_m = 6, stay_s = 0.1 }
spawn = [12, 0, 0]
[[clients]]
name = "player"
vehicle = "marksman"
spawn = [0, 3, 0]
)";

std::ptrdiff_t count_of(const std::vector<Json>& hits, const char* verdict, const char* part = nullptr) {
  return std::ranges::count_if(
      hits, [&](const Json& hit) { return hit["verdict"] == verdict && (part == nullptr || hit["part"] == part); });
}

// At 25 frames a second the target moves 22 cm a frame, so a shot judged on any other frame would miss its head.
TEST(Laboratory, AShotIsJudgedAgainstTheFrameThatThePageShowed) {
  Hall hall(open_ground, {"clients.player.link.rtt_ms=200", "clients.player.link.loss=0.2"});
  Tab& tab = hall.join();
  hall.play(3);
  std::vector<Json> hits;
  tab.script = head_hunter(tab, hits, 19);
  hall.play(100, 1.0 / 25);
  const Json result = hall.end(tab);
  const Json& metrics = result["scores"][0]["metrics"];
  EXPECT_GT(metrics["contested"], 80);
  EXPECT_GE(metrics["agreement"], 0.99);
  EXPECT_GE(count_of(hits, "confirmed", "head"), 0.95 * metrics["rounds"].get<double>());
  EXPECT_EQ(result["stalePresses"], 0);
  for (const Json& hit : hits) {
    if (hit["verdict"] != "confirmed" || !hit["wasPredicted"]) continue;
    EXPECT_GE(hit["afterMs"], 150);
  }
}

TEST(Laboratory, APageThatDrawsFourFramesASecondCanStillHit) {
  Hall hall(open_ground, {"link.rtt_ms=60"});
  Tab& tab = hall.join();
  hall.play(2);
  std::vector<Json> hits;
  tab.script = head_hunter(tab, hits, 4);
  hall.play(20, 0.25);
  EXPECT_GE(count_of(hits, "confirmed"), 15);
}

TEST(Laboratory, APressIsDrawnInTheFrameThatAnswersItAtAnyRoundTrip) {
  for (const int rtt_ms : {0, 400}) {
    Hall hall(open_ground, {"link.rtt_ms=" + std::to_string(rtt_ms)});
    Tab& tab = hall.join();
    hall.play(4);
    int answered = 0;
    for (int shot = 0; shot < 8; ++shot) {
      tab.script = [](const PageFrame& /*frame*/) { return Json{{"presses", {0}}}; };
      hall.play(page_frame_s);
      for (const Json& flash : tab.frame.json.value("shots", Json::array())) answered += flash["own"] ? 1 : 0;
      tab.script = hands_off;
      hall.play(0.8);
    }
    // A frame that runs no tick, as the clock is steered, leaves its press to the next.
    EXPECT_GE(answered, 7) << rtt_ms;
  }
}

TEST(Laboratory, UnfairRoundsAreCancelledOnScreenAndReplayedInTheReport) {
  Hall hall(open_ground, {"link.rtt_ms=200", "netcode.policy=none"});
  Tab& tab = hall.join("<b>Ann");
  hall.play(2);
  std::vector<Json> hits;
  tab.script = head_hunter(tab, hits);
  hall.play(10);
  const Json result = hall.end(tab);
  EXPECT_GT(count_of(hits, "cancelled"), count_of(hits, "confirmed"));
  EXPECT_LT(result["scores"][0]["metrics"]["score"], 50);

  const Json played = Hall::summary_of(result)["cases"][0];
  ASSERT_EQ(played["clients"].size(), 2U);
  EXPECT_EQ(played["clients"][1]["name"], "<b>Ann");
  EXPECT_EQ(played["groups"][1]["name"], "player 1");
  EXPECT_NEAR(played["duration_s"].get<double>(), 12, 1);
  EXPECT_FALSE(std::filesystem::is_empty(result["folder"].get<std::string>() + "/clips"));
  EXPECT_THAT(hall.fetch(result["report"]), ::testing::AllOf(HasSubstr("Ann"), ::testing::Not(HasSubstr("<b>Ann"))));
}

TEST(Laboratory, OnlyPeoplesRoundsAreCutIntoClips) {
  Hall hall("infantry", {"link.rtt_ms=200", "netcode.policy=none", "lethal=false"});
  Tab& tab = hall.join();
  hall.play(8);
  const Json result = hall.end(tab);
  EXPECT_LT(Hall::summary_of(result)["cases"][0]["metrics"]["score"], 90);
  EXPECT_FALSE(std::filesystem::exists(result["folder"].get<std::string>() + "/clips"));
}

TEST(Laboratory, TheLinkChangesInPlayForOnePersonAlone) {
  const testing::ScratchFolder folder;
  std::string pings;
  for (int probe = 0; probe < 50; ++probe) pings += "300\n";
  Hall hall("arena", {"lethal=false"}, read_traces(std::vector{folder.write("far.txt", pings).string()}));
  Tab &ann = hall.join(), &bob = hall.join("Bob");
  const auto measured = [&](Tab& tab) {
    hall.play(5);
    hall.play_until(1, [&] { return tab.frame.json.contains("net"); });
    return tab.frame.json["net"];
  };
  hall.send(ann, {{"type", "link"}, {"rttMs", 150}, {"loss", 0.3}});
  const Json lossy = measured(ann);
  EXPECT_NEAR(lossy["rttMs"].get<double>(), 150, 20);
  EXPECT_NEAR(lossy["lossDown"].get<double>(), 0.3, 0.15);
  EXPECT_LT(measured(bob)["rttMs"], 20);

  hall.send(ann, {{"type", "link"}, {"preset", "fibre"}});
  EXPECT_EQ(ann.last("lab")["link"],
            Json({{"preset", "fibre"}, {"trace", ""}, {"rttMs", 12}, {"jitterMs", 0.5}, {"loss", 0}}));
  EXPECT_LT(measured(ann)["rttMs"], 40);

  hall.send(ann, {{"type", "link"}, {"trace", (folder.path() / "far.txt").string()}});
  EXPECT_EQ(ann.last("error")["about"], "link");
  hall.send(ann, {{"type", "link"}, {"trace", "far.txt"}});
  EXPECT_NEAR(measured(ann)["rttMs"].get<double>(), 300, 25);
  EXPECT_EQ(std::ranges::count(ann.messages, "world", [](const Json& message) { return message["type"]; }), 1);
}

TEST(Laboratory, TruePosesLeadAnInterpolatedView) {
  Hall hall("dogfight", {"link.rtt_ms=200", "netcode.policy=rewind", "clients.bots.bot=level"});
  Tab& tab = hall.join("Ann", {{"bots", 1}});
  hall.play(3);
  EXPECT_TRUE(tab.frame.truths.empty());
  hall.send(tab, {{"type", "show"}, {"truth", true}});
  hall.play(0.1);
  const PageBody& drawn = *tab.frame.enemy();
  const auto truth = std::ranges::find(tab.frame.truths, drawn.id, &PageBody::id);
  ASSERT_NE(truth, tab.frame.truths.end());
  // At about 130 m/s, over half the round trip and the wait for a snapshot.
  const double lead_m = dot(truth->pose.position - drawn.pose.position, rotate(drawn.pose.orientation, Vec3d{1, 0, 0}));
  EXPECT_NEAR(lead_m, 21, 9);
}

TEST(Laboratory, EachPolicyIsACaseOfTheReport) {
  Hall hall(open_ground, {"link.rtt_ms=150"});
  Tab& tab = hall.join();
  std::vector<Json> hits;
  tab.script = head_hunter(tab, hits);
  hall.play(6);
  hall.send(tab, {{"type", "policy"}, {"policy", "none"}});
  EXPECT_EQ(tab.last("world")["header"]["policy"], "none");
  hall.play(6);
  const Json result = hall.end(tab);
  ASSERT_EQ(result["scores"].size(), 2U);
  EXPECT_GT(result["scores"][0]["metrics"]["score"], result["scores"][1]["metrics"]["score"]);
  const Json cases = Hall::summary_of(result)["cases"];
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0]["policy"], "reconstruct");
  EXPECT_EQ(cases[1]["policy"], "none");
}

TEST(Laboratory, ABlindComparisonTellsOnlyAfterTheVote) {
  std::set<std::string> firsts;
  for (int trial = 0; trial < 40 && firsts.size() < 2; ++trial) {
    Hall hall("arena", {"lethal=false"});
    Tab& tab = hall.join("Ann", {{"bots", 0}});
    tab.messages.clear();
    hall.send(tab, {{"type", "blind"}, {"a", "rewind"}, {"b", "extrapolate"}, {"roundS", 2}});
    EXPECT_EQ(tab.last("blind")["label"], "A");
    hall.send(tab, {{"type", "vote"}, {"choice", "A"}});
    EXPECT_EQ(tab.last("error")["about"], "vote");
    hall.play(3);
    EXPECT_EQ(tab.last("blind")["label"], "B");
    hall.play(2);
    EXPECT_EQ(tab.last("blind")["stage"], "asking");
    EXPECT_THAT(Json(tab.messages).dump(), ::testing::Not(::testing::ContainsRegex("rewind|extrapolate")));

    hall.send(tab, {{"type", "vote"}, {"choice", "B"}});
    const Json told = tab.last("blind");
    hall.play(0.1);
    EXPECT_EQ(tab.last("lab")["policy"], "reconstruct");
    const Json result = hall.end(tab);
    EXPECT_EQ(result["scores"][1]["policy"], told["a"]);
    EXPECT_EQ(result["scores"][2]["policy"], told["b"]);
    EXPECT_EQ(result["scores"][3]["label"], "reconstruct");
    EXPECT_THAT(testing::read_text(result["folder"].get<std::string>() + "/votes.json"),
                HasSubstr(R"("felt_better":"B")"));
    firsts.insert(told["a"].get<std::string>());
  }
  EXPECT_EQ(firsts, (std::set<std::string>{"extrapolate", "rewind"}));
}

TEST(Laboratory, TheKillCamShowsTheKillersOwnScreen) {
  Hall hall(
      "game = 'skirmish'\nworld = { feature = 'blink', map = 'field' }\n[[clients]]\nname = 'player'\nvehicle = "
      "'marksman'",
      {"link.rtt_ms=120"});
  Tab &ann = hall.join(), &bob = hall.join("Bob");
  std::vector<Json> hits;
  std::vector<Vec3d> drawn_by_bob;
  bob.script = [&, hunter = head_hunter(bob, hits, 100)](const PageFrame& frame) mutable {
    if (const PageBody* enemy = frame.enemy()) drawn_by_bob.push_back(enemy->pose.position);
    return hunter(frame);
  };
  ann.script = [&](const PageFrame& /*frame*/) {
    return Json{{"move", {0, std::fmod(hall.now_s, 1.4) < 0.7 ? 1 : -1}}};
  };
  ASSERT_TRUE(hall.play_until(20, [&] { return ann.frame.json.contains("deaths"); }));
  EXPECT_EQ(ann.frame.json["deaths"][0]["name"], "Ann");
  EXPECT_EQ(ann.frame.json["deaths"][0]["by"], "Bob");
  ASSERT_TRUE(hall.play_until(1, [&] { return ann.frame.json.contains("killCam"); }));
  hall.play(0.5);
  EXPECT_EQ(ann.frame.json["killCam"]["killer"], "Bob");
  EXPECT_EQ(ann.frame.json["self"], bob.frame.json["self"]);
  ASSERT_NE(ann.frame.enemy(), nullptr);
  EXPECT_THAT(drawn_by_bob, ::testing::Contains(ann.frame.enemy()->pose.position));

  hall.play(2);
  EXPECT_FALSE(ann.frame.json.contains("killCam"));
  hall.send(ann, {{"type", "killCam"}, {"play", true}});
  hall.play(0.1);
  EXPECT_TRUE(ann.frame.json.contains("killCam"));
}

TEST(Laboratory, SavesInputsAndMotionThatTheRecordedBotFollows) {
  Hall hall(open_ground);
  Tab& tab = hall.join();
  hall.play(1);
  tab.script = [](const PageFrame& /*frame*/) { return Json{{"move", {1, 0}}, {"look", {0, 0}}}; };
  hall.play(1.5);
  const Json result = hall.end(tab);

  std::istringstream inputs(hall.fetch(result["inputs"]));
  Json header;
  inputs >> header;
  EXPECT_EQ(header["format"], 1);
  const auto column = std::ranges::find(header["columns"], "run_x") - header["columns"].begin();
  std::vector<Json> running;
  for (Json row; !(inputs >> std::ws).eof() && inputs >> row;) {
    if (row.at(column) == 1) running.push_back(row);
  }
  ASSERT_EQ(running.size(), 1U);
  EXPECT_NEAR(running[0][0].get<double>(), 1, 0.05);

  Hall again(
      "game = 'skirmish'\nlethal = false\nworld = { feature = 'blink', map = 'field' }\n[[clients]]\nbot = 'recorded'\n"
      "bot_options.motion = '" +
      hall.shelf.find(result["motion"]).value().string() + "'");
  Tab& watcher = again.join();
  again.play(0.5);
  double path_m = 0;
  for (int step = 0; step < 20; ++step) {
    const Vec3d before = watcher.frame.enemy()->pose.position;
    again.play(0.25);
    path_m += length(watcher.frame.enemy()->pose.position - before);
  }
  // It stood for 1 s of every 2.5, and otherwise ran at 5.5 m/s.
  EXPECT_NEAR(path_m, 16, 5);
}

}  // namespace
}  // namespace fairshot::playground
