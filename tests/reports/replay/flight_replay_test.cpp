// Replays of flight recordings. The fuzzer's seed is of format 1, which every later release must open: never rewrite
// it.
#include <gmock/gmock.h>

#include "fairshot/flight.hpp"
#include "infantry/playable/playable_infantry.hpp"
#include "messages/errors.hpp"
#include "replay/replay.hpp"
#include "support/files.hpp"
#include "support/watched_range.hpp"

namespace fairshot::reports {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

const GameMaker infantry_maker{"infantry", [](const MatchSetup& setup, Options& world) {
                                 return std::make_unique<sim::PlayableInfantry>(setup, world);
                               }};

std::string stored_flight() { return testing::read_text("tests/fuzz/seeds/flight/format-1.fsflight"); }

TEST(FlightReplay, ShowsARefusedHitWithoutTheGame) {
  testing::WatchedRange match({.flight_s = 30});
  testing::RangePlayer& shooter = match.join({}, 0.3);
  match.server.name_player(shooter.id, "ann");
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(8);
  match.refuse_for_cover(shooter, target);
  match.play(7);
  const testing::Packet& file = match.files.at(0);
  const Replay replay = read_flight_replay({reinterpret_cast<const char*>(file.data()), file.size()}, "a.fsflight", {});
  const UnfairRound round = replay.first_unfair.value();
  EXPECT_EQ(std::tuple(round.cause, round.group, round.weapon), std::tuple("victim_covered", "ann", "beam"));
  EXPECT_EQ(round.number, match.fired.at(0).key.number());
  EXPECT_NEAR(round.gap_m, 2.5, 0.01);
  EXPECT_THAT(replay.notices, Contains(HasSubstr("saved for client 0's refused hit at 8.")));
  EXPECT_THAT(replay.notices, Contains(HasSubstr("no game that matches the server's 'range'")));
}

TEST(FlightReplay, OfFormatOneOpens) {
  const Replay replay = read_flight_replay(stored_flight(), "a.fsflight", {});
  EXPECT_TRUE(replay.first_unfair);
  EXPECT_THAT(replay.notices, ::testing::Not(Contains(HasSubstr("cut short"))));
}

TEST(FlightReplay, OfASmallFileThatWouldTakeVeryLongIsRefused) {
  std::string file = stored_flight();
  // Without the record that ends it.
  file.resize(file.size() - 4);
  const auto add = [&](FlightRecord kind, const auto& record, int count) {
    const std::array<std::uint16_t, 2> head = {static_cast<std::uint16_t>(kind), sizeof record};
    while (count-- > 0) {
      file.append(reinterpret_cast<const char*>(head.data()), sizeof head);
      file.append(reinterpret_cast<const char*>(&record), sizeof record);
    }
  };
  add(FlightRecord::part, FlightPart{}, 50'000);
  add(FlightRecord::verdict, FlightVerdict{}, 50'000);
  EXPECT_THAT([&] { read_flight_replay(file, "a.fsflight", {}); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("thousand million")));
}

TEST(FlightReplay, OfAnyDamagedFileIsAReplayOrAnInputError) {
  const std::string whole = stored_flight();
  Random random({9});
  int refusals = 0;
  for (std::size_t trial = 0; trial < 100; ++trial) {
    std::string file = whole;
    for (int i = 0; i < 10; ++i) file[random.next() % file.size()] = static_cast<char>(random.next());
    try {
      read_flight_replay(file, "a.fsflight", {&infantry_maker, trial % 2});
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ::testing::StartsWith("a.fsflight: "));
      ++refusals;
    }
  }
  EXPECT_THAT(refusals, ::testing::AllOf(::testing::Gt(10), ::testing::Lt(90)));
}

}  // namespace
}  // namespace fairshot::reports
