#include "watched_skirmish.hpp"

namespace fairshot::testing {
namespace {

/// Unlike the measurements, this is short enough to run under the sanitizers.
class BriefSkirmish : public WatchedSkirmish {};
INSTANTIATE_TEST_SUITE_P(Lossy, BriefSkirmish, ::testing::Values(SkirmishLink{100, 50}));

TEST_P(BriefSkirmish, KeepsTheServerAndEveryClientValidInEachFeature) {
  on_server = [](Server& server) { ASSERT_EQ(server.validate().value_or(Error{}).message, ""); };
  on_frame = [](const Screen& screen) { ASSERT_EQ(screen.client.validate().value_or(Error{}).message, ""); };
  lethal = true;
  for (const std::string_view feature : sim::feature_names) EXPECT_GT(play(feature, 5).shots.agreed, 0U) << feature;
}

}  // namespace
}  // namespace fairshot::testing
