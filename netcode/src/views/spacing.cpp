#include "views/spacing.hpp"

namespace fairshot::detail {
namespace {

/// The axis of the shorter turn between two directions, scaled by its angle. It is the same for their opposites.
Vec3d turn_between(Vec3d from, Vec3d to) {
  Vec3d axis = cross(from, to);
  const double angle_rad = std::atan2(length(axis), dot(from, to));
  if (axis == Vec3d{}) axis = from.x == 0 && from.y == 0 ? Vec3d{1, 0, 0} : cross(from, cross(Vec3d{0, 0, 1}, from));
  return normalised(axis) * angle_rad;
}

constexpr double least_frame_move_m = 1e-4;

void move_in_frame(const MatchContext& context, Drawn& body, Vec3d move) {
  body.pose.position += move;
  context.types[body.type].roles.set_pose(const_cast<void*>(body.state), body.pose);
}

/// How far `body` and `other` must move apart in a frame.
Vec3d room_needed(const MatchContext& context, ClientId viewer, const Drawn& body, const Drawn& other) {
  constexpr double deep_share = 0.7;
  const TypeInfo &type = context.types[body.type], &other_type = context.types[other.type];
  const bool collides =
      type.is_shared() ? other.owner == viewer && !other_type.type.hull.empty() : keeps_spacing(context, other_type);
  if (!collides) return {};
  const double least_m = (type.type.spacing_m + other_type.type.spacing_m) / 2 * (type.is_shared() ? 1 : deep_share);
  const Vec3d away = body.pose.position - other.pose.position;
  if (dot(away, away) >= least_m * least_m || !takes_up_space(other_type, other.state)) return {};
  return normalised(away) * (least_m - length(away));
}

}  // namespace

std::span<const Vec3d> SpacedBody::path(ViewSource& source, Tick tick) {
  if (path_length_ == 0) {
    AnyState scratch;
    for (path_length_ = 1; path_length_ < passing_ticks; ++path_length_) {
      const std::optional<EntityView> then = source.sample(id_, tick - static_cast<Tick>(path_length_), &scratch);
      if (!then || then->teleports != teleports_ || !takes_up_space(*type_, then->state)) break;
      path_[path_length_] = type_->roles.position(then->state);
    }
  }
  return std::span(path_).first(path_length_);
}

// Pushed straight apart, two bodies whose samples cross would change sides in one tick, and the frames between would
// show them inside each other. So the deeper they overlap, the more they keep to their mean bearing of the last ticks.
Vec3d SpacedBody::way_given(SpacedBody& other, ViewSource& source, Tick tick) {
  const Vec3d away = path_[0] - other.path_[0];
  const double least_m = (type_->type.spacing_m + other.type_->type.spacing_m) / 2;
  if (!(dot(away, away) < least_m * least_m) || id_ == other.id_) return {};
  const auto bearing_of = [&](Vec3d offset) {
    return offset != Vec3d{} ? normalised(offset) : Vec3d{id_ < other.id_ ? 1.0 : -1.0, 0, 0};
  };
  Vec3d bearing = bearing_of(away);
  const double depth = 1 - length(away) / least_m;
  if (const double weight = std::min(3 * depth - 0.5, 1.0); weight > 0) {
    const std::span<const Vec3d> own = path(source, tick), others = other.path(source, tick);
    Vec3d lag;
    for (std::size_t age = 1; age < std::min(own.size(), others.size()); ++age) {
      lag += turn_between(bearing_of(own[age - 1] - others[age - 1]), bearing_of(own[age] - others[age])) *
             (static_cast<double>(passing_ticks - age) / passing_ticks);
    }
    bearing = rotate(Quat::about(Vec3f(normalised(lag)), static_cast<float>(weight * length(lag))), bearing);
  }
  return (bearing * least_m - away) / 2.0;
}

void SpacedBody::give_way(std::span<SpacedBody> bodies, ViewSource& source, Tick tick, void* state) {
  Pose pose = type_->roles.pose(state);
  for (SpacedBody& other : bodies) pose.position += way_given(other, source, tick);
  type_->roles.set_pose(state, pose);
}

void keep_frame_spacing(const MatchContext& context, ClientId viewer, std::span<Drawn> frame) {
  // A move can end inside a third body.
  constexpr int passes = 4;
  bool has_moved = true;
  for (int pass = 0; pass < passes && std::exchange(has_moved, false); ++pass) {
    for (Drawn& body : frame) {
      const TypeInfo& type = context.types[body.type];
      const bool gives_way =
          type.is_shared() ? type.type.spacing_m > 0 && body.owner == no_client : keeps_spacing(context, type);
      if (!gives_way || body.owner == viewer || !takes_up_space(type, body.state)) continue;
      for (Drawn& other : frame) {
        const Vec3d move = room_needed(context, viewer, body, other);
        if (length(move) < least_frame_move_m) continue;
        const bool both_move = other.owner != viewer;
        move_in_frame(context, body, both_move ? move / 2.0 : move);
        if (both_move) move_in_frame(context, other, move / -2.0);
        has_moved = true;
      }
    }
  }
}

}  // namespace fairshot::detail
