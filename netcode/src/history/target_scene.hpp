// What every kind of lag compensation does with a pose history: it sweeps rounds against one step of its bodies.
#pragma once

#include "fairshot/sweep.hpp"
#include "history/pose_history.hpp"

namespace fairshot::detail {

/// One body's motion through one step. A `Reader` has `pose(state)` and `position(state)`, as `RoleReader` does.
template <typename Reader>
class StepMotion {
 public:
  /// The body must be there after the step.
  StepMotion(const Reader& reader, Posed before, Posed after)
      : reader_(reader), from_(start_of_step(before, after).state), to_(after.state) {
    assert(to_ != nullptr);
  }

  const void* from() const { return from_; }
  const void* to() const { return to_; }

  Pose pose(float fraction) const { return lerp(reader_.pose(from_), reader_.pose(to_), fraction); }
  TargetBound bound(float radius_m) const { return {reader_.position(from_), reader_.position(to_), radius_m}; }
  MovingHull hull(std::span<const Part> parts_from, std::span<const Part> parts_to) const {
    return {reader_.pose(from_), reader_.pose(to_), parts_from, parts_to};
  }

 private:
  const Reader& reader_;
  const void *from_, *to_;
};

/// Queries against the targets of one step, of which the shooter is left out. A target is an index into `bounds`.
template <typename Id>
class TargetScene : private HullSource {
 protected:
  explicit TargetScene(Memory memory) : sweeper_(memory) {}
  ~TargetScene() = default;

  virtual Id target_id(std::uint32_t target) const = 0;
  /// Nothing if the target cannot be hit. The spans must stay valid until the next call.
  virtual std::optional<MovingHull> target_hull(std::uint32_t target) = 0;

  std::span<const Contact> sweep_targets(const Segments& segments, std::span<const TargetBound> bounds,
                                         std::uint32_t layers, Id ignored) {
    ignored_ = ignored;
    return sweeper_.sweep(segments, bounds, *this, layers);
  }
  std::span<const Contact> cast_at_targets(const Ray& ray, float fraction, std::span<const TargetBound> bounds,
                                           Id ignored) {
    ignored_ = ignored;
    return sweeper_.cast(ray, fraction, bounds, *this);
  }
  Sweeper& sweeper() { return sweeper_; }

 private:
  std::optional<MovingHull> hull(std::uint32_t target) final {
    return target_id(target) == ignored_ ? std::nullopt : target_hull(target);
  }

  Sweeper sweeper_;
  Id ignored_{};
};

}  // namespace fairshot::detail
