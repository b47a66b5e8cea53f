#pragma once

#include "fairshot/sweep.hpp"
#include "sweep/moving_frame.hpp"
#include "sweep/scratch.hpp"

namespace fairshot::detail {

/// A segment that may touch a part, and can do so only between two fractions of its length.
struct Approach {
  std::uint32_t segment = 0, part_index = 0;
  float enter = 0, exit = 0;
};

/// Tests segments' chords in a hull's frame against a sphere, then a box, around each part. Both are grown by all that
/// the chord leaves out: the path's curve, the part's own motion and the rounding of floats.
class PartCull {
 public:
  static constexpr std::size_t batch_size = 16;

  struct Batch {
    const Segments& segments;
    std::span<const std::uint32_t> chosen;  ///< At most `batch_size` of them.
    const MovingHull& hull;
    const MovingFrame& frame;  ///< The hull's.
    std::uint32_t layers;
  };

  explicit PartCull(std::pmr::memory_resource* memory) : approaches_(memory) {}

  /// By segment, then by `enter`. Valid until the next call.
  std::span<const Approach> approaches(const Batch& batch);

 private:
  std::pmr::vector<Approach> approaches_;
};

}  // namespace fairshot::detail
