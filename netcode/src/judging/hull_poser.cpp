#include "judging/hull_poser.hpp"

namespace fairshot::detail {

HullPoser::HullPoser(const MatchContext& context)
    : context_(context), parts_from_(context.memory), parts_to_(context.memory) {
  for (const TypeInfo& type : context.types) {
    parts_from_.reserve(type.type.hull.size());
    parts_to_.reserve(type.type.hull.size());
  }
}

std::optional<MovingHull> HullPoser::hull(const TypeInfo& type, Tick step, Posed from, Posed to) {
  if (to.state == nullptr || !type.roles.alive(to.state)) return std::nullopt;
  const StepMotion motion(type.roles, from, to);
  if (type.type.articulated_radius_m == 0) return motion.hull(type.type.hull, type.type.hull);
  const auto pose_parts = [&](Vector<Part>& parts, Tick tick, const void* state) {
    parts.assign(type.type.hull.begin(), type.type.hull.end());
    context_.game.pose_hull(type.id, context_.moment(tick, Reason::judge), state, parts);
  };
  pose_parts(parts_from_, motion.from() == motion.to() ? step : step - 1, motion.from());
  pose_parts(parts_to_, step, motion.to());
  return motion.hull(parts_from_, parts_to_);
}

}  // namespace fairshot::detail
