// The geometry of a posed layout: what a straight line meets, in order.
#pragma once

#include "damage/layout.hpp"
#include "fairshot/shapes.hpp"

namespace fairshot::sim {

struct Line {
  Vec3d from;
  Vec3d direction;  ///< A unit vector.
  double length_m = 0;

  Vec3d at(double distance_m) const { return from + direction * distance_m; }
};

/// A plate of a hull part, or a solid, on a line.
struct Shield {
  float resistance_mm;  ///< Along the line, as rolled armour.
  std::uint8_t module;
  bool solid;
};

struct Obstacle : Shield {
  std::string_view name;
  const Material* material;
  double distance_m;
  double depth_m;      ///< To its far side. A hull part's plate takes no room.
  Vec3d normal;        ///< Facing the line's start.
  float thickness_mm;  ///< Square on. For a solid, across its narrowest way.
  bool leads_inside;
};

class Interior {
 public:
  /// Where a line meets a hull part or solid. `obstacle` works out the rest.
  struct Crossing {
    double distance_m, depth_m;
    std::uint32_t piece;
    bool entering;
  };

  static constexpr std::size_t max_pieces = max_hull_parts + max_solids;
  static constexpr std::size_t max_crossings = 2 * max_hull_parts + max_solids;

  Interior(const Layout& layout, std::span<const Part> parts);

  /// Nearest first. Valid until the next call. Lines from one point are quickest when asked for in a row.
  /// With `only_with_module`, there are none unless the line meets a module, which most splinters do not.
  std::span<const Crossing> crossings(const Line& line, bool only_with_module = false);
  Obstacle obstacle(const Line& line, const Crossing& crossing) const;
  /// Quicker, for what cannot ricochet.
  Shield shield(const Line& line, const Crossing& crossing) const;

  bool within_a_part(Vec3d point) const;
  /// The point of a module that is nearest to `from`, just under its surface. Nothing if its part is disabled.
  std::optional<Vec3d> nearest_point(std::uint8_t module, Vec3d from) const;

 private:
  struct Piece {
    Part shape;
    Vec3d centre;
    std::array<Vec3d, 3> axes;
    const Skin* skin;  ///< Null for a solid.
    const Solid* solid;
    std::uint8_t module;
    Vec3d local_viewpoint;

    Vec3d to_local(Vec3d point) const { return along_axes(point - centre); }
    Vec3d along_axes(Vec3d v) const { return {dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])}; }
    Vec3d from_axes(Vec3d v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
    /// The place in `Skin::thickness_mm` of the face at a point of the surface, and its normal either way.
    std::pair<std::size_t, Vec3d> face_at(Vec3d point) const;
  };

  /// The boxes around four pieces, by column, so that the compiler tests them at once.
  struct Boxes {
    static constexpr std::size_t width = 4;
    using Column = std::array<float, width>;

    Column axes[3][3], half_m[3];
    Column viewpoint[3];  ///< In each box's own frame.
    Column beyond[3];     ///< 1 or -1 if the viewpoint is past a face on that side, else 0.

    unsigned met_by(Vec3f direction) const;
  };

  void add(const Part& shape, const Skin* skin, const Solid* solid);
  void look_from(Vec3d viewpoint);
  /// A bit for each piece whose box the line meets.
  std::uint64_t pieces_near(const Line& line);
  /// Fills in `stretches_` for `pieces`, and returns those that the line does meet.
  std::uint64_t pieces_met(const Line& line, std::uint64_t pieces);

  std::optional<Vec3d> viewpoint_;
  std::uint64_t module_pieces_ = 0;
  std::array<Boxes, max_pieces / Boxes::width> boxes_;
  std::array<Crossing, max_pieces> stretches_;
  // On the stack, so that a hit allocates nothing and threads share nothing.
  alignas(Piece) std::array<std::byte, max_pieces * sizeof(Piece)> storage_;
  std::pmr::monotonic_buffer_resource memory_{storage_.data(), storage_.size()};
  std::pmr::vector<Piece> pieces_{&memory_};
  std::array<Crossing, max_crossings> crossings_;
};

}  // namespace fairshot::sim
