#include <gtest/gtest.h>

#include "fairshot/harness.hpp"
#include "support/playable_lobby.hpp"

namespace fairshot::harness {
namespace {

TEST(Verify, ChecksTextListsAndStateWithNoPosition) {
  const PlayOptions options{.sets = {"duration_s=1", "clients.group1.count=2"}};
  const Verification sound = verify(testing::lobby_game(), options);
  EXPECT_TRUE(sound.passed()) << sound;
  EXPECT_TRUE(sound.unseen_types.empty());
  const Verification faulty = verify(testing::lobby_game(2000), options);
  ASSERT_EQ(faulty.findings.size(), 1U) << faulty;
  EXPECT_EQ(faulty.findings[0].check + ' ' + faulty.findings[0].field, "range rows");
}

}  // namespace
}  // namespace fairshot::harness
