// Hitboxes. A `Part` is one hitbox, and a hull is the list of an entity's parts. Lengths are in metres.
#pragma once

#include <cstdint>

#include "fairshot/math.hpp"

namespace fairshot {

enum class Shape : std::uint8_t { box, sphere, capsule };

inline constexpr std::uint32_t all_layers = 0xffffffff;

/// One hitbox, in its entity's frame.
struct Part {
  std::uint16_t id = 0;  ///< A stable id that the game chooses. It is reported with each hit.
  Shape shape = Shape::box;
  bool enabled = true;       ///< When false, everything passes through it.
  std::uint32_t layers = 1;  ///< A bit mask. A round or query can hit the part only if they share a layer.
  Vec3f centre;
  Quat orientation;
  /// For a box, these are the half extents. For a sphere, x is the radius. For a capsule, x is half the length of its
  /// axis, which lies along x, and y is the radius.
  Vec3f size_m;

  static Part box(std::uint16_t id, Vec3f centre, Vec3f half_size_m, Quat orientation = {}) {
    return {.id = id, .shape = Shape::box, .centre = centre, .orientation = orientation, .size_m = half_size_m};
  }
  static Part sphere(std::uint16_t id, Vec3f centre, float radius_m) {
    return {.id = id, .shape = Shape::sphere, .centre = centre, .size_m = {radius_m, 0, 0}};
  }
  static Part capsule(std::uint16_t id, Vec3f centre, float half_length_m, float radius_m, Quat orientation = {}) {
    return {.id = id,
            .shape = Shape::capsule,
            .centre = centre,
            .orientation = orientation,
            .size_m = {half_length_m, radius_m, 0}};
  }

  /// The half extents of the shape's bounding box, along the part's own axes.
  Vec3f half_box_m() const {
    if (shape == Shape::box) return size_m;
    return shape == Shape::sphere ? Vec3f{size_m.x, size_m.x, size_m.x}
                                  : Vec3f{size_m.x + size_m.y, size_m.y, size_m.y};
  }
  /// The radius of the shape's bounding sphere about `centre`.
  float radius_m() const { return shape == Shape::box ? length(size_m) : size_m.x + size_m.y; }
};

}  // namespace fairshot
