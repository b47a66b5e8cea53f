// Each remote entity is interpolated or extrapolated alone, so two that touch can be drawn inside each other. A client
// and the server both move them apart by this rule, from their views as sampled.
#pragma once

#include "match/context.hpp"

namespace fairshot::detail {

/// Only a server that rebuilds views can follow it.
inline bool keeps_spacing(const MatchContext& context, const TypeInfo& type) {
  return type.type.spacing_m > 0 && context.policy.judging == Judging::view;
}

inline bool takes_up_space(const TypeInfo& type, const void* state) {
  return type.roles.alive(state) && !type.attachment.parent(state);
}

/// The half of their overlap by which the first of two entities gives way.
inline Vec3d way_given(const TypeInfo& type, Vec3d position, const TypeInfo& other_type, Vec3d other_position) {
  const Vec3d away = position - other_position;
  const double distance_m = length(away), least_m = (type.type.spacing_m + other_type.type.spacing_m) / 2;
  return distance_m > 0 && distance_m < least_m ? away * ((least_m - distance_m) / (2 * distance_m)) : Vec3d{};
}

inline void move_by(const TypeInfo& type, Vec3d offset, void* state) {
  Pose pose = type.roles.pose(state);
  pose.position += offset;
  type.roles.set_pose(state, pose);
}

}  // namespace fairshot::detail
