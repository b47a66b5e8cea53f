#include <gmock/gmock.h>

#include "ballistics/firing_table.hpp"
#include "dogfight/airframe.hpp"
#include "support/files.hpp"

namespace fairshot::sim {
namespace {

TEST(Weapons, HaveTheirPublishedFigures) {
  const Gun& browning = *Catalogue::with()->find<Gun>("browning303");
  EXPECT_EQ(browning.rounds_per_minute, 1000);
  EXPECT_FLOAT_EQ(browning.round->mass_kg, 0.01F);
  EXPECT_NEAR(browning.round->muzzle_speed_mps, 844, 9);
  const Gun& d25t = *Catalogue::with()->find<Gun>("d25t");
  EXPECT_NEAR(60 / d25t.rounds_per_minute, 20.8, 0.05);
  const Round& shell = *Catalogue::with()->find<Round>("br471");
  EXPECT_EQ(shell.mass_kg, 25);
  EXPECT_FLOAT_EQ(shell.calibre_m, 0.122F);
  EXPECT_EQ(shell.muzzle_speed_mps, 795);
  for (const auto& [range_m, armour_mm] : {std::pair{500, 150}, {1000, 130}, {1500, 115}, {2000, 100}}) {
    const auto speed_mps = static_cast<float>(level_fire(shell.drag, shell.muzzle_speed_mps, range_m)->speed_mps);
    EXPECT_NEAR(shell.penetration_mm(speed_mps), armour_mm, 0.03 * armour_mm);
  }
}

TEST(Dispersion, HasItsMeanDeviationInsideAnEllipseFourTimesAsLarge) {
  Dispersion dispersion = Catalogue::with()->find<Gun>("d25t")->dispersion;
  dispersion.up_rad *= 2;
  constexpr int shots = 100000;
  double across_m = 0, up_m = 0, widest = 0;
  int central = 0;
  for (std::uint64_t shot = 0; shot < shots; ++shot) {
    const Vec3f hit = dispersion.draw(Random({shot})) * 1000.0F;
    across_m += std::abs(hit.y) / shots;
    up_m += std::abs(hit.z) / shots;
    const double share = std::hypot(hit.y / 1.2, hit.z / 2.4);
    widest = std::max(widest, share);
    central += share < 0.5 ? 1 : 0;
  }
  EXPECT_NEAR(across_m, 0.3, 0.003);
  EXPECT_NEAR(up_m, 0.6, 0.006);
  EXPECT_NEAR(widest, 0.995, 0.0051);
  EXPECT_GT(central, 0.65 * shots);  // In a quarter of the area.
}

TEST(FiringSchedule, SpacesRoundsEvenlyAtAnyTickRateAndTime) {
  for (const int hz : {20, 30, 60, 64, 128, 240}) {
    for (const Tick second : {Tick{-1}, Tick{0}, Tick{1} << 33}) {
      int rounds = 0;
      for (int tick = 1; tick <= hz; ++tick) {
        const FiringSchedule schedule({second * hz + tick, 1.0F / hz}, 12000);
        for (int index = 0; index < schedule.count(); ++index, ++rounds) {
          EXPECT_NEAR((tick - 1 + double{schedule.fraction(index)}) / hz, rounds / 200.0, 1e-7);
          EXPECT_EQ(schedule.serial(index), static_cast<std::uint64_t>(second * 200 + rounds));
        }
      }
      EXPECT_EQ(rounds, 200);
    }
  }
}

DataSource edited(const std::string& built_in, const std::string& path, const std::string& from,
                  const std::string& to) {
  std::string text = testing::read_text("sim/data/" + built_in);
  return {path, text.replace(text.find(from), from.size(), to)};
}

std::string complaint_about(const std::vector<DataSource>& files) {
  try {
    Catalogue::with(files)->all<Airframe>();
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

TEST(Catalogue, TakesAUsersFilesBesideOrInPlaceOfItsOwn) {
  const std::vector<DataSource> files = {edited("rounds/303.toml", "my/303.toml", "= 844", "= 700"),
                                         edited("guns/browning303.toml", "my/Fast.toml", "1000", "1500"),
                                         edited("vehicles/hurricane.toml", "my/a.toml", "browning303", "fast")};
  const auto catalogue = Catalogue::with(files);
  EXPECT_EQ(catalogue->all<Airframe>().front().name, "hurricane");
  EXPECT_EQ(catalogue->find<Airframe>("a")->rounds_per_minute, 18000);
  EXPECT_EQ(catalogue->find<Airframe>("hurricane")->gun->round->muzzle_speed_mps, 700);
  EXPECT_EQ(Catalogue::with()->find<Round>("303")->muzzle_speed_mps, 844);
  EXPECT_NE(catalogue->version(), Catalogue::with()->version());
}

TEST(Catalogue, NamesTheFileLineAndCauseOfAFault) {
  using ::testing::StartsWith;
  const std::string gun =
      "kind = 'gun'\nround = '303'\nrounds_per_minute = 5\nmean_deviation_mrad = {across = 1, up = 1}\n";
  const auto with = [&](const std::string& from, const std::string& to) {
    return complaint_about({{"g.toml", std::string(gun).replace(gun.find(from), from.size(), to)}});
  };
  EXPECT_EQ(with("5", "6"), "none");
  EXPECT_EQ(with("5", "nan"), "g.toml:3: rounds_per_minute must be a number from 0.1 to 10000, not nan");
  EXPECT_EQ(with("up = 1", "up = 1, side = 2"),
            "g.toml:4: unknown key 'side' in mean_deviation_mrad; the choices are across, up");
  EXPECT_EQ(with(", up = 1", ""), "g.toml:4: up is missing");
  EXPECT_THAT(with("303", "304"), StartsWith("g.toml:2: unknown round '304'; did you mean '303'?"));
  EXPECT_THAT(with("'gun'", "'gnu'"), StartsWith("g.toml:1: unknown kind 'gnu'; did you mean 'gun'?"));
  EXPECT_THAT(with("kind", "format = 2\nkind"), StartsWith("g.toml:1: format is newer"));
  EXPECT_THAT(with("= 5", "5"), StartsWith("g.toml:3: "));
  EXPECT_EQ(complaint_about({{"a/g.toml", gun}, {"b/G.toml", gun}}),
            "b/G.toml: has the same kind and name as a/g.toml");
}

}  // namespace
}  // namespace fairshot::sim
