#include <algorithm>
#include <bit>
#include <new>
#include <tuple>

#include "fairshot/sweep.hpp"
#include "sweep/cull.hpp"
#include "sweep/curved_path.hpp"
#include "sweep/shapes.hpp"

namespace fairshot {
namespace {

bool comes_first(const Contact& a, const Contact& b) {
  return std::tie(a.segment, a.fraction, a.target, a.part_index) <
         std::tie(b.segment, b.fraction, b.target, b.part_index);
}

detail::MovingFrame frame_of(const MovingHull& hull) {
  return {hull.from.position, hull.from.orientation, hull.to.position, hull.to.orientation};
}

}  // namespace

struct Sweeper::Scratch {
  explicit Scratch(std::pmr::memory_resource* memory) : bounds(memory), parts(memory), contacts(memory) {}

  /// Lets a plain `unique_ptr` hand this back to the resource that it came from.
  void operator delete(Scratch* scratch, std::destroying_delete_t) {
    std::pmr::polymorphic_allocator<>(scratch->contacts.get_allocator()).delete_object(scratch);
  }

  /// Adds the first contact of one segment with the hull that `parts` was started on.
  void add_first_contact(const detail::PathInHull& path, const MovingHull& hull, std::uint32_t segment) {
    Contact first{.segment = segment, .target = bounds.target(), .fraction = 2};
    for (const std::uint32_t index :
         parts.near(Vec3f(path.start().position), Vec3f(path.end().position), static_cast<float>(path.sag_m()))) {
      const auto touch = path.first_touch(hull.parts_from[index], hull.parts_to[index], first.fraction);
      if (!touch || !(static_cast<float>(touch->time) < first.fraction)) continue;
      first.part_index = index;
      first.part_id = hull.parts_to[index].id;
      first.fraction = static_cast<float>(touch->time);
      first.point_in_part = Vec3f(touch->position);
    }
    if (first.fraction <= 1) contacts.push_back(first);
  }

  detail::BoundCull bounds;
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
  auto& [cull, parts, contacts] = *scratch_;
  contacts.clear();
  contacts.reserve(std::bit_ceil(segments.count));
  for (cull.start(segments, bounds); cull.next();) {
    const std::optional<MovingHull> hull = hulls.hull(cull.target());
    if (!hull) continue;
    const detail::MovingFrame frame = frame_of(*hull);
    parts.start(*hull, layers);
    for (const std::uint32_t i : cull.segments()) {
      const detail::PathInHull path(frame, {segments.from_x[i], segments.from_y[i], segments.from_z[i]},
                                    {segments.to_x[i], segments.to_y[i], segments.to_z[i]}, segments.start_fraction[i]);
      scratch_->add_first_contact(path, *hull, i);
    }
  }
  std::sort(contacts.begin(), contacts.end(), comes_first);
  const auto same_segment = [](const Contact& a, const Contact& b) { return a.segment == b.segment; };
  return {contacts.begin(), std::unique(contacts.begin(), contacts.end(), same_segment)};
}

std::span<const Contact> Sweeper::cast(const Ray& ray, float step_fraction, std::span<const TargetBound> bounds,
                                       HullSource& hulls) {
  auto& [cull, parts, contacts] = *scratch_;
  const double time = step_fraction;
  contacts.clear();
  for (std::uint32_t target = 0; target < bounds.size(); ++target) {
    const Vec3d centre = lerp(bounds[target].from, bounds[target].to, time);
    if (!detail::through_sphere(bounds[target].radius_m + ray.radius_m, ray.from - centre, ray.to - centre)) continue;
    const std::optional<MovingHull> hull = hulls.hull(target);
    if (!hull) continue;
    const detail::MovingFrame frame = frame_of(*hull);
    const Vec3d from_in_hull = frame.to_local(ray.from, time), to_in_hull = frame.to_local(ray.to, time);
    parts.start(*hull, ray.layers);
    for (const std::uint32_t index : parts.near(Vec3f(from_in_hull), Vec3f(to_in_hull), ray.radius_m)) {
      const Part& part = hull->parts_to[index];
      const detail::MovingFrame part_frame(hull->parts_from[index], part);
      const Vec3d from = part_frame.to_local(from_in_hull, time), to = part_frame.to_local(to_in_hull, time);
      if (const detail::Stretch inside = detail::sphere_through_part(part, ray.radius_m, from, to)) {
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
