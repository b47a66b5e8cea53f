#include <gmock/gmock.h>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

TEST(HitCommand, TracesARoundFromTheGivenSide) {
  const CommandResult run = run_shell(".", "fairshot hit --round br471 --layout is2 --bearing 180 --z 1.15");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("(-3.10,  0.00,  1.15)  upper hull: 60 mm rolled at 0 deg"));
  EXPECT_THAT(run.out, HasSubstr("(-2.20,  0.00,  1.15)  burst"));
  EXPECT_THAT(run.out, HasSubstr("outcome: penetrated"));
}

TEST(HitCommand, SuggestsALayoutForAnUnknownName) {
  const CommandResult run = run_shell(".", "fairshot hit --round br471 --layout is3");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("did you mean 'is2'?"));
}

}  // namespace
}  // namespace fairshot::testing
