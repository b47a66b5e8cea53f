#include "sweep/part_boxes.hpp"

#include <cassert>
#include <cstring>
#include <utility>

namespace fairshot::detail {
namespace {

std::size_t groups_for(std::size_t parts) { return (parts + bundle_size - 1) / bundle_size; }

/// How far any point of a part can be, during the step, from where it ends.
float movement_m(const Part& from, const Part& to) {
  const Quat a = from.orientation, b = to.orientation;
  const float sign = dot(a, b) < 0 ? -1 : 1;
  const Quat change{a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z, a.w - sign * b.w};
  return length(to.centre - from.centre) + 2 * std::sqrt(dot(change, change)) * to.radius_m();
}

/// Returns how far the box reaches from its centre along the hull's axes.
Vec3f set_box(PartBoxes::Group& group, std::size_t lane, const Part& part, float margin_m) {
  Vec3f reach_m;
  const auto set_slab = [&](PartBoxes::Slabs& slabs, Vec3f normal, float half_m) {
    slabs.normal[0][lane] = normal.x, slabs.normal[1][lane] = normal.y, slabs.normal[2][lane] = normal.z;
    slabs.middle_m[lane] = dot(normal, part.centre);
    slabs.half_m[lane] = half_m + margin_m;
    reach_m += Vec3f{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)} * (half_m + margin_m);
  };
  const auto [x, y, z, w] = part.orientation;
  const float s = 2 / dot(part.orientation, part.orientation);
  const Vec3f half_m = part.half_box_m();
  set_slab(group.axes[0], {1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)}, half_m.x);
  set_slab(group.axes[1], {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)}, half_m.y);
  set_slab(group.axes[2], {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}, half_m.z);
  group.layers[lane] = part.layers;
  group.round[0][lane] = part.shape == Shape::sphere ? 1 : 0;
  group.round[1][lane] = group.round[2][lane] = part.shape != Shape::box ? 1 : 0;
  group.has_round |= part.shape != Shape::box;
  return reach_m;
}

bool same_bytes(std::span<const Part> a, std::span<const Part> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

}  // namespace

const PartBoxes& PartBoxCache::of(const MovingHull& hull) {
  const auto parts = hull.parts_to.first(std::min(hull.parts_from.size(), hull.parts_to.size()));
  if (groups_for(parts.size()) > groups_a_slot_) {
    slots_ = {};
    groups_.resize(slots_.size() * groups_for(parts.size()));
    parts_.resize(groups_.size() * bundle_size);
    groups_a_slot_ = groups_for(parts.size());
  }
  if (hull.parts_from.data() != parts.data()) return fill(articulated_slot, hull.parts_from, parts);

  for (const Slot& slot : std::span(slots_).first(rigid_slots)) {
    if (same_bytes(slot.parts, parts)) return slot.boxes;
  }
  const std::size_t slot = std::exchange(oldest_, (oldest_ + 1) % rigid_slots);
  Part* const copy = &parts_[slot * groups_a_slot_ * bundle_size];
  slots_[slot].parts = {copy, std::copy(parts.begin(), parts.end(), copy)};
  return fill(slot, parts, parts);
}

const PartBoxes& PartBoxCache::fill(std::size_t slot, std::span<const Part> from, std::span<const Part> to) {
  assert(from.size() >= to.size() && groups_for(to.size()) <= groups_a_slot_);
  const auto groups = std::span(groups_).subspan(slot * groups_a_slot_, groups_for(to.size()));
  for (PartBoxes::Group& group : groups) {
    std::fill_n(group.layers, bundle_size, 0);
    group.has_round = false;
  }
  constexpr float most = std::numeric_limits<float>::max();
  Vec3f lowest{most, most, most}, highest = -lowest;
  float radius_m = 0;
  for (std::size_t i = 0; i < to.size(); ++i) {
    const float reach_m = length(to[i].centre) + to[i].radius_m();
    const float margin_m = movement_m(from[i], to[i]) + reach_m * rounding_per_m;
    if (!to[i].enabled || !std::isfinite(margin_m)) continue;
    const Vec3f half_m = set_box(groups[i / bundle_size], i % bundle_size, to[i], margin_m);
    const Vec3f low = to[i].centre - half_m, high = to[i].centre + half_m;
    radius_m = std::max(radius_m, reach_m + margin_m);
    lowest = {std::min(lowest.x, low.x), std::min(lowest.y, low.y), std::min(lowest.z, low.z)};
    highest = {std::max(highest.x, high.x), std::max(highest.y, high.y), std::max(highest.z, high.z)};
  }
  const Vec3f rounding_m = Vec3f{radius_m, radius_m, radius_m} * rounding_per_m;
  return slots_[slot].boxes = {groups, radius_m, (lowest + highest) / 2, (highest - lowest) / 2 + rounding_m};
}

}  // namespace fairshot::detail
