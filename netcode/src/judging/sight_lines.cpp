#include "judging/sight_lines.hpp"

namespace fairshot::detail {

SightLines::SightLines(const MatchContext& context) : context_(context), parts_(context.memory) {
  for (const TypeInfo& type : context.types) parts_.reserve(type.type.hull.size());
}

Vec3d SightLines::eye(const TypeInfo& type, Tick tick, const void* state) {
  std::span<const Part> parts = type.type.hull;
  const Pose pose = type.roles.pose(state);
  if (parts.empty()) return pose.position;
  if (type.type.articulated_radius_m > 0) {
    parts_.assign(parts.begin(), parts.end());
    context_.game.pose_hull(type.id, context_.moment(tick, Reason::judge), state, parts_);
    parts = parts_;
  }
  return pose.to_world(std::ranges::max(parts, {}, [](const Part& part) { return part.centre.z; }).centre);
}

}  // namespace fairshot::detail
