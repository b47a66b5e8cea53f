// What becomes of an edit on the server when a late input resimulates the step before it.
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

TEST(EditMerger, AddsToTheReplayedValueWithinItsRange) {
  EXPECT_EQ(shield_after_replay(50, 20, 40), 10);
  EXPECT_EQ(shield_after_replay(50, 0, 40), 0);
  EXPECT_EQ(shield_after_replay(50, 100, 60), 100);
}

TEST(EditMerger, KeepsWhatTheGameItselfPutOutsideTheRange) {
  EXPECT_EQ(shield_after_replay(50, 150, 40), 140);
  EXPECT_EQ(shield_after_replay(-10, -5, -30), -25);
}

template <typename T>
struct Tally {
  T value{};
};

template <typename T>
T merged(const Field& described, T before, T edited, T replayed) {
  const Record tally = record<Tally<T>>({described});
  EditMerger(tally).repeat(EditKind::relative, &before, &edited, &replayed);
  return replayed;
}

template <typename T>
void expect_exact_sums() {
  constexpr T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
  const Field count = field("value", &Tally<T>::value).counted();
  EXPECT_EQ(merged<T>(count, high - 9, high - 6, high - 11), high - 8);
  EXPECT_EQ(merged<T>(count, low + 9, low + 6, low + 11), low + 8);
  EXPECT_EQ(merged<T>(count, low, high - 1, high - 1), high);
  EXPECT_EQ(merged<T>(count, high, low + 1, low + 1), low);
  EXPECT_EQ(merged<T>(count, high, low + 5, high - 2), low + 3);
  EXPECT_EQ(merged<T>(field("value", &Tally<T>::value), high, high - 1, low), high - 1);
}

TEST(EditMerger, AddsIntegersOfEveryWidthExactlyAndNeverWraps) {
  []<typename... T>(T...) { (expect_exact_sums<T>(), ...); }(std::int8_t{}, std::uint8_t{}, std::int16_t{},
                                                             std::uint16_t{}, std::int32_t{}, std::uint32_t{},
                                                             std::int64_t{}, std::uint64_t{});
}

TEST(EditMerger, ACountStopsAtItsRangeUnlessTheGameWentFurther) {
  const Field count = field("value", &Tally<int>::value).range(0, 200).counted();
  EXPECT_EQ(merged(count, 5, 0, 3), 0);
  EXPECT_EQ(merged(count, 195, 250, 190), 245);
}

}  // namespace
}  // namespace fairshot::detail
