// The first release wrote the files in first-release/. Their two pages and two of the clips were left out, for their
// size.
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

class FirstRelease : public ::testing::Test {
 protected:
  FirstRelease() {
    std::filesystem::copy("tests/cli/files/first-release", folder_.path(), std::filesystem::copy_options::recursive);
  }
  CommandResult shell(const std::string& script) const { return run_shell(folder_.path(), script); }

  ScratchFolder folder_;
};

TEST_F(FirstRelease, ItsResultsOpenWhole) {
  const CommandResult result = shell(R"sh(set -e
    fairshot merge results --out merged
    for name in summary.json details.json shots.csv; do cmp results/$name merged/$name; done
    diff -r results/clips merged/clips
    fairshot gate baseline.json merged --thresholds thresholds.toml
    fairshot gate renewed.json results --update
    cmp baseline.json renewed.json)sh");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(FirstRelease, ItsFolderTakesNewResultsAndTheGateSaysWhyItsBaselineIsStale) {
  const CommandResult result = shell(R"sh(set -e
    mkdir results/.shots.123.part; touch results/.shots.123.part/0-1
    fairshot gate baseline.json results --out results >&2
    fairshot run duel.toml --shots --set duration_s=4 >&2
    fairshot run duel.toml --shots --set duration_s=4 --out new >&2
    test "$(cd results; find . | sort)" = "$(cd new; find . | sort)"
    fairshot gate baseline.json results)sh");
  EXPECT_EQ(result.status, 1) << result.err;
  for (const char* part : {"1 stale", "version 1 in the baseline", "leaves out `overkill`", "--update"}) {
    EXPECT_THAT(result.out, ::testing::HasSubstr(part));
  }
  EXPECT_EQ(shell("fairshot gate baseline.json results --update && fairshot gate baseline.json new").status, 0);
}

TEST_F(FirstRelease, ItsRecordingOpens) {
  const CommandResult result = shell("fairshot view results/clips/*.fsrec --out replay.html && test -s replay.html");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(FirstRelease, AllItsScenariosOpenAndItsGateBaselineIsComparedWithNewResults) {
  const std::filesystem::path extract = std::filesystem::absolute("tests/package/first-release");
  const CommandResult extracted = shell("'" + extract.string() + "' . scenarios reports/baselines");
  if (extracted.status == 77) GTEST_SKIP() << extracted.err;
  ASSERT_EQ(extracted.status, 0) << extracted.err;

  const CommandResult result = shell(R"sh(set -e
    test "$(fairshot run scenarios --list | wc -l)" = 129
    fairshot gate reports/baselines/gate.json reports/baselines/gate.json
    fairshot run scenarios/gate --seeds 2 --set duration_s=15 --out gate >&2
    fairshot gate reports/baselines/gate.json gate || test $? = 1)sh");
  EXPECT_EQ(result.status, 0) << result.err;
  for (const char* part : {"no regression in 11 cases", "11 stale"}) {
    EXPECT_THAT(result.out, ::testing::HasSubstr(part));
  }
}

}  // namespace
}  // namespace fairshot::testing
