#include "sweep/curved_path.hpp"

#include "sweep/shapes.hpp"

namespace fairshot::detail {
namespace {

/// A piece of path that is this near its chord counts as straight.
constexpr double straight_within_m = 5e-6;
/// Far more chords than any motion of real size needs. It bounds the work on absurd input.
constexpr int most_chords = 1 << 14;

}  // namespace

/// The path stays within its sag of a chord, so it can only touch the part while the chord is in the part grown by the
/// sag, and has touched it once the chord is in the part shrunk by the sag. Sag falls with the square of the time
/// between those two, so a few rounds leave a piece that is straight.
template <class PartFrame>
class PathInHull::Search {
 public:
  Search(const PathInHull& path, const Part& part, const PartFrame& frame)
      : path_(path), part_(part), frame_(frame), limits_(frame.to_local(path.limits_)) {}

  std::optional<PathPoint> between(double from_time, double to_time) {
    const double duration = to_time - from_time;
    const double sag_m = limits_.sag_m(duration);
    if (!std::isfinite(sag_m) || ++chords_ > most_chords) return {};
    const Chord ends = chord_at({from_time, to_time});
    const Vec3d a = start_of(ends), b = end_of(ends);
    if (sag_m <= straight_within_m) {
      const Stretch inside = through_part(part_, 0, a, b);
      if (!inside) return {};
      return PathPoint{from_time + duration * inside.enter, lerp(a, b, inside.enter)};
    }

    const double margin_m = sag_m + straight_within_m;
    const Stretch possible = through_part(part_, margin_m, a, b);
    if (!possible) return {};
    const double earliest = from_time + duration * possible.enter;
    const Stretch certain = through_part(part_, -margin_m, a, b);
    const double latest = from_time + duration * (certain ? certain.enter : possible.exit);
    if (latest - earliest <= duration / 2) return between(earliest, latest);

    const double middle = (earliest + latest) / 2;
    if (const auto touch = between(earliest, middle)) return touch;
    return between(middle, latest);
  }

 private:
  /// In the part's frame.
  HWY_FLATTEN HWY_INLINE Chord chord_at(Ends times) const {
    const Chord offset = Chord(path_.offset_) + Chord(path_.velocity_) * (times - path_.start_time_);
    return frame_.to_local(path_.hull_.to_axes(offset, times), times);
  }

  const PathInHull& path_;
  const Part& part_;
  PartFrame frame_;
  PathLimits limits_;
  int chords_ = 0;
};

std::optional<PathPoint> PathInHull::first_touch(const Part& from, const Part& to, double earliest,
                                                 double latest) const {
  if (&from == &to) return Search<FixedFrame>(*this, to, FixedFrame(to)).between(earliest, latest);
  return Search<MovingFrame>(*this, to, MovingFrame(from, to)).between(earliest, latest);
}

}  // namespace fairshot::detail
