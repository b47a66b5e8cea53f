// The sparse containers against the standard library's.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "fairshot/random.hpp"
#include "spatial/box_grid.hpp"
#include "support/slot_set.hpp"
#include "support/slot_table.hpp"

namespace fairshot::detail {
namespace {

TEST(SlotContainers, HoldWhatAMapHolds) {
  Random random({1});
  SlotSet set(std::pmr::new_delete_resource());
  SlotTable<int> table(std::pmr::new_delete_resource());
  std::map<std::uint16_t, int> expected;
  for (int i = 0; i < 20000; ++i) {
    const auto slot =
        static_cast<std::uint16_t>(random.chance(0.5) ? random.below(300) : 65534 - 257 * random.below(250));
    ASSERT_EQ(set.contains(slot), expected.contains(slot));
    ASSERT_EQ(table.find(slot) != nullptr, expected.contains(slot));
    if (const auto found = expected.extract(slot)) {
      ASSERT_EQ(*table.find(slot), found.mapped());
      set.erase(slot), table.erase(slot);
    } else {
      set.insert(slot), table.insert(slot, expected[slot] = i);
    }
  }
  std::vector<std::pair<const std::uint16_t, int>> in_order;
  set.for_each([&](std::uint16_t slot) { in_order.emplace_back(slot, *table.find(slot)); });
  EXPECT_TRUE(std::ranges::equal(in_order, expected));
  EXPECT_EQ(table.size(), expected.size());
  set.clear();
  set.for_each([](std::uint16_t slot) { ADD_FAILURE() << slot; });
}

TEST(BoxGrid, FindsEachBoxThatMeetsAnAreaOnce) {
  Random random({2});
  const auto any_box = [&] {
    const double scale_m = random.chance(0.9) ? 500 : 1e7;
    const Vec3d centre{random.uniform(-scale_m, scale_m), random.uniform(-scale_m, scale_m), random.uniform(-9, 9)};
    return Box::around(centre, random.chance(0.3) ? 0 : std::pow(10, random.uniform(0, random.chance(0.9) ? 2 : 8)));
  };
  BoxGrid grid(16, std::pmr::new_delete_resource());
  std::map<std::uint16_t, std::pair<BoxGrid::Handle, Box>> boxes;
  std::size_t found_in_all = 0;
  for (int i = 0; i < 6000; ++i) {
    const auto slot = static_cast<std::uint16_t>(random.below(1500));
    const Box box = any_box();
    if (const auto old = boxes.find(slot); old == boxes.end()) {
      boxes[slot] = {grid.insert(slot, box), box};
    } else if (random.chance(0.7)) {
      grid.move(old->second.first, old->second.second = box);
    } else {
      grid.erase(boxes.extract(old).mapped().first);
    }
    if (i % 20 != 0) continue;
    const Box area = any_box();
    std::multiset<std::uint16_t> found, expected;
    grid.for_each_meeting(area, [&](std::uint16_t each, const Box& /*box*/) { found.insert(each); });
    for (const auto& [each, entry] : boxes) {
      const Vec3d gap = entry.second.low + entry.second.high - area.low - area.high;
      const double sizes_m = entry.second.high.x - entry.second.low.x + area.high.x - area.low.x;
      if (std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)}) <= sizes_m) expected.insert(each);
    }
    ASSERT_EQ(found, expected);
    found_in_all += found.size();
  }
  EXPECT_GT(found_in_all, 5000U);
}

}  // namespace
}  // namespace fairshot::detail
