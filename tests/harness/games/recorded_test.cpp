// The infantry bot that moves as a file's clips did, and the reading of that file.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <complex>

#include "describe/scenario/fingerprints.hpp"
#include "describe/scenario/motion_file.hpp"
#include "infantry/playable/playable_infantry.hpp"
#include "messages/errors.hpp"
#include "play/match/observer.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

using GroundPlace = std::complex<double>;

/// Where the first soldier is at each tick of the server.
class PathRecorder final : public MatchObserver {
 public:
  void server_updated(const Playable&, Server& server, double) override {
    if (server.world().entities().empty()) return;
    const Vec3d position = server.world().entities().front().as<sim::Soldier>().position;
    path.emplace_back(position.x, position.y);
  }

  std::vector<GroundPlace> path;
};

class RecordedBot : public ::testing::Test {
 protected:
  RecordedBot() {
    folder.write("data/field.toml",
                 "format = 1\nkind = 'infantry-map'\nlength_m = 400\nwidth_m = 400\nstart_radius_m = 6\n"
                 "walls = [{ x_m = 190, y_m = 190, size_m = [1, 1, 1] }]");
  }

  MatchSpec spec_with(const std::string& bot_options, const std::string& data = "data = 'data'\nmap = 'field'") const {
    static const GameMaker infantry{"infantry", [](const MatchSetup& setup, Options& world) {
                                      return std::make_unique<sim::PlayableInfantry>(setup, world);
                                    }};
    const std::string text = fmt::format(
        "format = 1\nlethal = false\nduration_s = 8\n[world]\n{}\n[[clients]]\nbot = 'recorded'\nbot_options = {{ {} "
        "}}",
        data, bot_options);
    const std::vector<std::filesystem::path> files = {folder.write("s.toml", text)};
    return load_cases(files, {.games = {&infantry, 1}}).at(0).match;
  }

  static std::vector<GroundPlace> path_in(const MatchSpec& spec) {
    PathRecorder recorder;
    play_match(spec, 1, {.observers = {&recorder}});
    return recorder.path;
  }

  /// Dashes at 5 m/s, with an acceleration of up to 45 m/s² between them. One place for each 60th of a second.
  std::vector<GroundPlace> write_dashes(int ticks, bool with_velocities) const {
    Random random({7});
    std::vector<GroundPlace> places;
    std::string text = with_velocities ? "clip,t_s,x_m,y_m,vx_mps,vy_mps\n" : "clip,t_s,x_m,y_m\n";
    GroundPlace place(100, -50), velocity, wanted;
    for (int tick = 0; tick < ticks; ++tick, place += velocity / 60.0) {
      if (tick % 20 == 0) wanted = std::polar(5.0, random.uniform(-2.5, 2.5));
      velocity += (wanted - velocity) * std::min(1.0, 0.75 / std::max(1e-9, std::abs(wanted - velocity)));
      places.push_back(place);
      text += fmt::format("a,{},{},{}", 30 + tick / 60.0, place.real(), place.imag());
      text += with_velocities ? fmt::format(",{},{}\n", velocity.real(), velocity.imag()) : "\n";
    }
    folder.write("m.csv", text);
    return places;
  }

  testing::ScratchFolder folder;
};

/// The greatest gap between two paths, once one is moved and turned to fit the other best.
double worst_gap_m(std::span<const GroundPlace> clip, std::span<const GroundPlace> path) {
  GroundPlace clip_mean, path_mean, turn;
  const auto count = static_cast<double>(clip.size());
  for (std::size_t i = 0; i < clip.size(); ++i) clip_mean += clip[i] / count, path_mean += path[i] / count;
  for (std::size_t i = 0; i < clip.size(); ++i) turn += (path[i] - path_mean) * std::conj(clip[i] - clip_mean);
  double worst_m = 0;
  for (std::size_t i = 0; i < clip.size(); ++i) {
    worst_m = std::max(worst_m, std::abs((clip[i] - clip_mean) * turn / std::abs(turn) - (path[i] - path_mean)));
  }
  return worst_m;
}

TEST_F(RecordedBot, FollowsAClipWithinATenthOfAMetre) {
  for (const bool with_velocities : {false, true}) {
    const std::vector<GroundPlace> clip = write_dashes(360, with_velocities);
    const std::vector<GroundPlace> path = path_in(spec_with("motion = 'm.csv'"));
    double best_m = 1e9;
    for (std::size_t start = 0; start < 120; ++start) {
      best_m = std::min(best_m, worst_gap_m(clip, std::span(path).subspan(start)));
    }
    EXPECT_LT(best_m, 0.1) << with_velocities;
  }
}

TEST_F(RecordedBot, StaysInTheFightOnClipsThatAllRunOneWay) {
  folder.write("m.csv", "clip,t_s,x_m,y_m\n1,0,0,0\n1,2,10,0\n");
  MatchSpec spec = spec_with("motion = 'm.csv'");
  spec.duration_s = 58;
  const std::vector<GroundPlace> path = path_in(spec);
  double run_m = 0;
  for (std::size_t tick = 1; tick < path.size(); ++tick) {
    ASSERT_LT(std::abs(path[tick]), 11);
    run_m += std::abs(path[tick] - path[tick - 1]);
  }
  EXPECT_NEAR(run_m, 5 * 60, 20);
}

TEST_F(RecordedBot, IsAsHardToPredictAsThePeopleWere) {
  const std::filesystem::path motion = std::filesystem::absolute(testing::outside_data("motion"));
  if (!exists(motion)) GTEST_SKIP() << "no outside data";
  MatchSpec spec = spec_with(fmt::format("motion = '{}/quake-live.csv'", motion.string()),
                             fmt::format("data = '{}/fast-soldier'\nmap = 'open'", motion.string()));
  spec.duration_s = 300;
  const std::vector<GroundPlace> path = path_in(spec);
  Histogram errors_m;
  for (std::size_t tick = 1; tick + 12 < path.size(); ++tick) {
    errors_m.add(std::abs(path[tick + 12] - path[tick] - 12.0 * (path[tick] - path[tick - 1])));
  }
  // In the clips themselves, a straight line is 1.42 m out after 200 ms. The joins add some.
  EXPECT_GT(errors_m.percentile(0.95), 1.3);
  EXPECT_LT(errors_m.percentile(0.95), 2.0);
}

TEST_F(RecordedBot, ItsConditionsAreTheFiguresOfItsFileAndNotTheirSpelling) {
  const auto hash_of = [&](const std::string& name, const std::string& text) {
    folder.write(name, text);
    return conditions_hash(spec_with("motion = '" + name + "'"));
  };
  const std::string clean = hash_of("m.csv", "clip,t_s,x_m,y_m\n1,0,0,0\n1,0.5,1.25,-2\n");
  EXPECT_EQ(
      hash_of("n.csv", "\xef\xbb\xbfMy clips\r\n\r\nNote;Y (m);X_M;T_s;Clip\r\n;-2;1,25;0,5;b\r\n;;;;\r\nx;-0;0;0;b"),
      clean);
  EXPECT_NE(hash_of("m.csv", "clip,t_s,x_m,y_m\n1,0,0,0\n1,0.5,1.25,-3\n"), clean);
}

TEST_F(RecordedBot, NamesThePlaceAndCauseOfABadFile) {
  const auto complaint = [&](const std::string& bot_options) -> std::string {
    try {
      validate(spec_with(bot_options));
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  };
  using ::testing::HasSubstr;
  EXPECT_THAT(complaint(""), HasSubstr("s.toml:7: bot_options.motion must be the path of a CSV file"));
  EXPECT_THAT(complaint("motion = 'none.csv'"), HasSubstr("none.csv"));
  const std::string header = "clip,t_s,x_m,y_m\n1,0,0,0\n";
  const std::vector<std::pair<std::string, std::string>> bad = {
      {"", "m.csv: there is no header"},
      {"clip,t_s,x_m\n", "m.csv:1: there is no column named y_m"},
      {"clip,t_s,x_m,y_m,vx_mps\n", "m.csv:1: there is no column named vy_mps"},
      {"clip,t_s,x_m,y_m,X (m)\n", "m.csv:1: there are two columns named x_m"},
      {header, "m.csv: no clip has two rows"},
      {header + "1,1,nan,0\n", "m.csv:3: x_m must be a number, not 'nan'"},
      {header + "1,1,0,5,0\n", "m.csv:3: the row has 5 cells"},
      {header + "1,0,1,0\n", "m.csv:3: this clip is in two places"},
      {header + "1,25,0,0\n", "m.csv:3: t_s is 25 after the row before"},
      {header + "1,1,320,0\n", "m.csv:2: this clip moves at over 100 m/s"}};
  for (const auto& [text, expected] : bad) {
    folder.write("m.csv", text);
    EXPECT_THAT(complaint("motion = 'm.csv'"), HasSubstr(expected));
  }
}

}  // namespace
}  // namespace fairshot::harness
