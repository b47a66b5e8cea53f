// The tutorial's duel as a plug-in in C, beside the same game in C++.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

class CPluginCommands : public ::testing::Test {
 protected:
  CPluginCommands() {
    const std::filesystem::path built = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "c_api";
    std::filesystem::copy(built / "libc_duel_plugin.so", folder_.path() / "c.so");
    std::filesystem::copy(built / "libcpp_duel_plugin.so", folder_.path() / "cpp.so");
    folder_.write("s.toml", R"(duration_s = 3
seeds = 2
world.spacing_m = 12
[[clients]]
count = 2
link = { rtt_ms = 150, loss = 0.1 }
[[clients]]
spawn = [5, 40, 0]
bot_options.shots_per_s = 8
leave_s = 4
)");
  }
  CommandResult run(const std::string& script) const { return run_shell(folder_.path(), script); }
  nlohmann::json played(const char* out) const {
    nlohmann::json first = nlohmann::json::parse(read_text(folder_.path() / out / "summary.json")).at("cases").at(0);
    first.erase("command");
    return first;
  }

  ScratchFolder folder_;
};

TEST_F(CPluginCommands, VerifiesAndScoresAsTheSameGameInCpp) {
  const CommandResult result = run(R"sh(set -e
    fairshot verify --plugin c.so --set duration_s=1
    fairshot run s.toml --plugin c.so --jobs 2 --out c
    fairshot run s.toml --plugin cpp.so --jobs 1 --out cpp)sh");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, ::testing::StartsWith("duel: no findings"));
  EXPECT_GT(played("c").at("metrics").at("contested"), 50);
  EXPECT_EQ(played("c"), played("cpp"));
}

TEST_F(CPluginCommands, RefusesBadOptionsAndAnotherAbi) {
  const std::string play = "fairshot run s.toml --plugin ";
  const std::string library = "echo 'void* fairshot_plugin_games(void) { return 0; }";
  const std::string compile = "' | cc -shared -fPIC -x c - -o odd.so && " + play + "odd.so";
  const std::pair<std::string, std::string> refusals[] = {
      {play + "c.so --set world.spacing=3", "did you mean 'spacing_m'?"},
      {play + "c.so --plugin cpp.so", "'duel' is already in c.so"},
      {library + compile, "nor both fairshot_plugin_abi and fairshot_plugin_games"},
      {library + " unsigned fairshot_plugin_abi(void) { return 1; }" + compile, "built for version 1 of the C ABI"},
  };
  for (const auto& [command, complaint] : refusals) {
    const CommandResult result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(complaint)) << command;
  }
}

}  // namespace
}  // namespace fairshot::testing
