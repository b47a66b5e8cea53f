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

struct Entry {
  std::int32_t points = 0, secret = 0;
  Text<6> name;
};
struct Table {
  List<Entry, 3> rows;
};

TEST(StateBytes, LooksIntoTheUsedItemsOfLists) {
  const Record table = record<Table>(
      {field("rows", &Table::rows, {field("points", &Entry::points).range(0, 9), field("name", &Entry::name)})});
  const auto complaint = [&](const Table& state) {
    const auto faults = bad_values(table, &state);
    return faults.empty() ? "" : faults[0].first.text.substr(0, 40);
  };
  const Table sound{{{1, 0, "ann"}, {2, 0, "bob"}}};
  EXPECT_EQ(complaint(sound), "");
  EXPECT_EQ(complaint({{{1, 0, "ann"}, {10, 0, "bob"}}}), "rows[1].points is 10, outside its range ");
  EXPECT_EQ(complaint({{{1, 7, "ann"}}}), "no field describes the member in bytes 4");
  Table other = sound;
  const_cast<char&>(other.rows[1].name.view()[2]) = '\xff';
  EXPECT_EQ(complaint(other), "byte 2 of rows[1].name is not UTF-8, and");
  EXPECT_EQ(state_difference(table, &sound, &other, Audience::server)->text, "rows[1].name is another text");
  other.rows.erase(1);
  EXPECT_EQ(state_difference(table, &sound, &other, Audience::server)->text, "rows has the length 1 instead of 2");
  *reinterpret_cast<std::uint8_t*>(&other) = 4;
  EXPECT_EQ(complaint(other), "rows has the length 4, beyond its capaci");
}

}  // namespace
}  // namespace fairshot::harness
