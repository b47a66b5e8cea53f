// The vector code: it finds the few (segment, target) and (segment, part) pairs that deserve an exact test.
#pragma once

#include <memory_resource>
#include <vector>

#include "fairshot/sweep.hpp"

namespace fairshot::detail {

/// Finds the segments that enter each bound, by way of boxes around bundles of neighbouring segments.
class BoundCull {
 public:
  explicit BoundCull(std::pmr::memory_resource* memory) : boxes_(memory), entering_(memory) {}

  /// Both must outlive the calls of `next`.
  void start(const Segments& segments, std::span<const TargetBound> bounds);
  /// Moves on to the next target whose bound some segment enters, if there is one.
  bool next();

  std::uint32_t target() const { return state_.next_target - 1; }
  /// In rising order.
  std::span<const std::uint32_t> segments() const { return {entering_.data(), state_.entering_count}; }

  struct State {
    const Segments* segments = nullptr;
    std::span<const TargetBound> bounds;
    double* boxes = nullptr;  ///< Rows of `stride` bundles: the low x, y and z, then the high.
    std::size_t stride = 0;
    Vec3d low, high;  ///< The box around all bundles.
    std::uint32_t next_target = 0;
    std::uint32_t* entering = nullptr;
    std::size_t entering_count = 0;
  };

 private:
  State state_;
  std::pmr::vector<double> boxes_;
  std::pmr::vector<std::uint32_t> entering_;
};

/// Finds the parts of one hull that a line passes near, by a sphere around each part's whole motion.
class PartCull {
 public:
  explicit PartCull(std::pmr::memory_resource* memory) : spheres_(memory), near_(memory) {}

  void start(const MovingHull& hull, std::uint32_t layers);
  /// In rising order. The line is in the hull's frame.
  std::span<const std::uint32_t> near(Vec3f from, Vec3f to, float within_m);

 private:
  std::pmr::vector<float> spheres_;  ///< Rows of `stride_` parts: x, y, z and radius.
  std::size_t stride_ = 0;
  std::pmr::vector<std::uint32_t> near_;
};

}  // namespace fairshot::detail
