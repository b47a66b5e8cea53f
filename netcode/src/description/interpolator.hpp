#pragma once

#include <array>

#include "description/quantiser.hpp"

namespace fairshot::detail {

/// The most scalars that a type's blended fields may have, owner-only ones included.
inline constexpr std::size_t max_blended_scalars = 256;

/// The gap between two states, over their blended fields. Only the first `Interpolator::offset_count` values count.
using Offset = std::array<float, max_blended_scalars>;

/// Arithmetic on the blended fields of a type's states.
class Interpolator {
 public:
  explicit Interpolator(const Record& record);

  /// What an offset covers. A correction leaves out velocities: the entity already moves at the new ones.
  enum class Scope : std::uint8_t { everything, correction };

  std::size_t offset_count(Scope scope) const {
    return floats(scope).size() + doubles_.size() + angles_.size() + 3 * rotations_.size();
  }

  /// Moves `state` back toward `earlier`, to `fraction` of the way from there. Its other fields stay.
  void blend_from(const void* earlier, float fraction, void* state) const;
  /// What `nudge` must add to `from` to reach `to`.
  void difference(Scope scope, const void* from, const void* to, float* offset) const;
  void nudge(Scope scope, const float* offset, float weight, void* state) const;

 private:
  std::span<const std::uint32_t> floats(Scope scope) const {
    return std::span(floats_).subspan(scope == Scope::correction ? velocity_count_ : 0);
  }

  std::vector<std::uint32_t> floats_, doubles_, angles_, rotations_;
  std::size_t velocity_count_ = 0;  ///< They come first in `floats_`.
};

}  // namespace fairshot::detail
