#include "fairshot/record.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <future>
#include <set>

#include "fairshot/flight.hpp"
#include "support/files.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;

class Records : public ::testing::Test {
 protected:
  /// A player fires at every tick for so long, and a recording is asked for every few seconds.
  static void play_room(RecordWriter& writer, int saves, std::string_view room = "range") {
    RangeMatch match({.flight_s = 5});
    match.step_s = 1.0 / 120;
    RoomRecorder recorder(writer, match.server, match.game.description(), room);
    match.after_update = [&] { recorder.after_update(); };
    RangePlayer& shooter = match.join({}, 0.1);
    recorder.name_player(shooter.id, "=cmd|\"x\",\ny");
    match.place({.position = {40, 0, 0}});
    shooter.input = {.weapon = beam, .trigger = true};
    while (saves-- > 0) {
      match.play(7);
      match.server.save_flight();
    }
  }

  std::vector<std::filesystem::path> files(std::string_view ending = "") const {
    std::set<std::filesystem::path> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().string().ends_with(ending)) found.insert(entry.path());
    }
    return {found.begin(), found.end()};
  }

  void expect_whole_flights() const {
    EXPECT_TRUE(files(".part").empty());
    for (const std::filesystem::path& file : files(".fsflight")) {
      const std::string bytes = read_text(file);
      const Result<Flight> flight = read_flight(std::as_bytes(std::span(bytes)));
      EXPECT_TRUE(flight && flight->is_whole) << file;
    }
  }

  const ScratchFolder folder;
};

TEST_F(Records, AreWrittenWholeWithUsersTextAsText) {
  {
    RecordWriter writer = *RecordWriter::create({.folder = folder.path()});
    play_room(writer, 2, "../a b");
  }
  ASSERT_EQ(files().size(), 3);
  expect_whole_flights();
  EXPECT_THAT(files(".fsflight").at(0).filename().string(), MatchesRegex("[0-9]{8}T[0-9]{6}Z-___a_b-[0-9].fsflight"));
  const std::string log = read_text(files(".shots.csv").at(0));
  EXPECT_TRUE(log.starts_with("round,shooter,client,case,"));
  EXPECT_THAT(log, HasSubstr(R"(,"seat 0: =cmd|""x"", y","'=cmd|""x"", y","../a b",)"));
}

TEST_F(Records, KeepALeaversNameForItsLastHitsThoughItsSeatIsTaken) {
  {
    RecordWriter writer = *RecordWriter::create({.folder = folder.path()});
    RangeMatch match;
    RoomRecorder recorder(writer, match.server, match.game.description(), "range");
    match.after_update = [&] { recorder.after_update(); };
    RangePlayer& shooter = match.join({}, 0.1);
    recorder.name_player(shooter.id, "ann");
    match.place({.position = {40, 0, 0}});
    match.play(1);
    shooter.input = {.weapon = beam, .fire = 1};
    match.play(0.5);
    match.server.remove_client(shooter.id);
    recorder.name_player(match.server.add_client(), "bob");
  }
  const std::string log = read_text(files(".shots.csv").at(0));
  // The header, the round and its verdict.
  EXPECT_EQ(std::ranges::count(log, '\n'), 3);
  EXPECT_THAT(log, ::testing::AllOf(HasSubstr("ann"), ::testing::Not(HasSubstr("bob"))));
}

TEST_F(Records, StayWithinTheirRoomAndDeleteOnlyTheirOwnOldest) {
  const auto foreign = folder.write("notes.fsflight", std::string(900'000, 'x'));
  const auto old = folder.write("20200101T000000Z-range-1.fsflight", std::string(400'000, 'x'));
  const auto left_by_a_crash = folder.write(".20200101T000000Z-range-2.fsflight.part", "x");
  {
    RecordWriter writer = *RecordWriter::create({.folder = folder.path(), .max_disk_bytes = 1'200'000});
    play_room(writer, 6);
  }
  EXPECT_TRUE(remove(foreign));
  EXPECT_FALSE(exists(old) || exists(left_by_a_crash));
  expect_whole_flights();
  for (const char* ending : {".fsflight", ".csv"}) {
    std::uint64_t bytes = 0;
    for (const std::filesystem::path& file : files(ending)) bytes += file_size(file);
    EXPECT_THAT(bytes, ::testing::AllOf(::testing::Gt(200'000), ::testing::Le(600'000))) << ending;
  }
}

TEST_F(Records, AreDroppedWhileTheDiskHangsAndPlayGoesOn) {
  std::promise<void> hung, released;
  RecordWriterConfig config{.folder = folder.path(), .max_queued_bytes = 2 << 20};
  config.on_saved = [&, is_first = true](const std::filesystem::path& /*file*/) mutable {
    if (!std::exchange(is_first, false)) return;
    hung.set_value();
    released.get_future().wait();
  };
  {
    RecordWriter writer = *RecordWriter::create(config);
    play_room(writer, 1);
    hung.get_future().wait();
    play_room(writer, 8);
    const RecordStatistics statistics = writer.statistics();
    released.set_value();
    EXPECT_LE(statistics.queued_bytes, config.max_queued_bytes);
    EXPECT_GT(statistics.dropped_flights, 0);
    EXPECT_GT(statistics.dropped_shot_rows, 0);
  }
  expect_whole_flights();
}

TEST_F(Records, LeaveNoHalfFileOnAFullDisk) {
  std::vector<std::string> errors;
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{10'000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  {
    RecordWriter writer = *RecordWriter::create(
        {.folder = folder.path(), .on_error = [&](std::string_view message) { errors.emplace_back(message); }});
    play_room(writer, 1);
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  EXPECT_THAT(errors, ::testing::Contains(HasSubstr(".fsflight: cannot be written: File too large")));
  EXPECT_TRUE(files(".fsflight").empty() && files(".part").empty());
}

TEST_F(Records, NeedAFolderThatCanBeWrittenTo) {
  EXPECT_THAT(RecordWriter::create({.folder = folder.write("file", "") / "records"}).error(),
              HasSubstr("file/records: cannot keep records there: Not a directory"));
}

}  // namespace
}  // namespace fairshot::testing
