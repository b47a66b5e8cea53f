#include "fairshot/history.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numbers>
#include <vector>

#include "fairshot/random.hpp"
#include "support/counting_memory.hpp"

namespace fairshot {
namespace {

const std::array ball{Part::sphere(7, {}, 1)};

History new_history(const HistoryConfig& config = {}) { return *History::create(config); }

void record_ball(History& history, Tick tick, Vec3d position, bool teleported = false) {
  const Body body{.id = 1, .pose = {position}, .parts = ball, .teleported = teleported};
  const std::optional<Error> error = history.record(tick, {&body, 1});
  ASSERT_FALSE(error) << error->message;
}

std::vector<BodyHit> hits_of(Result<std::span<const BodyHit>> result) {
  EXPECT_TRUE(result) << result.error();
  return result ? std::vector<BodyHit>(result->begin(), result->end()) : std::vector<BodyHit>();
}

/// Along x, from -100 to 100.
Ray ray_at(double y, double z = 0) { return {{-100, y, z}, {100, y, z}}; }

TEST(History, CastsBetweenTwoTicks) {
  History history = new_history();
  for (Tick tick = -3; tick <= 9; ++tick) record_ball(history, tick, {0, 10.0 * static_cast<double>(tick), 0});

  // A quarter into step 5 the centre is at y = 42.5. A ray 0.6 to the side enters 0.8 before it.
  const auto hits = hits_of(history.cast(ray_at(43.1), {5, 0.25f}));
  ASSERT_EQ(hits.size(), 1u);
  EXPECT_EQ(hits[0].body, 1u);
  EXPECT_EQ(hits[0].part_id, 7);
  EXPECT_NEAR(hits[0].point.x, -0.8, 1e-4);
  EXPECT_NEAR(hits[0].point_in_part.y, 0.6, 1e-4);
  EXPECT_DOUBLE_EQ(hits[0].body_pose.position.y, 42.5);
  EXPECT_DOUBLE_EQ(history.pose(1, {-2, 0.5f})->position.y, -25);
  EXPECT_TRUE(hits_of(history.cast(ray_at(43.1), {5, 0.5f})).empty());
  EXPECT_TRUE(hits_of(history.cast(ray_at(43.1), {5, 0.25f}, 1)).empty());
}

TEST(History, TurnsASharedHullAndOrdersHitsByDistance) {
  History history = new_history();
  Part far_end = Part::sphere(2, {4, 0, 0}, 0.5f);
  far_end.layers = 2;
  const HullId boom = *history.add_hull({&far_end, 1});
  for (const Tick tick : {0, 1}) {
    const Quat turn = Quat::about({0, 0, 1}, static_cast<float>(tick) * std::numbers::pi_v<float> / 2);
    const std::array bodies{Body{9, {{-20, 0, 0}, turn}, boom}, Body{3, {{20, 0, 0}, turn}, boom}};
    ASSERT_FALSE(history.record(tick, bodies));
  }
  const double diagonal_m = 4 / std::numbers::sqrt2;  // Half way through a quarter turn.
  Ray ray = ray_at(diagonal_m);
  const auto hits = hits_of(history.cast(ray, {1, 0.5f}));
  ASSERT_EQ(hits.size(), 2u);
  EXPECT_EQ(hits[0].body, 9u);
  EXPECT_NEAR(hits[0].point.x, -20 + diagonal_m - 0.5, 1e-4);
  EXPECT_EQ(hits[1].body, 3u);
  ray.layers = 1;
  EXPECT_TRUE(hits_of(history.cast(ray, {1, 0.5f})).empty());
}

TEST(History, BlendsPartsOnlyWhileTheyAreTheSameParts) {
  History history = new_history({.ticks = 1});
  const auto record_head = [&](Tick tick, std::uint16_t id, float height_m) {
    const Part head = Part::sphere(id, {0, 0, height_m}, 0.1f);
    const Body body{.parts = {&head, 1}};
    ASSERT_FALSE(history.record(tick, {&body, 1}));
  };
  record_head(0, 1, 9);
  record_head(1, 1, 1);
  EXPECT_EQ(hits_of(history.cast(ray_at(0, 7), {1, 0.25f})).size(), 1u);
  record_head(2, 2, 9);
  EXPECT_TRUE(hits_of(history.cast(ray_at(0, 3), {2, 0.25f})).empty());
  EXPECT_EQ(hits_of(history.cast(ray_at(0, 9), {2, 0.25f})).size(), 1u);
}

TEST(History, NothingIsHitOnTheWayThroughAJumpOrAfterRemoval) {
  History history = new_history();
  record_ball(history, 0, {0, 0, 0});
  record_ball(history, 1, {0, 100, 0}, true);
  ASSERT_FALSE(history.record(2, {}));
  record_ball(history, 3, {0, 200, 0});

  EXPECT_TRUE(hits_of(history.cast(ray_at(50), {1, 0.5f})).empty());
  EXPECT_EQ(hits_of(history.cast(ray_at(100), {1, 0.5f})).size(), 1u);
  EXPECT_TRUE(hits_of(history.cast(ray_at(100), {2, 0.5f})).empty());
  EXPECT_FALSE(history.pose(1, {2}));
  EXPECT_EQ(hits_of(history.cast(ray_at(200), {3, 0.1f})).size(), 1u);
  const RoundPath waiting{{0, 50, 0}, {0.1, 50, 0}};
  EXPECT_TRUE(hits_of(history.sweep({&waiting, 1}, {0}, {3})).empty());
}

TEST(History, HoldsTheNewestTicksAndCanRecordThemAgain) {
  History history = new_history({.ticks = 4});
  EXPECT_GT(history.oldest_tick(), history.newest_tick());
  for (Tick tick = 10; tick <= 20; ++tick) record_ball(history, tick, {0, static_cast<double>(tick), 0});
  EXPECT_EQ(history.oldest_tick(), 17);
  EXPECT_EQ(history.cast(ray_at(16), {16}).error(), "tick 16 is not held: the history holds ticks 17 to 20");
  EXPECT_FALSE(history.cast(ray_at(21), {21}));
  EXPECT_TRUE(history.record(16, {}));
  EXPECT_TRUE(history.record(22, {}));

  record_ball(history, 17, {0, 116, 0});
  EXPECT_EQ(history.oldest_tick(), 17);
  EXPECT_EQ(history.newest_tick(), 17);
  EXPECT_DOUBLE_EQ(history.pose(1, {17, 0.5f})->position.y, 66);

  history.clear();
  record_ball(history, 500, {0, 3, 0});
  EXPECT_DOUBLE_EQ(history.pose(1, {500, 0})->position.y, 3);
}

TEST(History, RefusesBadInputAndKeepsWhatItHad) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr Tick most = std::numeric_limits<Tick>::max();
  EXPECT_FALSE(History::create({.ticks = 0}));
  History history = new_history();
  EXPECT_TRUE(history.record(most, {}));
  record_ball(history, 0, {});
  record_ball(history, 1, {});
  const std::array flat{Part::box(4, {}, {1, -1, 1})};
  EXPECT_EQ(history.add_hull(flat).error(), "part 4 has no finite size and place");
  const HullId hull = *history.add_hull(ball);
  for (const Body& bad : {Body{.id = 1}, Body{.id = no_body}, Body{2, {{nan, 0, 0}}}, Body{2, {{}, {0, 0, 0, 0}}},
                          Body{2, {}, hull + 1}, Body{2, {}, hull, ball}, Body{.id = 2, .parts = flat}}) {
    EXPECT_TRUE(history.record(1, std::array{Body{.id = 1}, bad}));
  }
  EXPECT_FALSE(history.cast(ray_at(nan), {1}));
  EXPECT_FALSE(history.cast(ray_at(0), {1, 1.5f}));
  const RoundPath path{{-9, 0, 0}, {9, 0, 0}};
  EXPECT_FALSE(history.sweep({&path, 1}, {1}, {0}));
  EXPECT_FALSE(history.sweep({&path, 1}, {1, 0.5f}, {1, 0.5f}));
  EXPECT_FALSE(history.sweep({&path, 1}, {-most - 1}, {most, 0}));
  EXPECT_EQ(hits_of(history.sweep({&path, 1}, {0}, {1})).size(), 1u);
}

// Balls on straight courses, for which a quadratic gives the time of contact.
TEST(History, SweepsOverAnyStretchOfTimeAsAlgebraSays) {
  Random random({42});
  const auto vector = [&](double size) {
    return Vec3d{random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
  };
  int contacts = 0, misses = 0;
  for (int trial = 0; trial < 100; ++trial) {
    History history = new_history();
    std::array<Vec3d, 5> origins, velocities;
    for (std::size_t i = 0; i < origins.size(); ++i) origins[i] = vector(3), velocities[i] = vector(0.5);
    for (Tick tick = 0; tick <= 6; ++tick) {
      std::vector<Body> bodies;
      bodies.reserve(origins.size());
      for (std::size_t i = 0; i < origins.size(); ++i) {
        bodies.push_back({.id = i, .pose = {origins[i] + velocities[i] * static_cast<double>(tick)}, .parts = ball});
      }
      std::rotate(bodies.begin(), bodies.begin() + random.below(5), bodies.end());
      ASSERT_FALSE(history.record(tick, bodies));
    }
    const auto instant = [](double time) {
      return Instant{static_cast<Tick>(std::floor(time)) + 1, static_cast<float>(time - std::floor(time))};
    };
    const double start = random.below(24) / 8.0, end = start + (1 + random.below(23)) / 8.0;
    std::vector<RoundPath> rounds(30);
    for (RoundPath& round : rounds) round = {Vec3d{-12, 0, 0} + vector(2), vector(4)};
    const auto hits = hits_of(history.sweep(rounds, instant(start), instant(end)));
    EXPECT_TRUE(std::ranges::is_sorted(hits, {}, &BodyHit::round));

    for (std::uint32_t round = 0; round < rounds.size(); ++round) {
      double first = 2;
      BodyId body = no_body;
      for (std::size_t i = 0; i < origins.size(); ++i) {
        const Vec3d gap = rounds[round].from - (origins[i] + velocities[i] * start);
        const Vec3d closing = rounds[round].to - (origins[i] + velocities[i] * end) - gap;
        const double a = dot(closing, closing), b = dot(gap, closing), square = b * b - a * (dot(gap, gap) - 1);
        const double share = square > 0 ? (-b - std::sqrt(square)) / a : 2;
        if (share >= 0 && share <= 1 && share < first) first = share, body = i;
      }
      ASSERT_EQ(std::ranges::count(hits, round, &BodyHit::round), body == no_body ? 0 : 1) << trial << ' ' << round;
      ++(body == no_body ? misses : contacts);
      if (body == no_body) continue;
      const BodyHit& hit = *std::ranges::find(hits, round, &BodyHit::round);
      EXPECT_EQ(hit.body, body);
      EXPECT_NEAR(hit.fraction, first, 1e-4);
      EXPECT_NEAR(static_cast<double>(hit.when.tick - 1) + hit.when.fraction, start + first * (end - start), 1e-3);
      EXPECT_NEAR(length(hit.point - hit.body_pose.position), 1, 1e-3);
    }
  }
  EXPECT_GT(contacts, 300);
  EXPECT_GT(misses, 300);
}

// Slots pass from body to body, and ticks are recorded again. No body may ever move from another's pose.
TEST(History, AgreesWithAPlainRecordWhileBodiesComeGoAndJump) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random({seed});
    History history = new_history({.ticks = 1 + seed % 9});
    std::map<Tick, std::map<BodyId, Body>> recorded;
    for (int turn = 0; turn < 100; ++turn) {
      if (random.chance(0.03)) history.clear(), recorded.clear();
      Tick tick = recorded.empty() ? Tick{random.below(9)} - 4 : history.newest_tick() + 1;
      if (!recorded.empty() && random.chance(0.2)) tick = std::max(history.oldest_tick(), tick - 1 - random.below(4));
      recorded.erase(recorded.lower_bound(tick), recorded.end());
      std::vector<Body> bodies;
      std::map<BodyId, Body>& now = recorded[tick];
      for (BodyId id = 0; id < 6; ++id) {
        if (random.chance(0.3)) continue;
        const Pose pose{{0, random.uniform(-50, 50), 10.0 * static_cast<double>(id)}};
        bodies.push_back(now[id] = {id, pose, no_hull, ball, random.chance(0.1)});
      }
      ASSERT_FALSE(history.record(tick, bodies));

      for (Tick asked = history.oldest_tick(); asked <= tick; ++asked) {
        for (BodyId id = 0; id < 6; ++id) {
          const std::optional<Pose> pose = history.pose(id, {asked, 0.5f});
          ASSERT_EQ(pose.has_value(), recorded[asked].contains(id));
          if (!pose) continue;
          const Body& body = recorded[asked][id];
          const bool moves = !body.teleported && recorded.contains(asked - 1) && recorded[asked - 1].contains(id);
          const Vec3d middle = (body.pose.position + (moves ? recorded[asked - 1][id] : body).pose.position) / 2.0;
          ASSERT_LT(length(pose->position - middle), 1e-9) << "seed " << seed;
          const auto hits = hits_of(history.cast(ray_at(middle.y, middle.z), {asked, 0.5f}));
          ASSERT_EQ(hits.size(), 1u);
          ASSERT_EQ(hits[0].body, id);
        }
      }
    }
  }
}

TEST(History, NewBodiesTakeTheMemoryOfThoseThatLeft) {
  testing::CountingMemory memory;
  History history = new_history({.ticks = 8, .memory = &memory});
  std::size_t warm = 0;
  for (BodyId id = 0; id < 100; ++id) {
    if (id == 9) warm = memory.allocations;
    ASSERT_FALSE(history.record(static_cast<Tick>(id),
                                std::array{Body{id, {}, no_hull, ball}, Body{id + 1, {}, no_hull, ball}}));
  }
  EXPECT_EQ(memory.allocations, warm);
}

TEST(History, AllocatesNothingInSteadyState) {
  testing::CountingMemory memory;
  {
    History history = new_history({.ticks = 8, .memory = &memory});
    std::size_t warm = 0;
    for (Tick tick = 0; tick < 200; ++tick) {
      if (tick == 9) warm = memory.allocations;
      record_ball(history, tick, {static_cast<double>(tick % 5), 0, 0}, tick % 7 == 0);
      const std::vector<RoundPath> rounds(20, {{-100, 0, 0}, {100, 0, 0}});
      EXPECT_EQ(hits_of(history.cast(ray_at(0), {tick, 0.5f})).size(), 1u);
      EXPECT_EQ(hits_of(history.sweep(rounds, {history.oldest_tick(), 0}, {tick})).size(), 20u);
    }
    EXPECT_GT(warm, 0);
    EXPECT_EQ(memory.allocations, warm);
  }
  EXPECT_EQ(memory.blocks_held, 0);
}

}  // namespace
}  // namespace fairshot
