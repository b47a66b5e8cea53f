#pragma once

#include "fairshot/sweep.hpp"
#include "sweep/moving_frame.hpp"
#include "sweep/part_boxes.hpp"
#include "sweep/scratch.hpp"

namespace fairshot::detail {

/// A segment that may touch a part, and can do so only between two fractions of its length.
struct Approach {
  std::uint32_t segment = 0, part_index = 0;
  float enter = 0, exit = 0;
};

/// Tests segments against a sphere around the hull, then their chords in its frame against its box and its parts'.
/// The boxes are grown by what a chord leaves out: the path's curve and the rounding of floats.
class PartCull {
 public:
  static constexpr std::size_t most_bundles = 4;

  struct Batch {
    const Segments& segments;
    std::span<const std::uint32_t> bundles;  ///< At most `most_bundles` of them.
    const MovingHull& hull;
    const MovingFrame& frame;  ///< The hull's.
    const PartBoxes& boxes;
    std::uint32_t layers;
  };

  explicit PartCull(std::pmr::memory_resource* memory) : approaches_(memory) {}

  /// By segment. Valid until the next call.
  std::span<Approach> approaches(const Batch& batch);

 private:
  std::pmr::vector<Approach> approaches_;
};

}  // namespace fairshot::detail
