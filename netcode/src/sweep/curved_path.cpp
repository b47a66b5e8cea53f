#include "sweep/curved_path.hpp"

#include "sweep/shapes.hpp"

namespace fairshot::detail {
namespace {

/// Far more chords than any motion of real size needs. It bounds the work on absurd input.
constexpr int most_chords = 1 << 14;
/// A chord of this many straight pieces is within 2 cm of the path.
constexpr double few_pieces = 32;

}  // namespace

/// The path stays within its sag of a chord, so it can only touch the part while the chord is in the part grown by the
/// sag, and has touched it once the chord is in the part shrunk by the sag. Sag falls with the square of the time
/// between those two, so a few rounds leave a piece that is straight. At usual rates of turn, the touch is already in
/// the first straight piece after the chord enters the grown part, so that is tried first.
template <class PartFrame>
class PathInHull::Search {
 public:
  Search(const PathInHull& path, const Part& part, const PartFrame& frame, double straight_time)
      : path_(path), part_(part), frame_(frame), straight_time_(straight_time) {}

  PathPoint between(double from_time, double to_time) {
    const double duration = to_time - from_time;
    if (duration <= straight_time_) return on_straight(from_time, to_time);
    const double pieces = duration / straight_time_, margin_m = (pieces * pieces + 1) * straight_within_m;
    if (!std::isfinite(margin_m) || ++chords_ > most_chords) return {};
    const Chord ends = chord_at({from_time, to_time});
    const Vec3d a = start_of(ends), b = end_of(ends);
    const Stretch possible = through_shape(part_, margin_m, a, b);
    if (!possible) return {};
    double earliest = from_time + duration * possible.enter, latest = from_time + duration * possible.exit;
    if (pieces < few_pieces) {
      if (const auto touch = at_once(earliest, latest)) return touch;
      earliest += straight_time_;
      if (earliest >= latest) return {};
    }

    if (const Stretch certain = through_shape(part_, -margin_m, a, b)) {
      latest = std::max(earliest, from_time + duration * certain.enter);
    }
    if (latest - earliest <= duration / 2) return between(earliest, latest);
    const double middle = (earliest + latest) / 2;
    if (const auto touch = between(earliest, middle)) return touch;
    return between(middle, latest);
  }

  /// For a path that is about to touch at `from_time`, if it does at all.
  PathPoint from_close_by(double from_time, double to_time) {
    if (const auto touch = at_once(from_time, to_time)) return touch;
    return from_time + straight_time_ < to_time ? between(from_time + straight_time_, to_time) : PathPoint{};
  }

 private:
  HWY_INLINE PathPoint at_once(double from_time, double to_time) const {
    return on_straight(from_time, std::min(from_time + straight_time_, to_time));
  }

  HWY_INLINE PathPoint on_straight(double from_time, double to_time) const {
    const Chord ends = chord_at({from_time, to_time});
    const Vec3d a = start_of(ends), b = end_of(ends);
    const Stretch inside = through_shape(part_, 0, a, b);
    if (!inside) return {};
    return PathPoint{from_time + (to_time - from_time) * inside.enter, lerp(a, b, inside.enter)};
  }

  /// In the part's frame.
  HWY_FLATTEN HWY_INLINE Chord chord_at(Ends times) const {
    const Chord offset = Chord(path_.offset_) + Chord(path_.velocity_) * (times - path_.start_time_);
    return frame_.to_local(path_.hull_.to_axes(offset, times), times);
  }

  const PathInHull& path_;
  const Part& part_;
  PartFrame frame_;
  double straight_time_;  ///< The longest that a straight piece lasts.
  int chords_ = 0;
};

HWY_NOINLINE PathPoint PathInHull::first_touch_of_moving(const Part& from, const Part& to, double earliest,
                                                         double latest) const {
  const MovingFrame frame(from, to);
  const double distance_m = std::max(length(offset_), length(offset_ + velocity_ * (1 - start_time_)));
  const double sag_m = frame.to_local(hull_.to_axes({distance_m, length(velocity_)})).sag_m(1);
  return Search<MovingFrame>(*this, to, frame, std::sqrt(straight_within_m / sag_m)).between(earliest, latest);
}

PathPoint PathInHull::first_touch(const Part& from, const Part& to, double earliest, double latest) const {
  if (&from != &to) return first_touch_of_moving(from, to, earliest, latest);
  // The cull fits a fixed part closely.
  return Search<FixedFrame>(*this, to, FixedFrame(to), straight_time_).from_close_by(earliest, latest);
}

}  // namespace fairshot::detail
