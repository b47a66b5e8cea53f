// The spatial queries against a search of everything, and the limit on a world's size.
#include "netcode/large/estate.hpp"

namespace fairshot::testing {
namespace {

/// Crates that are shoved, teleported, edited and replaced all the time.
class Churn : public EstateMatch<> {
 public:
  Churn() {
    game.on_world_step = [this](World& changed) {
      for (int i = 0; i < 3; ++i) change(changed, crates_[random.below(crates_.size())]);
    };
  }

  void change(World& changed, EntityId& id) {
    const std::uint32_t choice = random.below(4);
    if (choice == 0) changed.edit_as<Crate>(id)->velocity = Vec3f(somewhere(300));
    if (choice == 1) changed.respawn(id, Crate{.position = somewhere(150)});
    if (choice == 2) changed.edit_as<Crate>(id)->position += somewhere(3);
    if (choice == 3) changed.remove(std::exchange(id, put({.position = somewhere(150)})));
  }
  void change_one() { change(world(), crates_[random.below(crates_.size())]); }

 private:
  std::vector<EntityId> crates_ = scatter(600, 150);
};

TEST(Queries, EntitiesNearAPointAreThoseThatASearchFinds) {
  Churn match;
  std::size_t found = 0;
  for (int i = 0; i < 200; ++i) {
    match.play(0.025);
    match.change_one();
    const Vec3d centre = match.somewhere(150);
    const double radius_m = i % 20 == 0 ? HUGE_VAL : match.random.uniform(0, 40);
    std::vector<EntityId> expected;
    for (const EntityView& each : match.world().entities()) {
      if (length(position_of(each) - centre) <= radius_m) expected.push_back(each.id);
    }
    ASSERT_TRUE(
        std::ranges::equal(match.world().entities_near(crate_type, centre, radius_m), expected, {}, &EntityView::id));
    ASSERT_TRUE(std::ranges::equal(match.world().entities_of(crate_type), match.world().entities(), {},
                                   &EntityView::state, &EntityView::state));
    found += expected.size();
  }
  EXPECT_GT(found, 6000U);
  for (const TypeId type : {TypeId{pawn_type}, TypeId{200}}) {
    EXPECT_TRUE(match.world().entities_of(type).empty());
    EXPECT_TRUE(match.world().entities_near(type, {}, 1000).empty());
  }
  EXPECT_TRUE(match.world().entities_near(crate_type, {NAN, 0, 0}, 1000).empty());
  EXPECT_TRUE(match.world().entities_near(crate_type, {}, -1).empty());
}

TEST(Queries, ARayInThePastFindsWhatASearchFinds) {
  Churn match;
  match.play(2);
  std::size_t found = 0;
  for (int i = 0; i < 200; ++i) {
    match.play(0.025);
    const Ray ray{match.somewhere(200), match.somewhere(200)};
    const Tick tick = match.server.tick() - match.random.below(110);
    std::set<EntityId> sure, possible, hit;
    for (const EntityView& each : match.server.entities_at(tick)) {
      const Vec3d way = ray.to - ray.from, offset = position_of(each) - ray.from;
      const double miss_m = length(offset - way * std::clamp(dot(offset, way) / dot(way, way), 0.0, 1.0));
      if (miss_m < 0.999) sure.insert(each.id);
      if (miss_m < 1.001) possible.insert(each.id);
    }
    for (const QueryHit& each : match.world().query(ray, no_client, tick, 1)) hit.insert(each.entity);
    ASSERT_TRUE(std::ranges::includes(hit, sure) && std::ranges::includes(possible, hit)) << i;
    found += hit.size();
  }
  EXPECT_GT(found, 200U);
}

TEST(Queries, TheLastSlotOfAFullWorldIsSentAndNoMoreAreGiven) {
  EstateMatch match;
  const auto& player = match.join({}, 0);
  for (int i = 2; i < 65535; ++i) ASSERT_TRUE(match.put({.position = {1000.0 + i % 256 * 8, i / 32.0, 0}}));
  const EntityId last = match.put({.position = {10, 0, 0}});
  EXPECT_EQ(last.slot, 65534);
  EXPECT_FALSE(match.put({}));
  match.play(0.25);
  EXPECT_NE(player.drawn(last), nullptr);
  EXPECT_EQ(player.client.frame().size(), 2U);
}

}  // namespace
}  // namespace fairshot::testing
