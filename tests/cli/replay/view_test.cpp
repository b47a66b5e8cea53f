#include <gmock/gmock.h>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

/// Two cases, each with unfair rounds in every seed.
constexpr std::string_view skirmish = R"(game = "infantry"
duration_s = 5
seeds = 3
lethal = false
[[clients]]
count = 4
link = { rtt_ms = 200 }
[sweep]
"netcode.policy" = ["none", "rewind"]
)";

TEST(Clips, DoNotDependOnJobsShardsResumingOrRecording) {
  const ScratchFolder folder;
  folder.write("a.toml", skirmish);
  const CommandResult result = run_shell(folder.path(), R"(set -e
    run() { fairshot run a.toml "$@" >/dev/null; }
    run --jobs 1 --out one
    run --jobs 3 --record --out recorded
    run --shard 1/2 --record --out first; run --shard 2/2 --out second
    run --shard 2/2 --resume --record --out second
    fairshot merge second first --out merged >/dev/null
    fairshot merge second first --out second >/dev/null
    run --resume --out first
    for other in recorded merged first; do diff -r one/clips $other/clips; cmp one/summary.json $other/summary.json; done
    for other in merged second; do diff -r recorded/recordings $other/recordings; done
    test $(ls one/clips | wc -l) -ge 6
    ls second/recordings)");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, ::testing::StartsWith("0-a-netcode-policy-none-seed-1.fsrec\n"));
  EXPECT_THAT(result.out, ::testing::EndsWith("\n1-a-netcode-policy-rewind-seed-3.fsrec\n"));
}

TEST(RunCommand, PointsToTheRecordingWithTheLowestScore) {
  const ScratchFolder folder;
  folder.write("a.toml", skirmish);
  const CommandResult result = run_shell(
      folder.path(), R"(fairshot run a.toml --seeds 1 --record --set 'sweep.netcode.policy=["reconstruct", "none"]')");
  EXPECT_THAT(result.err, HasSubstr(" view results/recordings/1-a-netcode-policy-none-seed-1.fsrec\n"));
}

TEST(ViewCommand, WritesOnePageAndLosesNothing) {
  const ScratchFolder folder;
  const std::string clip = read_text("tests/reports/replay/format-1.fsrec");
  folder.write("a.fsrec", clip);
  folder.write("b.html", clip);
  folder.write("b.fsrec", clip);
  folder.write("mine.html", "<!doctype html>\n");
  EXPECT_EQ(run_shell(folder.path(), "fairshot view a.fsrec").out, "a.html\n");
  EXPECT_EQ(run_shell(folder.path(), "fairshot view a.fsrec").status, 0);
  const std::string page = read_text(folder.path() / "a.html");
  EXPECT_THAT(page, HasSubstr("data-replay"));

  for (const auto& [arguments, complaint] : {std::pair("absent.fsrec", "absent.fsrec: cannot be read"),
                                             {".", "is a folder"},
                                             {"a.html --out c.html", "not a Fairshot recording"},
                                             {"b.html", "would replace the recording"},
                                             {"a.fsrec --out b.fsrec", "is not a replay page"},
                                             {"a.fsrec --out mine.html", "is not a replay page"},
                                             {"a.fsrec --out nowhere/a.html", "cannot be written"},
                                             {"a.fsrec --from 5 --to 4", "later than --from"},
                                             {"a.fsrec --from 500", "nothing in the time"}}) {
    const CommandResult result = run_shell(folder.path(), std::string("fairshot view ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(complaint));
  }
  EXPECT_TRUE(read_text(folder.path() / "a.html") == page);
  EXPECT_TRUE(read_text(folder.path() / "b.html") == clip);
  EXPECT_TRUE(read_text(folder.path() / "b.fsrec") == clip);
}

}  // namespace
}  // namespace fairshot::testing
