#include "damage/interior.hpp"

#include <algorithm>
#include <bit>

namespace fairshot::sim {
namespace {

/// Parts that come this near along a line count as touching.
constexpr double seam_m = 0.01;
/// Covers the error of the quick test, which is in floats.
constexpr float rounding_m = 1e-3F;

/// The point of a sphere's or capsule's axis that is nearest to `local`.
Vec3d on_axis(const Part& shape, Vec3d local) {
  const double half_m = shape.shape == Shape::capsule ? shape.size_m.x : 0;
  return {std::clamp(local.x, -half_m, half_m), 0, 0};
}

double round_radius_m(const Part& shape) { return shape.shape == Shape::capsule ? shape.size_m.y : shape.size_m.x; }

/// As a place in `Skin::thickness_mm`: the axis on which `scores` is highest, on the side where `sides` is.
std::size_t face_of(Vec3d scores, Vec3d sides) {
  if (scores.x >= scores.y && scores.x >= scores.z) return sides.x < 0;
  return scores.y >= scores.z ? 2 + (sides.y < 0) : 4 + (sides.z < 0);
}

Vec3d magnitudes(Vec3d v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

template <typename Column>
void set_lane(Column (&columns)[3], std::size_t piece, Vec3f v) {
  const std::size_t lane = piece % columns[0].size();
  columns[0][lane] = v.x, columns[1][lane] = v.y, columns[2][lane] = v.z;
}

}  // namespace

Interior::Interior(const Layout& layout, std::span<const Part> parts) {
  if (parts.size() != layout.hull.size()) throw std::invalid_argument("the parts are not those of " + layout.name);
  pieces_.reserve(parts.size() + layout.solids.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].enabled) add(parts[i], &layout.skins[i], nullptr);
  }
  for (const Solid& solid : layout.solids) {
    const Part& carrier = parts[solid.carrier];
    Part shape = solid.shape;
    shape.centre = carrier.centre + rotate(carrier.orientation, shape.centre);
    shape.orientation = carrier.orientation * shape.orientation;
    if (carrier.enabled) add(shape, nullptr, &solid);
  }
}

void Interior::add(const Part& shape, const Skin* skin, const Solid* solid) {
  const Quat q = shape.orientation;
  const Vec3d x = rotate(q, Vec3d{1, 0, 0}), y = rotate(q, Vec3d{0, 1, 0});
  const std::size_t index = pieces_.size();
  Piece& piece = pieces_.emplace_back();
  piece.shape = shape;
  piece.centre = Vec3d(shape.centre);
  piece.axes = {x, y, cross(x, y)};
  piece.skin = skin;
  piece.solid = solid;
  piece.module = skin != nullptr ? skin->module : solid->module;
  module_pieces_ |= std::uint64_t{piece.module != no_module} << index;

  Boxes& boxes = boxes_[index / Boxes::width];
  if (index % Boxes::width == 0) boxes = {};
  for (std::size_t axis = 0; axis < 3; ++axis) set_lane(boxes.axes[axis], index, Vec3f(piece.axes[axis]));
  set_lane(boxes.half_m, index, shape.half_box_m() + Vec3f{rounding_m, rounding_m, rounding_m});
}

void Interior::look_from(Vec3d viewpoint) {
  viewpoint_ = viewpoint;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    pieces_[i].local_viewpoint = pieces_[i].to_local(viewpoint);
    set_lane(boxes_[i / Boxes::width].viewpoint, i, Vec3f(pieces_[i].local_viewpoint));
  }
  for (Boxes& boxes : std::span(boxes_).first((pieces_.size() + Boxes::width - 1) / Boxes::width)) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < Boxes::width; ++i) {
        const float at = boxes.viewpoint[axis][i], half_m = boxes.half_m[axis][i];
        boxes.beyond[axis][i] = static_cast<float>(int{at > half_m} - int{at < -half_m});
      }
    }
  }
}

/// A ray misses a box if it leads away from a face that it is already past, or if the two are apart along the cross
/// product of the ray and one of the box's axes.
unsigned Interior::Boxes::met_by(Vec3f direction) const {
  static constexpr unsigned bit[width] = {1, 2, 4, 8};
  unsigned met = 0;
  for (std::size_t i = 0; i < width; ++i) {
    const auto along = [&](int a) { return dot(Vec3f{axes[a][0][i], axes[a][1][i], axes[a][2][i]}, direction); };
    const float d[] = {along(0), along(1), along(2)};
    const auto parts = [&](int a, int b) -> unsigned {
      const float apart = std::abs(viewpoint[a][i] * d[b] - viewpoint[b][i] * d[a]);
      return unsigned{beyond[a][i] * d[a] > 0} |
             unsigned{apart > half_m[a][i] * std::abs(d[b]) + half_m[b][i] * std::abs(d[a])};
    };
    met |= bit[i] & ((parts(0, 1) | parts(1, 2) | parts(2, 0)) - 1);
  }
  return met;
}

std::uint64_t Interior::pieces_near(const Line& line) {
  if (pieces_.empty()) return 0;
  if (viewpoint_ != line.from) look_from(line.from);
  const Vec3f direction(line.direction);
  std::uint64_t near = 0;
  for (std::size_t i = 0; i < pieces_.size(); i += Boxes::width) {
    near |= std::uint64_t{boxes_[i / Boxes::width].met_by(direction)} << i;
  }
  return near & ~std::uint64_t{0} >> (64 - pieces_.size());
}

std::uint64_t Interior::pieces_met(const Line& line, std::uint64_t pieces) {
  const Vec3d along = line.direction * line.length_m;
  std::uint64_t met = 0;
  for (; pieces != 0; pieces &= pieces - 1) {
    const std::uint32_t i = std::countr_zero(pieces);
    const Piece& piece = pieces_[i];
    const Stretch inside =
        through_part(piece.shape, 0, piece.local_viewpoint, piece.local_viewpoint + piece.along_axes(along));
    stretches_[i] = {inside.enter * line.length_m, (inside.exit - inside.enter) * line.length_m, i, true};
    met |= std::uint64_t{static_cast<bool>(inside)} << i;
  }
  return met;
}

std::span<const Interior::Crossing> Interior::crossings(const Line& line, bool only_with_module) {
  const std::uint64_t near = pieces_near(line);
  std::uint64_t met = pieces_met(line, near & module_pieces_);
  if (only_with_module && met == 0) return {};
  met |= pieces_met(line, near & ~module_pieces_);

  const auto nearer = [](const Crossing& a, const Crossing& b) {
    return a.distance_m != b.distance_m ? a.distance_m < b.distance_m : a.piece < b.piece;
  };
  Crossing* end = crossings_.data();
  const auto add_plates = [&](const Crossing& in, const Crossing& last) {
    const double exit_m = last.distance_m + last.depth_m;
    if (in.distance_m > 0) *end++ = {in.distance_m, 0, in.piece, true};
    if (exit_m < line.length_m - 1e-6) *end++ = {exit_m + 1e-9, 0, last.piece, false};
  };

  std::array<Crossing, max_hull_parts> rooms;
  std::size_t room_count = 0;
  for (; met != 0; met &= met - 1) {
    const int i = std::countr_zero(met);
    const Crossing& whole = stretches_[i];
    if (pieces_[i].solid != nullptr) {
      *end++ = whole;
    } else if (pieces_[i].skin->external) {
      add_plates(whole, whole);
    } else {
      rooms[room_count++] = whole;
    }
  }

  std::sort(rooms.begin(), rooms.begin() + room_count, nearer);
  const auto exit_m = [&](std::size_t i) { return rooms[i].distance_m + rooms[i].depth_m; };
  for (std::size_t next = 0; next < room_count;) {
    const std::size_t first = next;
    std::size_t last = first;
    for (++next; next < room_count && rooms[next].distance_m <= exit_m(last) + seam_m; ++next) {
      if (exit_m(next) > exit_m(last)) last = next;
    }
    add_plates(rooms[first], rooms[last]);
  }
  std::sort(crossings_.data(), end, nearer);
  return {crossings_.data(), end};
}

std::pair<std::size_t, Vec3d> Interior::Piece::face_at(Vec3d point) const {
  const Vec3d local = to_local(point);
  if (shape.shape == Shape::box) {
    const std::size_t face = face_of(magnitudes(local) - Vec3d(shape.size_m), local);
    return {face, axes[face / 2]};
  }
  const Vec3d outward = normalised(local - on_axis(shape, local));
  return {face_of(magnitudes(outward), outward), from_axes(outward)};
}

Shield Interior::shield(const Line& line, const Crossing& crossing) const {
  const Piece& piece = pieces_[crossing.piece];
  if (piece.solid != nullptr) {
    return {piece.solid->material->as_rolled_mm(static_cast<float>(1000 * crossing.depth_m)), piece.module, true};
  }
  const auto [face, normal] = piece.face_at(line.at(crossing.distance_m));
  const double path_mm = piece.skin->thickness_mm[face] / std::max(std::abs(dot(normal, line.direction)), 1e-3);
  return {piece.skin->material->as_rolled_mm(static_cast<float>(path_mm)), piece.module, false};
}

Obstacle Interior::obstacle(const Line& line, const Crossing& crossing) const {
  const Piece& piece = pieces_[crossing.piece];
  const auto [face, normal] = piece.face_at(line.at(crossing.distance_m));
  Obstacle found{shield(line, crossing)};
  found.distance_m = crossing.distance_m;
  found.depth_m = crossing.depth_m;
  found.normal = dot(normal, line.direction) > 0 ? -normal : normal;
  if (found.solid) {
    const Vec3f half_m = piece.shape.half_box_m();
    found.name = piece.solid->name;
    found.material = piece.solid->material;
    found.thickness_mm = 2000 * std::min({half_m.x, half_m.y, half_m.z});
  } else {
    found.name = piece.skin->name;
    found.material = piece.skin->material;
    found.thickness_mm = piece.skin->thickness_mm[face];
    found.leads_inside = crossing.entering && !piece.skin->external;
  }
  return found;
}

bool Interior::within_a_part(Vec3d point) const {
  return std::any_of(pieces_.begin(), pieces_.end(), [&](const Piece& piece) {
    const Vec3d local = piece.to_local(point);
    return through_part(piece.shape, 0, local, local);
  });
}

std::optional<Vec3d> Interior::nearest_point(std::uint8_t module, Vec3d from) const {
  constexpr double under_surface = 0.98;
  for (const Piece& piece : pieces_) {
    if (piece.module != module) continue;
    const Vec3d local = piece.to_local(from), half = Vec3d(piece.shape.size_m) * under_surface;
    if (piece.shape.shape == Shape::box) {
      return piece.centre + piece.from_axes({std::clamp(local.x, -half.x, half.x), std::clamp(local.y, -half.y, half.y),
                                             std::clamp(local.z, -half.z, half.z)});
    }
    const Vec3d axis = on_axis(piece.shape, local);
    const double out_m = std::min(length(local - axis), under_surface * round_radius_m(piece.shape));
    return piece.centre + piece.from_axes(axis + normalised(local - axis) * out_m);
  }
  return {};
}

}  // namespace fairshot::sim
