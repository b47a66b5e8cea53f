// Moving points against moving hulls. The server and client judge with this, and it can be used alone.
//
// Within a step, a point moves evenly along its segment, and a hull and each of its parts move by `lerp` between
// their two poses. Contacts are found on that motion to within 0.05 mm, with the same bits on every instruction set.
#pragma once

#include <memory>
#include <span>

#include "fairshot/basics.hpp"
#include "fairshot/hull.hpp"

namespace fairshot {

/// One step of many rounds, as arrays of `count` values, with no need for alignment or padding. Neighbours should be
/// near each other, as one shooter's rounds are in firing order, because they are culled in bundles.
struct Segments {
  std::size_t count = 0;
  const double *from_x = nullptr, *from_y = nullptr, *from_z = nullptr;
  const double *to_x = nullptr, *to_y = nullptr, *to_z = nullptr;  ///< Where each is at fraction 1.
  const float* start_fraction = nullptr;  ///< When each is at `from`: 0, or less than 1 in the step that fired it.
};

/// A sphere that moves evenly from `from` to `to`, and holds its target for the whole step.
struct TargetBound {
  Vec3d from, to;
  float radius_m = 0;
};

/// A target over one step. Part `i` of one span is part `i` of the other. Shape, size, layers and `enabled` come
/// from `parts_to`. Pass the same span twice for a rigid hull.
struct MovingHull {
  Pose from, to;
  std::span<const Part> parts_from, parts_to;
};

/// Gives exact hulls on demand, so that only targets with a round nearby are ever posed.
class FAIRSHOT_API HullSource {
 public:
  /// The hull of `bounds[target]`, or nothing if it cannot be hit. Asked at most once for each target in a call to the
  /// `Sweeper`. Its spans must stay valid until the next call of this function.
  virtual std::optional<MovingHull> hull(std::uint32_t target) = 0;

 protected:
  ~HullSource() = default;
};

/// Where a point enters a part. A point that starts inside one touches it at once.
struct Contact {
  std::uint32_t segment = 0;
  std::uint32_t target = 0;
  std::uint32_t part_index = 0;  ///< Its place in the hull's spans.
  std::uint16_t part_id = 0;
  float fraction = 0;   ///< `sweep`: of the step. `cast`: of the ray's length.
  Vec3f point_in_part;  ///< In the part's own frame. For a thick ray, the centre of its sphere.
};

/// A ray, a swept sphere (`radius_m` above 0) or an overlap (`from == to` too), at one instant.
struct Ray {
  Vec3d from, to;
  float radius_m = 0;
  std::uint32_t layers = all_layers;
};

/// Keeps scratch memory between calls. What a call returns is valid until the next.
class FAIRSHOT_API Sweeper {
 public:
  explicit Sweeper(std::pmr::memory_resource* memory = std::pmr::new_delete_resource());
  Sweeper(Sweeper&&) noexcept;
  Sweeper& operator=(Sweeper&&) noexcept;
  ~Sweeper();

  /// The first contact of each segment that has one, in segment order. Ties go to the lower target, then part.
  std::span<const Contact> sweep(const Segments& segments, std::span<const TargetBound> bounds, HullSource& hulls,
                                 std::uint32_t layers = all_layers);

  /// Every part that `ray` meets with the targets as they stand at `step_fraction`, nearest first.
  std::span<const Contact> cast(const Ray& ray, float step_fraction, std::span<const TargetBound> bounds,
                                HullSource& hulls);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace fairshot
