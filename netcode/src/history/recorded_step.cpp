#include "history/recorded_step.hpp"

#include <algorithm>

namespace fairshot::detail {

float moving_radius_m(std::span<const Part> from, std::span<const Part> to) {
  float radius_m = 0;
  for (std::size_t i = 0; i < to.size(); ++i) {
    radius_m = std::max(radius_m, std::max(length(from[i].centre), length(to[i].centre)) + to[i].radius_m());
  }
  return radius_m * 1.0001f;  // For rounding.
}

void RecordedStep::fill(std::span<const Body* const> bodies, const RecordedStep* before, const Hulls& hulls) {
  entries_.clear(), bounds_.clear(), parts_.clear();
  // Room for the worst case, so that what is allocated does not depend on who jumped in which tick.
  std::size_t parts = 0;
  for (const Body* body : bodies) parts += body->parts.size();
  parts_.reserve(2 * parts);

  std::span<const Entry> earlier = before != nullptr ? before->entries() : std::span<const Entry>();
  for (const Body* body : bodies) {
    while (!earlier.empty() && earlier.front().id < body->id) earlier = earlier.subspan(1);
    const bool moves = !body->teleported && !earlier.empty() && earlier.front().id == body->id;
    const Pose to{body->pose.position, normalised(body->pose.orientation)};
    const Parts own = keep(body->parts);
    Entry& entry = entries_.emplace_back(Entry{body->id, moves ? earlier.front().to : to, to, body->hull, own, own});
    if (moves && own.count > 0) {
      const std::span<const Part> was = before->kept(earlier.front().parts_to);
      if (std::ranges::equal(was, body->parts, {}, &Part::id, &Part::id)) entry.parts_from = keep(was);
    }
    const float radius_m = body->hull != no_hull ? hulls.list[body->hull].radius_m
                                                 : moving_radius_m(kept(entry.parts_from), kept(entry.parts_to));
    bounds_.push_back({entry.from.position, to.position, radius_m});
  }
}

RecordedStep::Parts RecordedStep::keep(std::span<const Part> parts) {
  const Parts place{static_cast<std::uint32_t>(parts_.size()), static_cast<std::uint32_t>(parts.size())};
  parts_.insert(parts_.end(), parts.begin(), parts.end());
  return place;
}

const RecordedStep::Entry* RecordedStep::find(BodyId id) const {
  const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  return found != entries_.end() && found->id == id ? &*found : nullptr;
}

MovingHull RecordedStep::hull(const Entry& entry, const Hulls& hulls) const {
  if (entry.hull == no_hull) return {entry.from, entry.to, kept(entry.parts_from), kept(entry.parts_to)};
  const Parts place = hulls.list[entry.hull].parts;
  const std::span<const Part> parts = std::span(hulls.parts).subspan(place.first, place.count);
  return {entry.from, entry.to, parts, parts};
}

}  // namespace fairshot::detail
