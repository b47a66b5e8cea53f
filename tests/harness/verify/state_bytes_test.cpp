// What `verify` says about the values in a state.
#include "play/verify/state_bytes.hpp"

#include <gtest/gtest.h>

namespace fairshot::harness {
namespace {

struct Readings {
  std::int8_t degrees = -5;
  std::uint64_t account = std::uint64_t{1} << 60;
  float yaw_rad = 0;
};

Record readings_record() {
  return record<Readings>({field("degrees", &Readings::degrees).range(-10, 10),
                           field("account", &Readings::account).range(0, Readings{}.account),
                           field("yaw", &Readings::yaw_rad).angle().range(-1, 1)});
}

std::string fields_out_of_range(const Readings& state) {
  std::string names;
  for (const auto& [remark, kind] : bad_values(readings_record(), &state)) names += remark.field;
  return names;
}

TEST(StateBytes, FindsAValueThatIsJustOutsideItsRange) {
  EXPECT_EQ(fields_out_of_range({}), "");
  EXPECT_EQ(fields_out_of_range({.degrees = -11}), "degrees");
  EXPECT_EQ(fields_out_of_range({.account = Readings{}.account + 1}), "account");
  EXPECT_EQ(fields_out_of_range({.yaw_rad = 2}), "yaw");
  EXPECT_EQ(fields_out_of_range({.yaw_rad = 6.5F}), "") << "a whole turn and 0.22";
}

TEST(StateBytes, GivesEveryDigitOfADifference) {
  const Readings before, after{.account = before.account - 1};
  EXPECT_EQ(state_difference(readings_record(), &before, &after, Audience::server)->text,
            "account is 1152921504606846975 instead of 1152921504606846976");
}

}  // namespace
}  // namespace fairshot::harness
