// Random scenes, checked against signed distances along the motion that the public `lerp` defines.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>

#include "fairshot/random.hpp"
#include "netcode/sweep/scene.hpp"
#include "support/counting_memory.hpp"

namespace fairshot::testing {
namespace {

constexpr float promised_m = 5e-5F;

Vec3f in_cube(Random& random, double half_m) {
  return Vec3f(Vec3d{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)} * half_m);
}

Quat any_turn(Random& random, double most_rad) {
  const Vec3f axis = normalised(in_cube(random, 1));
  return normalised(Quat::about(axis, static_cast<float>(random.uniform(0, most_rad))));
}

float signed_distance_m(const Part& part, Vec3f p) {
  if (part.shape == Shape::sphere) return length(p) - part.size_m.x;
  if (part.shape == Shape::capsule) {
    return length(Vec3f{std::max(std::abs(p.x) - part.size_m.x, 0.0F), p.y, p.z}) - part.size_m.y;
  }
  const Vec3f out = Vec3f{std::abs(p.x), std::abs(p.y), std::abs(p.z)} - part.size_m;
  return length(Vec3f{std::max(out.x, 0.0F), std::max(out.y, 0.0F), std::max(out.z, 0.0F)}) +
         std::min(std::max({out.x, out.y, out.z}), 0.0F);
}

Pose part_pose(const SweepScene::Target& target, std::size_t index, float time) {
  const Part &from = target.parts_from[index], &to = target.parts_to[index];
  const Pose hull = lerp(target.from, target.to, time);
  return {hull.to_world(lerp(from.centre, to.centre, time)),
          normalised(hull.orientation * lerp(from.orientation, to.orientation, time))};
}

Vec3d round_at(const SweepScene& scene, std::size_t i, double time) {
  const auto& c = scene.columns;
  return lerp(Vec3d{c[0][i], c[1][i], c[2][i]}, Vec3d{c[3][i], c[4][i], c[5][i]},
              (time - scene.starts[i]) / (1.0 - scene.starts[i]));
}

/// Two hulls, one of them articulated. Every other round is aimed to pass 0.1 mm inside a part's outermost point.
SweepScene random_scene(std::uint64_t seed) {
  Random random({seed});
  const double turns_rad[] = {0, 0.03, 0.2, 1.5};
  const double turn_rad = turns_rad[seed % 4];
  const Vec3d origin = Vec3d{1e5, -1e5, 3e3} * static_cast<double>(seed / 4 % 2);
  SweepScene scene;
  for (const bool articulated : {false, true}) {
    std::vector<Part> parts;
    for (std::uint16_t id = 0, count = seed % 16 == 5 ? 19 : 4; id < count; ++id) {
      const Vec3f size = in_cube(random, 0.7) + Vec3f{0.71F, 0.71F, 0.71F};
      const Vec3f centre = in_cube(random, 3);
      const Quat turn = id == 0 ? Quat{} : any_turn(random, 6.28);
      parts.push_back(id % 4 < 2    ? Part::box(id, centre, size, turn)
                      : id % 4 == 2 ? Part::sphere(id, centre, size.x)
                                    : Part::capsule(id, centre, size.x, size.y, turn));
    }
    const Pose from{origin + Vec3d(in_cube(random, 8)), any_turn(random, 6.28)};
    Pose to{from.position + Vec3d(in_cube(random, 2)), from.orientation * any_turn(random, turn_rad)};
    if (seed % 3 == 0) to.orientation = to.orientation * Quat{0, 0, 0, -1};
    SweepScene::Target& target = scene.add_target(from, to, parts);
    target.rigid = !articulated;
    for (Part& part : target.parts_to) {
      if (!articulated) break;
      part.centre += in_cube(random, 0.3);
      part.orientation = part.orientation * any_turn(random, 0.5);
    }
  }
  for (std::uint32_t i = 0, count = 1 + random.below(90); i < count; ++i) {
    const auto& target = scene.targets[random.below(2)];
    const std::size_t index = random.below(4);
    const Part& part = target.parts_to[index];
    const float start = random.chance(0.3) ? static_cast<float>(random.uniform(0, 0.9)) : 0;
    const auto time = static_cast<float>(random.uniform(start, 1));
    const Vec3f rim =
        part.shape == Shape::box ? part.size_m - Vec3f{1e-4F, 1e-4F, 1e-4F} : Vec3f{part.radius_m() - 1e-4F, 0, 0};
    const Vec3d aim = part_pose(target, index, time).to_world(i % 2 == 0 ? rim : in_cube(random, 2));
    const Vec3d velocity(in_cube(random, i % 7 == 0 ? 0.5 : 13));
    scene.add_segment(aim + velocity * (double{start} - time), aim + velocity * (1.0 - time), start);
  }
  return scene;
}

/// Whether the round is ever deeper in the part than promised before `end`, by steps too short to jump past that.
bool goes_into(const SweepScene& scene, std::size_t segment, const SweepScene::Target& target, std::size_t index,
               double end) {
  constexpr double top_speed = 80;
  for (double time = scene.starts[segment]; time < end;) {
    const auto fraction = static_cast<float>(time);
    const float distance_m = signed_distance_m(
        target.parts_to[index], part_pose(target, index, fraction).to_local(round_at(scene, segment, fraction)));
    if (distance_m < -promised_m) return true;
    time += (distance_m + 1.5 * promised_m) / top_speed;
  }
  return false;
}

TEST(SweepProperty, EachContactIsOnASurfaceAndNoneComesBeforeIt) {
  int hits = 0, misses = 0;
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    SweepScene scene = random_scene(seed);
    std::vector<double> clear_until(scene.starts.size(), 1);
    for (const Contact& contact : scene.sweep()) {
      const auto& target = scene.targets[contact.target];
      const Vec3f point = part_pose(target, contact.part_index, contact.fraction)
                              .to_local(round_at(scene, contact.segment, contact.fraction));
      const float distance_m = signed_distance_m(target.parts_to[contact.part_index], point);
      const bool started_inside = contact.fraction == scene.starts[contact.segment];
      EXPECT_LT(started_inside ? distance_m : std::abs(distance_m), promised_m) << "seed " << seed;
      EXPECT_LT(length(point - contact.point_in_part), promised_m) << "seed " << seed;
      clear_until[contact.segment] = contact.fraction;
    }
    for (std::size_t segment = 0; segment < clear_until.size(); ++segment) {
      ++(clear_until[segment] < 1 ? hits : misses);
      for (const auto& target : scene.targets) {
        for (std::size_t index = 0; index < target.parts_to.size(); ++index) {
          EXPECT_FALSE(goes_into(scene, segment, target, index, clear_until[segment]))
              << "seed " << seed << ", segment " << segment << ", part " << index;
        }
      }
    }
  }
  EXPECT_GT(hits, 1000);
  EXPECT_GT(misses, 200);
}

TEST(SweepProperty, ACastSphereStopsAtItsRadiusFromEachPartThatItPasses) {
  int hits = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SweepScene scene = random_scene(seed);
    const Ray ray{round_at(scene, 0, 0), round_at(scene, 0, 1), static_cast<float>(seed % 5) * 0.4F};
    const auto contacts = scene.cast(ray, 0.3F);
    for (std::size_t t = 0; t < 2; ++t) {
      for (std::size_t index = 0; index < scene.targets[t].parts_to.size(); ++index) {
        const Pose pose = part_pose(scene.targets[t], index, 0.3F);
        const auto gap_m = [&](double fraction) {
          return signed_distance_m(scene.targets[t].parts_to[index], pose.to_local(lerp(ray.from, ray.to, fraction))) -
                 ray.radius_m;
        };
        const auto contact = std::find_if(contacts.begin(), contacts.end(),
                                          [&](const Contact& c) { return c.target == t && c.part_index == index; });
        const double end = contact == contacts.end() ? 1 : contact->fraction;
        for (double fraction = 0; fraction < end; fraction += (gap_m(fraction) + 2 * promised_m) / 23) {
          ASSERT_GT(gap_m(fraction), -promised_m) << "seed " << seed;
        }
        if (contact == contacts.end()) continue;
        EXPECT_LT(gap_m(end), promised_m) << "seed " << seed;
        ++hits;
      }
    }
  }
  EXPECT_GT(hits, 150);
}

TEST(SweepProperty, EveryInstructionSetGivesTheSameBits) {
  std::vector<SweepScene> scenes;
  scenes.reserve(60);
  for (std::uint64_t seed = 0; seed < 60; ++seed) scenes.push_back(random_scene(seed));
  // Enough segments, far enough apart, for several vectors of boxes at each level.
  SweepScene& stream = scenes.emplace_back();
  Random random({1});
  for (int i = 0; i < 30; ++i) {
    const Pose pose{Vec3d{50.0 * i, 0, 0} + Vec3d(in_cube(random, 2)), any_turn(random, 6.28)};
    stream.add_target(pose, {pose.position, pose.orientation * any_turn(random, 0.1)}, {Part::box(0, {}, {3, 2, 1})});
  }
  for (int i = 0; i < 613; ++i) {
    const Vec3d from = Vec3d{3.9 * i - 400, 0, 0} + Vec3d(in_cube(random, 1));
    stream.add_segment(from, from + Vec3d{13, 0, 0});
  }
  ASSERT_GT(stream.sweep().size(), 50);
  const auto all_bits = [&] {
    std::vector<std::uint32_t> bits;
    for (SweepScene& scene : scenes) {
      for (const Contact& c : scene.sweep()) {
        bits.insert(bits.end(), {c.segment, c.target, c.part_index});
        for (const float value : {c.fraction, c.point_in_part.x, c.point_in_part.y, c.point_in_part.z}) {
          bits.push_back(std::bit_cast<std::uint32_t>(value));
        }
      }
    }
    return bits;
  };
  const auto expected = all_bits();
  ASSERT_GT(expected.size(), 7000);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(all_bits() == expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SweepProperty, MemoryComesFromTheResourceAndOnlyAtFirst) {
  CountingMemory memory;
  {
    SweepScene scene = random_scene(5);
    scene.sweeper = Sweeper(&memory);
    EXPECT_EQ(memory.blocks_held, 1);
    scene.sweep();
    const std::size_t at_first = memory.allocations;
    EXPECT_GT(at_first, 1);
    scene.sweep();
    EXPECT_EQ(memory.allocations, at_first);
  }
  EXPECT_EQ(memory.blocks_held, 0);
}

}  // namespace
}  // namespace fairshot::testing
