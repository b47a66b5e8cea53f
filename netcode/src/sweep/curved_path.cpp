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
class PathInHull::Search {
 public:
  Search(const PathInHull& path, const Part& from, const Part& to)
      : path_(path), part_(to), frame_(from, to), limits_(frame_.to_local(path.limits_)) {}

  PathPoint at(double time) const {
    const Vec3d offset = path_.offset_ + path_.velocity_ * (time - path_.start_time_);
    return {time, frame_.to_local(path_.hull_.to_axes(offset, time), time)};
  }

  std::optional<PathPoint> between(const PathPoint& a, const PathPoint& b) {
    const double duration = b.time - a.time;
    const double sag_m = limits_.sag_m(duration);
    if (!std::isfinite(sag_m) || ++chords_ > most_chords) return {};
    if (sag_m <= straight_within_m) {
      const Stretch inside = through_part(part_, 0, a.position, b.position);
      if (!inside) return {};
      return PathPoint{a.time + duration * inside.enter, lerp(a.position, b.position, inside.enter)};
    }

    const double margin_m = sag_m + straight_within_m;
    const Stretch possible = through_part(part_, margin_m, a.position, b.position);
    if (!possible) return {};
    const double earliest = a.time + duration * possible.enter;
    const Stretch certain = through_part(part_, -margin_m, a.position, b.position);
    const double latest = a.time + duration * (certain ? certain.enter : possible.exit);
    if (latest - earliest <= duration / 2) return between(at(earliest), at(latest));

    const PathPoint middle = at((earliest + latest) / 2);
    if (const auto touch = between(at(earliest), middle)) return touch;
    return between(middle, at(latest));
  }

 private:
  const PathInHull& path_;
  const Part& part_;
  MovingFrame frame_;
  PathLimits limits_;
  int chords_ = 0;
};

PathInHull::PathInHull(const MovingFrame& hull, Vec3d from, Vec3d to, double start_time)
    : hull_(hull), start_time_(start_time), offset_(from - hull.origin(start_time)) {
  const Vec3d end_offset = to - hull.origin(1);
  velocity_ = (end_offset - offset_) / (1 - start_time);
  limits_ = hull.to_axes({std::sqrt(std::max(dot(offset_, offset_), dot(end_offset, end_offset))), length(velocity_)});
}

std::optional<PathPoint> PathInHull::first_touch(const Part& from, const Part& to, double earliest,
                                                 double latest) const {
  Search search(*this, from, to);
  return search.between(search.at(earliest), search.at(latest));
}

}  // namespace fairshot::detail
