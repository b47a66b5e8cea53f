#pragma once

#include <array>
#include <memory_resource>
#include <vector>

#include "sweep/bundles.hpp"

namespace fairshot::detail {

/// For each part of a hull, a box in the hull's frame that holds it for the whole step, laid out for vector code.
struct PartBoxes {
  /// The space between two opposite faces, for each part of a group.
  struct Slabs {
    float normal[3][bundle_size];
    float middle_m[bundle_size], half_m[bundle_size];
  };
  struct alignas(32) Group {
    Slabs axes[3];
    std::uint32_t layers[bundle_size];  ///< 0 for a part that is disabled or absent.
    /// 1 on the axes across which a part is round, and else 0: all three for a sphere, and y and z for a capsule.
    float round[3][bundle_size];
    bool has_round;
  };

  std::span<const Group> groups;
  float radius_m = 0;    ///< About the hull's origin.
  Vec3f middle, half_m;  ///< Of a box around them all, along the hull's axes.
};

/// Remembers the boxes of the last few rigid hulls, as most targets share a few. A hull is known again by its parts'
/// values, so a caller may change or free them between calls.
class PartBoxCache {
 public:
  explicit PartBoxCache(std::pmr::memory_resource* memory) : parts_(memory), groups_(memory) {}

  /// Valid until the next call.
  const PartBoxes& of(const MovingHull& hull);

 private:
  static constexpr std::size_t rigid_slots = 8, articulated_slot = rigid_slots;

  struct Slot {
    std::span<const Part> parts;
    PartBoxes boxes;
  };

  const PartBoxes& fill(std::size_t slot, std::span<const Part> from, std::span<const Part> to);

  std::array<Slot, rigid_slots + 1> slots_;
  std::size_t oldest_ = 0;
  std::size_t groups_a_slot_ = 0;  ///< All slots grow together, so that only a larger hull than any before allocates.
  std::pmr::vector<Part> parts_;
  std::pmr::vector<PartBoxes::Group> groups_;
};

}  // namespace fairshot::detail
