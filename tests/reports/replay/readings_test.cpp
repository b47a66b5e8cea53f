// State with no position, from the game's struct to the page's data.
#include "play/recording/readings.hpp"

#include <gmock/gmock.h>
#include <kj/encoding.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "describe/scenario/scenario.hpp"
#include "play/recording/container.hpp"
#include "play/recording/entries.hpp"
#include "play/recording/recorder.hpp"
#include "replay/replay.hpp"
#include "skirmish/playable/playable_skirmish.hpp"
#include "support/files.hpp"
#include "support/playable_lobby.hpp"

namespace fairshot::reports {
namespace {

using namespace fairshot::testing;

nlohmann::json readings_in(const std::string& file, const ReplayChoice& choice) {
  std::istringstream stream(file);
  const auto packed = kj::decodeBase64(kj::StringPtr(read_replay(stream, "a.fsrec", choice).payload.c_str()));
  std::string text(1 << 20, '\0');
  uLongf size = text.size();
  EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(text.data()), &size, packed.begin(), packed.size()), Z_OK);
  return nlohmann::json::parse(text.substr(0, size))["readings"];
}

TEST(Readings, AreStoredWhenTheyChangeAndHoldFromBeforeAPagesStart) {
  const harness::MatchSpec spec{.game = lobby_game()};
  const harness::RecordedMatch match(spec, "lobby", 1);
  harness::EntryEncoder encoder(match);
  harness::ReadingLog log;
  encoder.header();
  const Guest guest;
  const Bag bag{{4, 5}};
  Board board;
  for (Tick tick = 0; tick <= 240; tick += 30) {
    if (tick == 60) board.rows.push_back({.name = "<b>\n", .kills = -2, .ping_ms = 12.5});
    std::vector<EntityView> entities{{{0, 1}, board_type, no_client, 0, &board},
                                     {{1, 1}, guest_type, no_client, 0, &guest}};
    if (tick < 180) entities.push_back({{2, 1}, bag_type, no_client, 0, &bag});
    harness::CapturedFrame frame{.ticks = static_cast<double>(tick)};
    for (const EntityView& entity : entities) frame.add(match, entity);
    EXPECT_EQ(frame.bodies.size(), 1);
    encoder.frame(frame);
    for (const harness::Reading& reading : log.changes(match, tick, entities)) encoder.reading(reading);
  }
  encoder.end();
  const std::string file(harness::EntryPacker().pack(encoder.bytes));
  EXPECT_EQ(readings_in(file, {}).size(), 4);
  EXPECT_EQ(readings_in(file, {.from_s = 2}), nlohmann::json::parse(R"([
    {"time": 60, "id": 65536, "title": "board, of the server",
     "lines": ["rows[0]: guest 0, name \"<b> \", kills -2, deaths 0, ping 12.5, ready 0"]},
    {"time": 0, "id": 65538, "title": "bag, of the server", "lines": ["items: [4; 5]"]},
    {"time": 180, "id": 65538, "title": "", "lines": []}])"));
}

TEST(Readings, ComeFromARecordedMatch) {
  const ScratchFolder folder;
  const harness::MatchSpec spec{.game = lobby_game(), .duration_s = 1, .groups = {{.name = "guests", .count = 2}}};
  const auto recorder = harness::Recorder::create(spec, "lobby", 1, folder.path() / "a.fsrec");
  ASSERT_TRUE(harness::play_match(spec, 1, {{recorder.get()}}));
  recorder->finish();
  std::map<std::string, std::vector<std::string>> last;
  for (const auto& reading : readings_in(read_text(folder.path() / "a.fsrec"), {}))
    last[reading["title"]] = reading["lines"];
  EXPECT_EQ(last["board, of the server"].size(), 2);
  EXPECT_THAT(last["rules, of the server"], ::testing::ElementsAre("speed: 2"));
  EXPECT_THAT(last["bag, of client 1"], ::testing::ElementsAre(::testing::HasSubstr("61; 91; 121")));
}

TEST(Readings, ShowTheTimeScaleAndTheMessages) {
  const ScratchFolder folder;
  const GameMaker maker = {"skirmish", [](const MatchSetup& setup, Options& world) {
                             return std::make_unique<sim::PlayableSkirmish>(setup, world);
                           }};
  const std::string scenario = "duration_s = 3\nworld = { feature = 'lift', extra = 'all' }\n[[clients]]\ncount = 2";
  const harness::MatchSpec spec = harness::parse_cases(scenario, "a", {.games = {&maker, 1}}).at(0).match;
  const auto recorder = harness::Recorder::create(spec, "extras", 1, folder.path() / "a.fsrec");
  ASSERT_TRUE(harness::play_match(spec, 1, {{recorder.get()}}));
  recorder->finish();
  std::map<std::string, std::vector<std::string>> lines;
  for (const auto& reading : readings_in(read_text(folder.path() / "a.fsrec"), {})) {
    for (const auto& line : reading["lines"]) lines[reading["title"]].push_back(line);
  }
  using ::testing::Contains, ::testing::ContainsRegex;
  EXPECT_THAT(lines["time"], ::testing::IsSupersetOf({"scale: 0.5", "scale: 1.5"}));
  EXPECT_THAT(lines["time"], Contains(ContainsRegex("last pause: 0.[5-9] s")));
  EXPECT_THAT(lines["messages"], Contains(ContainsRegex("briefings: 2 delivered.*20000 bytes")));
  EXPECT_THAT(lines["messages"], Contains(ContainsRegex("chat: .*speaker: [01], text: \"[A-Z]")));
}

}  // namespace
}  // namespace fairshot::reports
