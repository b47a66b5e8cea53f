#include "sim/damage/interior.hpp"

#include <algorithm>

namespace fairshot::sim {
namespace {

/// Parts that come this near along a line count as touching.
constexpr double seam_m = 0.01;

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

}  // namespace

Stretch Interior::Piece::through(const Line& line) const {
  const Vec3d offset = centre - line.from;
  const double ahead_m = dot(offset, line.direction);
  if (dot(offset, offset) - ahead_m * ahead_m > radius_m * radius_m || ahead_m < -radius_m) return {};
  return through_part(shape, 0, to_local(line.from), to_local(line.at(line.length_m)));
}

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
  pieces_.push_back({shape,
                     Vec3d(shape.centre),
                     {x, y, cross(x, y)},
                     shape.radius_m() + 1e-3,
                     skin,
                     solid,
                     skin != nullptr ? skin->module : solid->module});
}

std::span<const Interior::Crossing> Interior::crossings(const Line& line) {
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
  for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
    const Stretch inside = pieces_[i].through(line);
    if (!inside) continue;
    const Crossing whole{inside.enter * line.length_m, (inside.exit - inside.enter) * line.length_m, i, true};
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

Obstacle Interior::obstacle(const Line& line, const Crossing& crossing) const {
  const Piece& piece = pieces_[crossing.piece];
  const Part& shape = piece.shape;
  const Vec3d local = piece.to_local(line.at(crossing.distance_m));
  const bool box = shape.shape == Shape::box;
  const Vec3d outward = box ? local : normalised(local - on_axis(shape, local));
  const std::size_t face = face_of(magnitudes(outward) - (box ? Vec3d(shape.size_m) : Vec3d{}), outward);
  const Vec3d normal = box ? piece.axes[face / 2] : piece.from_axes(outward);
  const double facing = dot(normal, line.direction);

  Obstacle found{.distance_m = crossing.distance_m,
                 .depth_m = crossing.depth_m,
                 .normal = facing > 0 ? -normal : normal,
                 .module = piece.module,
                 .solid = piece.solid != nullptr};
  double path_mm = 1000 * crossing.depth_m;
  if (found.solid) {
    found.name = piece.solid->name;
    found.material = piece.solid->material;
    found.thickness_mm =
        2000 * (box ? std::min({shape.size_m.x, shape.size_m.y, shape.size_m.z}) : round_radius_m(shape));
  } else {
    found.name = piece.skin->name;
    found.material = piece.skin->material;
    found.thickness_mm = piece.skin->thickness_mm[face];
    found.leads_inside = crossing.entering && !piece.skin->external;
    path_mm = found.thickness_mm / std::max(std::abs(facing), 1e-3);
  }
  found.resistance_mm = found.material->as_rolled_mm(static_cast<float>(path_mm));
  return found;
}

bool Interior::meets_a_module(const Line& line) const {
  return std::any_of(pieces_.begin(), pieces_.end(),
                     [&](const Piece& piece) { return piece.module != no_module && piece.through(line); });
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
