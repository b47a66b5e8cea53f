#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"
#include "support/files.hpp"

namespace fairshot::testing {
namespace {

TEST(TraceCommand, OptionsSettleWhatIsRefusedWithoutThem) {
  const ScratchFolder folder;
  folder.write("a.csv", "t,host,lag,delay\n0,a,1,31000000\n0,b,1,9000000\n1,a,1,32000000\n3,a,1,33000000\n");
  std::string command = "fairshot trace a.csv --json";
  for (const std::string option : {"--column delay", "--host a", "--unit ns"}) {
    const auto refused = run_shell(folder.path(), command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, ::testing::HasSubstr(option.substr(0, option.find(' '))));
    command += " " + option;
  }
  const nlohmann::json figures = nlohmann::json::parse(run_shell(folder.path(), command).out);
  EXPECT_EQ(figures["rtt_p50_ms"], 32);
  EXPECT_EQ(figures["duration_s"], 4);
  EXPECT_EQ(figures["outage_s"], 1);
}

}  // namespace
}  // namespace fairshot::testing
