#pragma once

#include "match/context.hpp"

namespace fairshot::detail {

/// Hides a jump of an entity's drawn state, by adding less of the difference at each tick.
class FadingOffset {
 public:
  explicit FadingOffset(Memory memory) : offset_(memory) {}

  void reserve(const TypeInfo& type) { offset_.resize(type.interpolator.offset_count(scope)); }
  /// For now, `actual` is drawn as `shown`.
  void start(const TypeInfo& type, const void* actual, const void* shown, int ticks) {
    reserve(type);
    type.interpolator.difference(scope, actual, shown, offset_.data());
    ticks_left_ = ticks_ = ticks;
  }
  void stop() { ticks_left_ = 0; }
  void advance() { ticks_left_ = std::max(ticks_left_ - 1, 0); }

  void apply(const TypeInfo& type, void* state) const {
    if (ticks_left_ > 0)
      type.interpolator.nudge(scope, offset_.data(), static_cast<float>(ticks_left_) / static_cast<float>(ticks_),
                              state);
  }

 private:
  static constexpr Interpolator::Scope scope = Interpolator::Scope::correction;

  int ticks_left_ = 0, ticks_ = 0;
  Vector<float> offset_;
};

}  // namespace fairshot::detail
