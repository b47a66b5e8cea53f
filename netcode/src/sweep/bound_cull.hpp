#pragma once

#include "fairshot/sweep.hpp"
#include "sweep/scratch.hpp"

namespace fairshot::detail {

/// Finds the segments that enter each bound, by a box around them all, then boxes around bundles of neighbours.
class BoundCull {
 public:
  explicit BoundCull(std::pmr::memory_resource* memory) : boxes_(memory), indices_(memory) {}

  /// Both must outlive the calls of `next`.
  void start(const Segments& segments, std::span<const TargetBound> bounds);
  /// Moves on to the next target whose bound some segment enters, if there is one.
  bool next();

  std::uint32_t target() const { return state_.next_near[-1]; }
  /// In rising order.
  std::span<const std::uint32_t> segments() const { return {state_.entering, state_.entering_count}; }

  /// What the vector code works on.
  struct State {
    const Segments* segments = nullptr;
    std::span<const TargetBound> bounds;
    double* boxes = nullptr;  ///< Rows of `stride` bundles: the low x, y and z, then the high.
    std::size_t stride = 0;
    std::uint32_t *next_near = nullptr, *end_near = nullptr;  ///< Targets in the box around all segments.
    std::uint32_t* entering = nullptr;
    std::size_t entering_count = 0;
  };

 private:
  State state_;
  std::pmr::vector<double> boxes_;
  std::pmr::vector<std::uint32_t> indices_;
};

}  // namespace fairshot::detail
