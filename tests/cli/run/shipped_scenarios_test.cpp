#include "support/command.hpp"

namespace fairshot::testing {
namespace {

constexpr std::string_view own_scenario = "name = \"mine\"\n[[clients]]\nname = \"a\"\ncount = 2\n";

std::string listed_cases(const ScratchFolder& folder, const std::string& word) {
  const CommandResult result = run_shell(folder.path(), "fairshot run --list " + word);
  return result.status == 0 ? result.out : "exit " + std::to_string(result.status);
}

TEST(ShippedScenarios, AreFoundFromAnyFolder) {
  const ScratchFolder folder;
  for (const char* word : {"fairness/200ms", "fairness/200ms.toml", "scenarios/fairness/200ms.toml"}) {
    EXPECT_EQ(listed_cases(folder, word), "fairness-200ms\n") << word;
  }
  EXPECT_NE(listed_cases(folder, "fairness").find("fairness-satellite\n"), std::string::npos);
  for (const char* word : {"./smoke", "smokes", "''", "../scenarios/smoke"}) {
    EXPECT_EQ(listed_cases(folder, word), "exit 2") << word;
  }
}

TEST(ShippedScenarios, AreNotBlamedByAProgramThatHasNone) {
  const ScratchFolder folder;
  EXPECT_EQ(run_shell(folder.path(), "fairshot run smokes").err,
            "fairshot: smokes: no such file or folder, and `fairshot scenarios` lists no such name\n");
  EXPECT_EQ(run_shell(folder.path(), "mkdir bin && cp \"$(which fairshot)\" bin && bin/fairshot run smoke").err,
            "fairshot: smoke: no such file or folder\n");
}

TEST(ShippedScenarios, GiveWayToTheUsersOwn) {
  const ScratchFolder folder;
  folder.write("demo.toml", own_scenario);
  folder.write("fairness/one.toml", own_scenario);
  folder.write("scenarios/other.toml", own_scenario);
  std::filesystem::create_symlink("gone", folder.path() / "furball");
  EXPECT_EQ(listed_cases(folder, "demo"), "mine\n");
  EXPECT_EQ(listed_cases(folder, "fairness"), "mine\n");
  EXPECT_EQ(listed_cases(folder, "scenarios/smoke.toml"), "exit 2");
  EXPECT_EQ(listed_cases(folder, "furball"), "exit 2");
}

TEST(ShippedScenarios, LeaveNoInstallationPathInResults) {
  const ScratchFolder folder;
  const CommandResult result = run_shell(folder.path(), "fairshot run smoke --seeds 1");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  const std::string summary = read_text(folder.path() / "results/summary.json");
  EXPECT_NE(summary.find("\"fairshot run smoke"), std::string::npos);
  EXPECT_EQ(summary.find("share/fairshot"), std::string::npos);
}

TEST(ShippedScenarios, AreListedByNamesThatRun) {
  const ScratchFolder folder;
  const CommandResult list = run_shell(folder.path(), "fairshot scenarios | tr -s ' '");
  EXPECT_NE(list.out.find("\nfairness/200ms Across an ocean.\n"), std::string::npos) << list.out;
  EXPECT_EQ(list.out.find("_aces"), std::string::npos);
  const CommandResult run =
      run_shell(folder.path(), "fairshot run --list $(fairshot scenarios | sed '/^$/,$d; s/ .*//')");
  EXPECT_EQ(run.status, 0) << run.err;
}

}  // namespace
}  // namespace fairshot::testing
