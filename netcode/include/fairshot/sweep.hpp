// Continuous collision detection of moving points against moving hitboxes. The server and client use it for hit
// detection, and it also works on its own.
//
// Within a step, a point moves at constant speed along its segment, and a hull and its parts are interpolated with
// `lerp` between their two poses. Contacts on that motion are accurate to 0.05 mm, and bit-identical on every
// instruction set.
#pragma once

#include <memory>
#include <span>

#include "fairshot/basics.hpp"
#include "fairshot/hull.hpp"

namespace fairshot {

/// The paths of many rounds over one step, as arrays of `count` values that need no alignment or padding. Adjacent
/// entries are culled together, so keep them close in space, for example by listing each shooter's rounds in firing
/// order.
struct Segments {
  std::size_t count = 0;
  const double *from_x = nullptr, *from_y = nullptr, *from_z = nullptr;
  const double *to_x = nullptr, *to_y = nullptr, *to_z = nullptr;  ///< Each round's position at the end of the step.
  /// When in the step each round is at `from`. This is 0, except in the step that fired the round, where it is in [0,
  /// 1).
  const float* start_fraction = nullptr;
};

/// A bounding sphere that moves linearly from `from` to `to`, and contains its target for the whole step.
struct TargetBound {
  Vec3d from, to;
  float radius_m = 0;
};

/// A target's hitboxes at the start and end of one step. Part `i` of one span is part `i` of the other. Shape, size,
/// layers and `enabled` come from `parts_to`. Pass the same span twice for a rigid hull.
struct MovingHull {
  Pose from, to;
  std::span<const Part> parts_from, parts_to;
};

/// Supplies exact hulls on demand, so that only targets with a round nearby are ever posed.
class FAIRSHOT_API HullSource {
 public:
  /// Returns the hull of `bounds[target]`, or nothing if it cannot be hit. It is called at most once per target in each
  /// call to the `Sweeper`. Its spans must stay valid until the next call of this function.
  virtual std::optional<MovingHull> hull(std::uint32_t target) = 0;

 protected:
  ~HullSource() = default;
};

/// Where a point enters a part. A point that starts inside one touches it at once.
struct Contact {
  std::uint32_t segment = 0;
  std::uint32_t target = 0;
  std::uint32_t part_index = 0;  ///< The index into the hull's spans.
  std::uint16_t part_id = 0;
  float fraction = 0;   ///< A fraction of the step for `sweep`, and of the ray's length for `cast`.
  Vec3f point_in_part;  ///< In the part's frame. For a sphere cast, this is the sphere's centre.
};

/// A query at one instant. It is a raycast by default, a sphere cast if `radius_m` is above 0, and an overlap test if
/// `from` also equals `to`.
struct Ray {
  Vec3d from, to;
  float radius_m = 0;
  std::uint32_t layers = all_layers;
};

/// Keeps scratch memory between calls. The contacts that a call returns are valid until the next call.
class FAIRSHOT_API Sweeper {
 public:
  explicit Sweeper(std::pmr::memory_resource* memory = std::pmr::new_delete_resource());
  Sweeper(Sweeper&&) noexcept;
  Sweeper& operator=(Sweeper&&) noexcept;
  ~Sweeper();

  /// Returns the first contact of each segment that has one, in segment order. Ties go to the lower target index, and
  /// then to the lower part index.
  std::span<const Contact> sweep(const Segments& segments, std::span<const TargetBound> bounds, HullSource& hulls,
                                 std::uint32_t layers = all_layers);

  /// Returns every part that `ray` hits, with the targets posed at `step_fraction`, nearest first.
  std::span<const Contact> cast(const Ray& ray, float step_fraction, std::span<const TargetBound> bounds,
                                HullSource& hulls);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace fairshot
