#pragma once

#include "fairshot/sweep.hpp"
#include "sweep/moving_frame.hpp"
#include "sweep/part_boxes.hpp"
#include "sweep/scratch.hpp"

namespace fairshot::detail {

/// One segment against one group of parts. It can touch only those in `part_bits`, each between two fractions of its
/// length.
struct alignas(32) Crossing {
  float enter[bundle_size] = {}, exit[bundle_size] = {};
  std::uint32_t segment = 0, part_bits = 0;
  float straight = 0;  ///< The longest fraction of the segment that is straight in the hull's frame.
};

/// Tests segments against a sphere around the hull, then their chords in its frame against its box and its parts.
/// All are grown by what a chord leaves out: the path's curve and the rounding of floats.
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

  explicit PartCull(std::pmr::memory_resource* memory) : crossings_(memory) {}

  /// For each segment that comes near, one for every group. Valid until the next call.
  std::span<Crossing> crossings(const Batch& batch);

 private:
  std::pmr::vector<Crossing> crossings_;
};

}  // namespace fairshot::detail
