#include <gtest/gtest.h>

#include <set>

#include "crates.hpp"

namespace fairshot::harness::paper {
namespace {

/// What a scene says of an entity, in a form that compares.
std::optional<std::tuple<double, double, bool, bool>> told_of(const Mover* mover) {
  if (mover == nullptr) return std::nullopt;
  return std::tuple(mover->from.position.x, static_cast<const Crate*>(mover->state_to)->position.x, mover->hittable,
                    mover->continuous);
}

TEST(Sleepers, GiveTheScenesThatTheWholeWorldDoes) {
  const Range game(true);
  const ScoringRules rules(game, {.tick_hz = 10});
  SceneHistory whole(rules), changing(rules);
  Random random({3});
  const auto any_place = [&] { return Vec3d{random.uniform(-200, 200), random.uniform(-200, 200), 0}; };
  std::array<Crate, 60> crates;
  std::array<EntityId, crates.size()> ids{};
  std::size_t targets_found = 0;
  for (Tick tick = 1; tick <= 80; ++tick) {
    std::vector<EntityView> all, awake;
    std::vector<EntityId> removed;
    for (std::size_t place = 0; place < crates.size(); ++place) {
      const bool changes = tick == 1 || random.chance(0.1);
      if (changes && ids[place] && random.chance(0.2)) removed.push_back(std::exchange(ids[place], {}));
      if (changes && !ids[place] && random.chance(0.7)) {
        ids[place] = {static_cast<std::uint16_t>(1000 * place), static_cast<std::uint16_t>(tick)};
      }
      if (changes) crates[place].position = any_place();
      if (!ids[place]) continue;
      all.push_back({ids[place], 0, no_client, 0, &crates[place]});
      if (changes) awake.push_back(all.back());
    }
    whole.add(tick, all, removed);
    changing.add_changes(tick, awake, removed, removed);
    for (SceneHistory* history : {&whole, &changing}) history->forget_before(tick - 5);

    const Tick past = std::max<Tick>(1, tick - random.below(6));
    const Scene &expected = *whole.at(past), &scene = *changing.at(past);
    for (const EntityId id : ids) ASSERT_EQ(told_of(scene.find(id)), told_of(expected.find(id))) << tick;
    for (int search = 0; search < 20; ++search) {
      const Box box = Box::around(any_place(), any_place());
      for (const Scene* searched : {&expected, &scene}) {
        std::set<EntityId> found;
        searched->for_each_target_near(box, [&](const Mover& mover) { EXPECT_TRUE(found.insert(mover.id).second); });
        for (const Mover& mover : expected.movers()) {
          if (Box::around(mover.from.position, mover.to.position, 1).misses(box)) continue;
          ASSERT_TRUE(found.contains(mover.id)) << tick;
          ++targets_found;
        }
      }
    }
  }
  EXPECT_GT(targets_found, 1000U);
}

}  // namespace
}  // namespace fairshot::harness::paper
