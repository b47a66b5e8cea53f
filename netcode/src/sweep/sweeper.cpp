#include <algorithm>
#include <bit>
#include <cassert>
#include <new>
#include <tuple>
#include <utility>

#include "fairshot/sweep.hpp"
#include "sweep/bound_cull.hpp"
#include "sweep/curved_path.hpp"
#include "sweep/part_cull.hpp"
#include "sweep/shapes.hpp"

namespace fairshot {
namespace {

constexpr auto comes_first = [](const Contact& a, const Contact& b) {
  return std::tie(a.segment, a.fraction, a.target, a.part_index) <
         std::tie(b.segment, b.fraction, b.target, b.part_index);
};

detail::MovingFrame frame_of(const MovingHull& hull) {
  return {hull.from.position, hull.from.orientation, hull.to.position, hull.to.orientation};
}

/// A part that a segment may touch. There is none if `enter` is above 1.
struct BoundEntry {
  std::uint32_t part_index = 0;
  float enter = 2, exit = 0;
};

/// Removes the part that one segment's crossings enter first.
HWY_INLINE BoundEntry take_nearest(std::span<detail::Crossing> groups) {
  BoundEntry nearest;
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (unsigned bits = groups[group].part_bits; bits != 0; bits &= bits - 1) {
      const unsigned lane = std::countr_zero(bits);
      const float enter = groups[group].enter[lane];
      nearest.part_index = enter < nearest.enter ? group * detail::bundle_size + lane : nearest.part_index;
      nearest.enter = std::min(enter, nearest.enter);
    }
  }
  detail::Crossing& crossing = groups[nearest.part_index / detail::bundle_size];
  nearest.exit = crossing.exit[nearest.part_index % detail::bundle_size];
  crossing.part_bits &= ~(1U << nearest.part_index % detail::bundle_size);
  return nearest;
}

}  // namespace

struct Sweeper::Scratch {
  explicit Scratch(std::pmr::memory_resource* memory)
      : bounds(memory), boxes(memory), parts(memory), contacts(memory) {}

  /// Lets a plain `unique_ptr` hand this back to the resource that it came from.
  void operator delete(Scratch* scratch, std::destroying_delete_t) {
    std::pmr::polymorphic_allocator<>(scratch->contacts.get_allocator()).delete_object(scratch);
  }

  /// Adds one segment's first contact with the hull. Parts are solved nearest first, so most need not be.
  void add_contact(const detail::PartCull::Batch& batch, std::span<detail::Crossing> groups) {
    BoundEntry approach = take_nearest(groups);
    if (approach.enter > 1) return;
    const Segments& s = batch.segments;
    const std::uint32_t i = groups.front().segment;
    const detail::PathInHull path(batch.frame, {s.from_x[i], s.from_y[i], s.from_z[i]},
                                  {s.to_x[i], s.to_y[i], s.to_z[i]}, s.start_fraction[i], groups.front().straight);
    Contact& first = contacts.emplace_back();
    first.segment = i, first.target = bounds.target(), first.fraction = 2;
    for (; approach.enter <= 1; approach = take_nearest(groups)) {
      const double earliest = path.time_at(approach.enter);
      if (static_cast<float>(earliest) > first.fraction) break;
      const std::uint32_t index = approach.part_index;
      const Part& part = batch.hull.parts_to[index];
      const auto touch = path.first_touch(batch.hull.parts_from[index], part, earliest, path.time_at(approach.exit));
      if (!touch) continue;
      const auto fraction = static_cast<float>(touch.time);
      if (!(std::pair(fraction, index) < std::pair(first.fraction, first.part_index))) continue;
      first.part_index = index, first.part_id = part.id;
      first.fraction = fraction, first.point_in_part = Vec3f(touch.position);
    }
    if (first.fraction > 1) contacts.pop_back();
  }

  /// Adds the contacts with the hull of the target that `bounds` has reached.
  void add_contacts(const Segments& segments, const MovingHull& hull, std::uint32_t layers) {
    const detail::MovingFrame frame = frame_of(hull);
    const detail::PartBoxes& part_boxes = boxes.of(hull);
    for (std::span<const std::uint32_t> rest = bounds.bundles(); !rest.empty();) {
      const auto bundles = rest.first(std::min(rest.size(), detail::PartCull::most_bundles));
      rest = rest.subspan(bundles.size());
      const detail::PartCull::Batch batch{segments, bundles, hull, frame, part_boxes, layers};
      const std::size_t groups = part_boxes.groups.size();
      for (auto crossings = parts.crossings(batch); !crossings.empty(); crossings = crossings.subspan(groups)) {
        add_contact(batch, crossings.first(groups));
      }
    }
  }

  detail::PaddedBundle few;
  detail::BoundCull bounds;
  detail::PartBoxCache boxes;
  detail::PartCull parts;
  std::pmr::vector<Contact> contacts;
};

Sweeper::Sweeper(std::pmr::memory_resource* memory)
    : scratch_(std::pmr::polymorphic_allocator<>(memory).new_object<Scratch>(memory)) {}
Sweeper::Sweeper(Sweeper&&) noexcept = default;
Sweeper& Sweeper::operator=(Sweeper&&) noexcept = default;
Sweeper::~Sweeper() = default;

std::span<const Contact> Sweeper::sweep(const Segments& segments, std::span<const TargetBound> bounds,
                                        HullSource& hulls, std::uint32_t layers) {
  if (segments.count == 0) return {};
  assert(segments.from_x && segments.from_y && segments.from_z && segments.to_x && segments.to_y && segments.to_z);
  assert(segments.start_fraction && segments.count <= UINT32_MAX);
  const Segments& bundled = segments.count < detail::bundle_size ? scratch_->few.fill(segments) : segments;
  detail::BoundCull& cull = scratch_->bounds;
  std::pmr::vector<Contact>& contacts = scratch_->contacts;
  contacts.clear();
  contacts.reserve(std::bit_ceil(segments.count));
  int targets_hit = 0;
  for (cull.start(bundled, bounds); cull.next();) {
    const std::size_t before = contacts.size();
    if (const std::optional<MovingHull> hull = hulls.hull(cull.target()))
      scratch_->add_contacts(bundled, *hull, layers);
    targets_hit += contacts.size() > before ? 1 : 0;
  }
  if (targets_hit <= 1) return contacts;
  std::sort(contacts.begin(), contacts.end(), comes_first);
  const auto same_segment = [](const Contact& a, const Contact& b) { return a.segment == b.segment; };
  return {contacts.begin(), std::unique(contacts.begin(), contacts.end(), same_segment)};
}

std::span<const Contact> Sweeper::cast(const Ray& ray, float step_fraction, std::span<const TargetBound> bounds,
                                       HullSource& hulls) {
  std::pmr::vector<Contact>& contacts = scratch_->contacts;
  const double time = step_fraction;
  contacts.clear();
  for (std::uint32_t target = 0; target < bounds.size(); ++target) {
    const Vec3d centre = lerp(bounds[target].from, bounds[target].to, time);
    if (!detail::through_sphere(bounds[target].radius_m + ray.radius_m, ray.from - centre, ray.to - centre)) continue;
    const std::optional<MovingHull> hull = hulls.hull(target);
    if (!hull) continue;
    const detail::MovingFrame frame = frame_of(*hull);
    const detail::Chord in_hull = frame.to_local(detail::chord(ray.from, ray.to), time);
    for (std::uint32_t index = 0; index < std::min(hull->parts_from.size(), hull->parts_to.size()); ++index) {
      const Part& part = hull->parts_to[index];
      if (!part.enabled || (part.layers & ray.layers) == 0) continue;
      const detail::MovingFrame part_frame(hull->parts_from[index], part);
      const detail::Chord in_part = part_frame.to_local(in_hull, time);
      const Vec3d from = start_of(in_part), to = end_of(in_part);
      if (!detail::through_sphere(part.radius_m() + ray.radius_m + 1e-3, from, to)) continue;
      if (const Stretch inside = detail::sphere_through_part(part, ray.radius_m, from, to)) {
        contacts.push_back({.target = target,
                            .part_index = index,
                            .part_id = part.id,
                            .fraction = static_cast<float>(inside.enter),
                            .point_in_part = Vec3f(lerp(from, to, inside.enter))});
      }
    }
  }
  std::sort(contacts.begin(), contacts.end(), comes_first);
  return contacts;
}

}  // namespace fairshot
