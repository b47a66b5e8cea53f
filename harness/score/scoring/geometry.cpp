#include "score/scoring/geometry.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

constexpr double path_tolerance_m = 1e-5;

/// A quaternion in double precision.
struct Rotation {
  Vec3d axis;
  double w = 1;

  Vec3d turn(Vec3d v) const {
    const Vec3d twice = cross(axis, v) * 2.0;
    return v + twice * w + cross(axis, twice);
  }
  Vec3d turn_back(Vec3d v) const { return Rotation{-axis, w}.turn(v); }
  double size() const { return std::sqrt(dot(axis, axis) + w * w); }
  Rotation plus(Rotation other, double scale) const { return {axis + other.axis * scale, w + other.w * scale}; }
};

/// A frame that moves by `lerp` over a step.
class MovingFrame {
 public:
  MovingFrame(Vec3d from, Quat from_turn, Vec3d to, Quat to_turn)
      : from_(from), travel_(to - from), turn_{{from_turn.x, from_turn.y, from_turn.z}, from_turn.w} {
    const Rotation end{{to_turn.x, to_turn.y, to_turn.z}, to_turn.w};
    turn_change_ = Rotation{{}, 0}.plus(end, dot(from_turn, to_turn) < 0 ? -1 : 1).plus(turn_, -1);
  }
  MovingFrame(const Pose& from, const Pose& to)
      : MovingFrame(from.position, from.orientation, to.position, to.orientation) {}
  MovingFrame(const Part& from, const Part& to)
      : MovingFrame(Vec3d(from.centre), from.orientation, Vec3d(to.centre), to.orientation) {}

  Vec3d to_local(Vec3d outer, double at) const { return rotation(at).turn_back(outer - origin(at)); }
  Vec3d to_outer(Vec3d local, double at) const { return origin(at) + rotation(at).turn(local); }
  Vec3d origin(double at) const { return from_ + travel_ * at; }
  Vec3d travel() const { return travel_; }
  /// In radians a step. A normalised blend turns fastest at its middle.
  double peak_turn_rate() const { return 2 * turn_change_.size() / turn_.plus(turn_change_, 0.5).size(); }

 private:
  Rotation rotation(double at) const {
    const Rotation blend = turn_.plus(turn_change_, at);
    const double scale = 1 / blend.size();
    return {blend.axis * scale, blend.w * scale};
  }

  Vec3d from_, travel_;
  Rotation turn_, turn_change_;
};

/// Narrows `stretch` to where the value, going from `from` to `to`, is within `limit` either way.
bool clip_to_slab(Stretch& stretch, double from, double to, double limit) {
  if (from == to) return std::abs(from) <= limit;
  const double low = (-limit - from) / (to - from), high = (limit - from) / (to - from);
  stretch = {std::max(stretch.first, std::min(low, high)), std::min(stretch.last, std::max(low, high))};
  return stretch.first <= stretch.last;
}

/// The share of a straight line, in the part's frame, at which it enters the part grown by `margin_m`.
std::optional<double> line_entry(const Part& part, Vec3d from, Vec3d to, double margin_m) {
  const Vec3d size(part.size_m);
  if (part.shape == Shape::box) {
    Stretch inside;
    const bool enters = clip_to_slab(inside, from.x, to.x, size.x + margin_m) &&
                        clip_to_slab(inside, from.y, to.y, size.y + margin_m) &&
                        clip_to_slab(inside, from.z, to.z, size.z + margin_m);
    return enters ? std::optional(inside.first) : std::nullopt;
  }
  if (part.shape == Shape::sphere) {
    const auto inside = within_sphere(from, to, size.x + margin_m);
    return inside ? std::optional(inside->first) : std::nullopt;
  }
  const double radius_m = size.y + margin_m;
  auto in_tube = within_sphere({0, from.y, from.z}, {0, to.y, to.z}, radius_m);
  if (!in_tube) return std::nullopt;
  std::optional<double> entry;
  if (clip_to_slab(*in_tube, from.x, to.x, size.x)) entry = in_tube->first;
  for (const Vec3d end : {Vec3d{size.x, 0, 0}, Vec3d{-size.x, 0, 0}}) {
    const auto in_cap = within_sphere(from - end, to - end, radius_m);
    if (in_cap && (!entry || in_cap->first < *entry)) entry = in_cap->first;
  }
  return entry;
}

/// Follows a chord as one part sees it, which is a curve if either frame turns.
struct PartPath {
  const Chord& chord;
  const MovingFrame& hull_frame;
  const MovingFrame& part_frame;
  const Part& part;
  double bend_m = 0;  ///< A piece `n` of the chord long strays at most `bend_m * n * n` from a straight line.

  Vec3d at(double share) const {
    const double fraction = chord.fraction_at(share);
    return part_frame.to_local(hull_frame.to_local(chord.point_at(share), fraction), fraction);
  }

  /// Halves the piece until it is surely clear of the part, or straight enough.
  std::optional<Touch> entry(Stretch piece, Vec3d from, Vec3d to) const {
    const double span = piece.last - piece.first;
    const double stray_m = bend_m * span * span;
    if (!(stray_m > path_tolerance_m)) {
      const auto share = line_entry(part, from, to, 0);
      if (!share) return std::nullopt;
      return Touch{piece.first + span * *share, 0, lerp(from, to, *share), normalised(to - from)};
    }
    if (!line_entry(part, from, to, stray_m)) return std::nullopt;
    const double middle = piece.first + span / 2;
    const Vec3d between = at(middle);
    const auto early = entry({piece.first, middle}, from, between);
    return early ? early : entry({middle, piece.last}, between, to);
  }
};

/// Negative outside the part.
double depth_at(const Part& part, Vec3d point) {
  const Vec3d size(part.size_m);
  if (part.shape == Shape::box) {
    return std::min({size.x - std::abs(point.x), size.y - std::abs(point.y), size.z - std::abs(point.z)});
  }
  if (part.shape == Shape::sphere) return size.x - length(point);
  return size.y - length(point - Vec3d{std::clamp(point.x, -size.x, size.x), 0, 0});
}

Vec3d nearest_within(const Part& part, Vec3d point) {
  const Vec3d size(part.size_m);
  const auto limited = [](double value, double limit) { return std::clamp(value, -limit, limit); };
  if (part.shape == Shape::box) return {limited(point.x, size.x), limited(point.y, size.y), limited(point.z, size.z)};
  const bool is_sphere = part.shape == Shape::sphere;
  const Vec3d core{is_sphere ? 0 : limited(point.x, size.x), 0, 0};
  const double radius_m = is_sphere ? size.x : size.y, distance_m = length(point - core);
  return distance_m <= radius_m ? point : lerp(core, point, radius_m / distance_m);
}

}  // namespace

std::optional<Stretch> within_sphere(Vec3d from, Vec3d to, double radius_m) {
  const Vec3d way = to - from;
  const double way_squared = dot(way, way);
  if (way_squared == 0) return dot(from, from) <= radius_m * radius_m ? std::optional(Stretch{}) : std::nullopt;
  const double nearest = -dot(from, way) / way_squared;
  const Vec3d gap = from + way * nearest;
  const double room_squared = radius_m * radius_m - dot(gap, gap);
  if (!(room_squared >= 0)) return std::nullopt;
  const double half = std::sqrt(room_squared / way_squared);
  const Stretch inside{std::max(0.0, nearest - half), std::min(1.0, nearest + half)};
  return inside.first <= inside.last ? std::optional(inside) : std::nullopt;
}

std::optional<Touch> first_touch(const Chord& chord, const HullMotion& hull, std::uint32_t layers,
                                 std::uint32_t also_layers) {
  const auto near = within_bound(chord, hull.from.position, hull.to.position, hull.radius_m);
  if (!near) return std::nullopt;

  // Rates are per whole chord. For a path p seen from a frame that turns at w, |p''| <= 2 w |p'| + 1.5 w^2 |p|, of
  // which a third of w^2 allows for the blend's uneven pace. A curve strays from its chord by at most |p''| / 8.
  const double steps = chord.to_fraction - chord.from_fraction;
  const MovingFrame hull_frame(hull.from, hull.to);
  const double hull_turn = hull_frame.peak_turn_rate() * steps;
  const double speed_m = length(chord.to - chord.from - hull_frame.travel() * steps);
  const auto bend = [&](double turn, double part_speed_m) {
    return (2 * turn * (speed_m + part_speed_m) + 3 * turn * turn * hull.radius_m) / 8;
  };
  const double first_fraction = chord.fraction_at(near->first), last_fraction = chord.fraction_at(near->last);
  const Vec3d first = hull_frame.to_local(chord.point_at(near->first), first_fraction);
  const Vec3d last = hull_frame.to_local(chord.point_at(near->last), last_fraction);
  const double span = near->last - near->first;
  const double stray_m = bend(hull_turn, 0) * span * span + 1e-4;

  std::optional<Touch> best;
  for (std::size_t index = 0; index < hull.parts_to.size(); ++index) {
    const Part& part = hull.parts_to[index];
    if (!part.enabled || (part.layers & layers) == 0 || (part.layers & also_layers) == 0) continue;
    const Vec3d centre_from(hull.parts_from[index].centre), centre_to(part.centre);
    if (!within_sphere(first - lerp(centre_from, centre_to, first_fraction),
                       last - lerp(centre_from, centre_to, last_fraction), part.radius_m() + stray_m)) {
      continue;
    }
    const MovingFrame part_frame(hull.parts_from[index], part);
    const PartPath path{chord, hull_frame, part_frame, part,
                        bend(hull_turn + part_frame.peak_turn_rate() * steps, length(part_frame.travel()) * steps)};
    auto touch =
        path.entry(*near, part_frame.to_local(first, first_fraction), part_frame.to_local(last, last_fraction));
    if (touch && (!best || touch->share < best->share)) {
      best = touch;
      best->part_index = index;
    }
  }
  return best;
}

Vec3d point_on_hull(const HullMotion& hull, std::size_t part_index, Vec3d point_in_part, double fraction) {
  const MovingFrame part_frame(hull.parts_from[part_index], hull.parts_to[part_index]);
  return MovingFrame(hull.from, hull.to).to_outer(part_frame.to_outer(point_in_part, fraction), fraction);
}

PartPoint nearest_on_part(const HullMotion& hull, std::size_t part_index, Vec3d point, double fraction) {
  const MovingFrame part_frame(hull.parts_from[part_index], hull.parts_to[part_index]);
  const Vec3d local = part_frame.to_local(MovingFrame(hull.from, hull.to).to_local(point, fraction), fraction);
  const Vec3d nearest = nearest_within(hull.parts_to[part_index], local);
  return {nearest == local ? point : point_on_hull(hull, part_index, nearest, fraction), nearest};
}

double touch_depth_m(const Part& part, const Touch& touch) {
  // Depth along a line through a convex shape has one peak.
  const auto depth = [&](double along_m) {
    return depth_at(part, touch.point_in_part + touch.heading_in_part * along_m);
  };
  double low_m = 0, high_m = 2 * part.radius_m();
  for (int round = 0; round < 48; ++round) {
    const double third_m = (high_m - low_m) / 3;
    if (depth(low_m + third_m) < depth(high_m - third_m)) {
      low_m += third_m;
    } else {
      high_m -= third_m;
    }
  }
  return std::max(0.0, depth(low_m));
}

}  // namespace fairshot::harness
