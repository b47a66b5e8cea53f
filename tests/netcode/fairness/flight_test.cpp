// The flight recorder, and the reader of its files.
#include "fairshot/flight.hpp"

#include <gmock/gmock.h>

#include "support/watched_range.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

const Flight::Body* body_at(const Flight& flight, ClientId viewer, EntityId id, Tick tick) {
  const auto found = std::ranges::find_if(flight.bodies, [&](const FlightBody& each) {
    return each.viewer == viewer && each.id == id && each.tick >= tick;
  });
  return found != flight.bodies.end() ? &*found : nullptr;
}

TEST(FlightRecorder, SavesARefusedHitWithTheTruthAndWhatItsShooterDrew) {
  WatchedRange match({.flight_s = 30});
  match.server.name_match("range", "its briefing");
  std::map<Tick, Vec3d> drawn;
  EntityId target;
  const auto remember = [&](const Client& client) {
    for (const EntityView& each : client.tick_entities()) {
      if (each.id == target) drawn[client.tick()] = each.as<Pawn>().position;
    }
  };
  RangePlayer& shooter = match.join({}, 0.3, {.on_tick = remember});
  match.server.name_player(shooter.id, "ann");
  target = match.place({.position = {40, 0, 0}, .velocity = {0, 0, 0.05F}});
  match.play(10);
  match.refuse_for_cover(shooter, target);
  match.play(7);

  ASSERT_EQ(match.files.size(), 1);
  const Flight flight = *read_flight(match.files[0]);
  EXPECT_TRUE(flight.is_whole);
  EXPECT_EQ(flight.header.refused_client, shooter.id);
  EXPECT_EQ(std::tuple(flight.game, flight.match, flight.briefing, flight.players.at(0)),
            std::tuple("range", "range", "its briefing", "ann"));
  EXPECT_EQ(flight.types.at(0).hull.size(), 3);
  ASSERT_EQ(flight.rounds.size(), 1);
  ASSERT_EQ(flight.verdicts.size(), 1);
  EXPECT_EQ(flight.verdicts[0].cause, Disagreement::victim_covered);
  const Flight::Strike& strike = flight.strikes.at(0);
  EXPECT_EQ(strike.ruling, FlightStrike::Ruling::refused);
  EXPECT_NEAR(strike.point.x, 39, 1e-3);
  EXPECT_EQ(body_at(flight, no_client, target, strike.tick)->pose.position.y, 2.5);
  int views = 0;
  for (const Flight::Body& each : flight.bodies) {
    if (each.viewer != shooter.id) continue;
    EXPECT_LT(length(each.pose.position - drawn.at(each.tick)), 1e-6) << each.tick;
    ++views;
  }
  EXPECT_GE(views, 15);
}

TEST(FlightRecorder, SavesRefusalsNoMoreOftenThanItIsTold) {
  for (const auto& [interval_s, files] : {std::pair(0.0, 0U), std::pair(2.0, 2U), std::pair(60.0, 1U)}) {
    WatchedRange match({.flight_s = 30, .refusal_save_interval_s = interval_s});
    RangePlayer& shooter = match.join({}, 0.3);
    const EntityId target = match.place({.position = {40, 0, 0}});
    match.play(2);
    // They are 2.11 s apart, and the same client waits for four intervals.
    for (int shot = 0; shot < 6; ++shot) match.refuse_for_cover(shooter, target);
    match.server.flush_records();
    match.keep_records();
    EXPECT_EQ(match.files.size(), files) << interval_s;
  }
}

TEST(FlightRecorder, DoesNotLetTwoClientsTakeEveryFileByTurns) {
  WatchedRange match({.flight_s = 30, .refusal_save_interval_s = 2});
  const std::array shooters = {&match.join({}, 0.3), &match.join({.position = {0, -3, 0}}, 0.3)};
  const EntityId target = match.place({.position = {40, 0, 0}});
  match.play(2);
  for (int shot = 0; shot < 4; ++shot) match.refuse_for_cover(*shooters[shot % 2], target);
  match.server.flush_records();
  match.keep_records();
  EXPECT_EQ(match.server.fairness(shooters[1]->id).refusals.cover, 2);
  EXPECT_EQ(match.files.size(), 2);
}

TEST(FlightRecorder, DoesNotLengthenAFileThatWaitsItsTurn) {
  WatchedRange match({.flight_s = 30});
  match.step_s = 1.0 / 60;
  for (int i = 0; i < 30; ++i) match.place({.position = {10.0 * i, 0, 0}});
  match.play(30);
  for (int i = 0; i < 4; ++i) match.server.save_flight();
  match.play(20);
  ASSERT_EQ(match.files.size(), 4);
  EXPECT_NEAR(match.files[3].size(), match.files[0].size(), 32 << 10);
}

/// How many seconds of truth a file that is asked for after a busy minute has before the request.
double seconds_kept(const ServerConfig& config) {
  WatchedRange match(config);
  match.step_s = 1.0 / 120;
  for (int i = 0; i < 30; ++i) match.place({.position = {10.0 * i, 0, 0}});
  match.play(60);
  EXPECT_EQ(match.server.save_flight(), 1);
  match.play(7);
  EXPECT_LE(match.most_bytes_in_an_update, 66'000);
  const Flight flight = *read_flight(match.files.at(0));
  for (std::size_t i = 30; i < flight.bodies.size(); ++i)
    EXPECT_EQ(flight.bodies[i].tick, flight.bodies[i - 30].tick + 3);
  return static_cast<double>(flight.header.last_tick - flight.bodies.front().tick) / 60;
}

TEST(FlightRecorder, KeepsItsSecondsOrItsBytesAndSavesThemALittleAtATime) {
  EXPECT_THAT(seconds_kept({.flight_s = 30}), ::testing::AllOf(::testing::Ge(30), ::testing::Le(34)));
  // A body and its state take 148 bytes, twenty times a second.
  EXPECT_NEAR(seconds_kept({.flight_s = 30, .flight_bytes = 1 << 20}), (1 << 20) / (30 * 20 * 148.0), 1);
}

TEST(FlightRecorder, KeepsADoorThatHasLongBeenAsleep) {
  struct Doors : ShootingRange {
    Doors() : ShootingRange([](Description& game) { game.types[0].sleeps = true; }) {}
    void step(TypeId /*type*/, Step& /*step*/, std::span<const StepItem> /*items*/) const override {}
  } game;
  Server server = *Server::create(game, {.flight_s = 5});
  const Pawn pawn{.position = {7, 0, 0}};
  const EntityId door = server.world().spawn(0, &pawn);
  for (int tick = 0; tick < 6000; ++tick) server.update(tick / 60.0);
  server.save_flight();
  server.flush_records();
  Packet file;
  for (const FlightPiece& piece : server.flight_pieces())
    file.insert(file.end(), piece.bytes.begin(), piece.bytes.end());
  const Flight flight = *read_flight(file);
  const Flight::Body* body = body_at(flight, no_client, door, flight.header.first_tick);
  ASSERT_NE(body, nullptr);
  EXPECT_TRUE(body->is_still);
  EXPECT_EQ(body->pose.position.x, 7);
}

TEST(FlightRecorder, RefusesBadSettingsAndAFifthSave) {
  ShootingRange game;
  EXPECT_THAT(Server::create(game, {.flight_s = NAN}).error(), HasSubstr("flight_s"));
  EXPECT_THAT(Server::create(game, {.flight_bytes = 1000}).error(), HasSubstr("flight_bytes"));
  EXPECT_THAT(Server::create(game, {.refusal_save_interval_s = -1}).error(), HasSubstr("refusal_save_interval_s"));
  EXPECT_EQ(Server::create(game)->save_flight(), 0);
  WatchedRange match({.flight_s = 30});
  for (const unsigned number : {1, 2, 3, 4, 0}) EXPECT_EQ(match.server.save_flight(), number);
  match.play(7);
  EXPECT_EQ(match.files.size(), 4);
  EXPECT_EQ(match.server.save_flight(), 5);
}

TEST(FlightReader, OpensWhatWasCutShortAndNamesWhatIsWrong) {
  WatchedRange match({.flight_s = 30});
  match.place({});
  match.server.save_flight();
  match.play(7);
  const Packet whole = match.files.at(0);
  for (std::size_t size = 0; size < 600; ++size) {
    const Result<Flight> flight = read_flight(Bytes(whole).first(size));
    EXPECT_EQ(static_cast<bool>(flight), size >= 8 + 4 + 64 + 5) << size;
    EXPECT_FALSE(flight && flight->is_whole);
  }
  const auto complaint = [&](std::size_t at, int value) {
    Packet file = whole;
    file[at] = static_cast<std::byte>(value);
    return read_flight(file).error();
  };
  EXPECT_THAT(complaint(0, 'X'), HasSubstr("not a flight recording"));
  EXPECT_THAT(complaint(12, 2), HasSubstr("in format 2"));
  EXPECT_EQ(complaint(16, 0), "near byte 8: the flight recording is damaged");
}

}  // namespace
}  // namespace fairshot::testing
