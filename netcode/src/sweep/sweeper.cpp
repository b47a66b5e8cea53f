#include <algorithm>
#include <bit>
#include <new>
#include <tuple>

#include "fairshot/sweep.hpp"
#include "sweep/bound_cull.hpp"
#include "sweep/curved_path.hpp"
#include "sweep/part_cull.hpp"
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

  /// Adds each segment's first contact with the hull.
  void add_contacts(const detail::PartCull::Batch& batch) {
    const Segments& s = batch.segments;
    const std::span<const detail::Approach> approaches = parts.approaches(batch);
    for (auto approach = approaches.begin(); approach != approaches.end();) {
      const std::uint32_t i = approach->segment;
      const detail::PathInHull path(batch.frame, {s.from_x[i], s.from_y[i], s.from_z[i]},
                                    {s.to_x[i], s.to_y[i], s.to_z[i]}, s.start_fraction[i]);
      Contact first{.segment = i, .fraction = 2};
      for (; approach != approaches.end() && approach->segment == i; ++approach) {
        const double earliest = path.time_at(approach->enter);
        if (static_cast<float>(earliest) > first.fraction) continue;
        const std::uint32_t index = approach->part_index;
        const Part& part = batch.hull.parts_to[index];
        const auto touch = path.first_touch(batch.hull.parts_from[index], part, earliest, path.time_at(approach->exit));
        if (!touch) continue;
        const Contact contact{
            i, bounds.target(), index, part.id, static_cast<float>(touch->time), Vec3f(touch->position)};
        if (comes_first(contact, first)) first = contact;
      }
      if (first.fraction <= 1) contacts.push_back(first);
    }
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
    for (std::span<const std::uint32_t> rest = cull.segments(); !rest.empty();) {
      const auto chosen = rest.first(std::min(rest.size(), detail::PartCull::batch_size));
      scratch_->add_contacts({segments, chosen, *hull, frame, layers});
      rest = rest.subspan(chosen.size());
    }
  }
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
    const Vec3d from_in_hull = frame.to_local(ray.from, time), to_in_hull = frame.to_local(ray.to, time);
    for (std::uint32_t index = 0; index < std::min(hull->parts_from.size(), hull->parts_to.size()); ++index) {
      const Part& part = hull->parts_to[index];
      if (!part.enabled || (part.layers & ray.layers) == 0) continue;
      const detail::MovingFrame part_frame(hull->parts_from[index], part);
      const Vec3d from = part_frame.to_local(from_in_hull, time), to = part_frame.to_local(to_in_hull, time);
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
