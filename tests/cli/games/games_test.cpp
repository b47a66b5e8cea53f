#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

TEST(TableCommand, PrintsARowForEachRange) {
  const ScratchFolder folder;
  const auto rows = [&](const std::string& arguments) {
    return nlohmann::json::parse(run_shell(folder.path(), "fairshot table --json " + arguments).out);
  };
  // A published trajectory has 1,169.1 ft/s and 0.857 s at 500 yd, with a slight tailwind.
  const nlohmann::json bullet = rows("--drag g1 --bc 0.223 --muzzle-speed 838.2 --range 0 457.2");
  EXPECT_EQ(bullet.at(0).at("drop_m"), 0);
  EXPECT_NEAR(bullet.at(1).at("speed_mps").get<double>(), 356.3, 2);
  EXPECT_NEAR(bullet.at(1).at("time_s").get<double>(), 0.857, 0.004);
  EXPECT_FALSE(bullet.at(1).contains("penetration_mm"));
  EXPECT_NEAR(rows("--round br471 --range 1000").at(0).at("penetration_mm").get<double>(), 130, 3);
  EXPECT_EQ(rows("--round br471").size(), 5U);
  EXPECT_THAT(run_shell(folder.path(), "fairshot table --round of471").out,
              HasSubstr("blast       ***  defeats 40 mm"));

  for (const std::string bad : {"--round nope --range 1", "--drag G1 --range 1", "--round 303 --bc 1 --range 1",
                                "--round 303 --range 50000", "--round 303 --range 1 --data absent"}) {
    const CommandResult result = run_shell(folder.path(), "fairshot table " + bad);
    EXPECT_EQ(result.status, 2) << bad;
    EXPECT_EQ(result.out, "") << bad;
  }
}

TEST(DataOption, AddsAVehicleFromBesideTheScenario) {
  const ScratchFolder folder;
  const std::string hurricane = read_text("sim/data/vehicles/hurricane.toml");
  folder.write("suite/mine/spitfire.toml", hurricane);
  folder.write("suite/a.toml",
               "duration_s = 20\nseeds = 1\n[world]\ndata = 'mine'\n[[clients]]\ncount = 4\nvehicle = 'spitfire'\n");
  const CommandResult played = run_shell(folder.path(), "fairshot run suite/a.toml --out out");
  EXPECT_EQ(played.status, 0) << played.err;

  folder.write("suite/mine/spitfire.toml", "wings = 2\n" + hurricane);
  const CommandResult refused = run_shell(folder.path(), "fairshot run suite/a.toml --out out");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("spitfire.toml:1: unknown key 'wings'"));
}

}  // namespace
}  // namespace fairshot::testing
