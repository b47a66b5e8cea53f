#pragma once

#include "fairshot/sweep.hpp"
#include "sweep/scratch.hpp"

namespace fairshot::detail {

/// Finds the bounds that segments enter: by boxes around them all, each block of bundles and each bundle, then singly.
class BoundCull {
 public:
  explicit BoundCull(std::pmr::memory_resource* memory) : bound_boxes_(memory), boxes_(memory), indices_(memory) {}

  /// Both must outlive the calls of `next`. There is at least a bundle of segments.
  void start(const Segments& segments, std::span<const TargetBound> bounds);
  /// Moves on to the next target whose bound some segment enters, if there is one.
  bool next();

  std::uint32_t target() const { return state_.next_near[-1]; }
  /// The bundles that may enter its bound, in rising order.
  std::span<const std::uint32_t> bundles() const { return state_.entering; }

  /// The fourth axis is unused, and fills a vector.
  struct alignas(32) Box {
    double low[4] = {}, high[4] = {};
  };

  /// What the vector code works on.
  struct State {
    const Segments* segments = nullptr;
    std::span<const TargetBound> bounds;
    Box* bound_boxes = nullptr;
    float *bundle_boxes = nullptr, *block_boxes = nullptr;
    std::uint32_t *next_near = nullptr, *end_near = nullptr;  ///< Targets in the box around all segments.
    std::uint32_t* overlapping = nullptr;                     ///< Room for every bundle.
    std::span<const std::uint32_t> entering;
  };

 private:
  State state_;
  std::pmr::vector<Box> bound_boxes_;
  std::pmr::vector<float> boxes_;
  std::pmr::vector<std::uint32_t> indices_;
};

}  // namespace fairshot::detail
