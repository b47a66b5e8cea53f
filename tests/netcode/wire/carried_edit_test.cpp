// What becomes of a change by the server's context, when a late input replays the step before it.
#include <gtest/gtest.h>

#include "description/edit_merger.hpp"

namespace fairshot::detail {
namespace {

struct Shielded {
  float shield = 0;
};

float shield_after_replay(float before, float edited, float replayed) {
  const Record shielded = record<Shielded>({field("shield", &Shielded::shield).range(0, 100)});
  EditMerger(shielded).repeat(EditKind::relative, &before, &edited, &replayed);
  return replayed;
}

TEST(CarriedEdit, AddsToTheReplayedValueWithinItsRange) {
  EXPECT_EQ(shield_after_replay(50, 20, 40), 10);
  EXPECT_EQ(shield_after_replay(50, 0, 40), 0);
  EXPECT_EQ(shield_after_replay(50, 100, 60), 100);
}

TEST(CarriedEdit, KeepsWhatTheGameItselfPutOutsideTheRange) {
  EXPECT_EQ(shield_after_replay(50, 150, 40), 140);
  EXPECT_EQ(shield_after_replay(-10, -5, -30), -25);
}

}  // namespace
}  // namespace fairshot::detail
