#include "world/walls.hpp"

#include <algorithm>
#include <numeric>

namespace fairshot::sim {
namespace {

constexpr double most_cells_across = 1024;
/// A wall is also listed in the cells that it all but touches, so that rounding never hides it from a line.
constexpr double cell_margin_m = 1e-3;

Wall widened(const Wall& wall, double margin_m) {
  const Vec3d margin{margin_m, margin_m, margin_m};
  return {wall.low - margin, wall.high + margin};
}

}  // namespace

double Wall::cast(Vec3d from, Vec3d to) const {
  const Vec3d path = to - from;
  double enter = 0, leave = 1;
  const auto crosses = [&](double Vec3d::*axis) {
    const double to_low = low.*axis - from.*axis, to_high = high.*axis - from.*axis;
    if (to_low >= std::max(path.*axis, 0.0) || to_high <= std::min(path.*axis, 0.0)) return false;
    if (path.*axis == 0) return true;
    enter = std::max(enter, (path.*axis > 0 ? to_low : to_high) / path.*axis);
    leave = std::min(leave, (path.*axis > 0 ? to_high : to_low) / path.*axis);
    return enter < leave;
  };
  return crosses(&Vec3d::x) && crosses(&Vec3d::y) && crosses(&Vec3d::z) ? enter : 1;
}

Vec3d Wall::pushed_out(Vec3d place, double radius_m) const {
  if (place.x + radius_m <= low.x || place.x - radius_m >= high.x) return place;
  const Vec3d nearest{std::clamp(place.x, low.x, high.x), std::clamp(place.y, low.y, high.y), place.z};
  const Vec3d away = place - nearest;
  if (dot(away, away) >= radius_m * radius_m) return place;
  if (away != Vec3d{}) return nearest + normalised(away) * radius_m;
  // From inside, it leaves by the nearest face.
  const Vec3d middle = centre();
  const double out_x = place.x < middle.x ? low.x - radius_m : high.x + radius_m;
  const double out_y = place.y < middle.y ? low.y - radius_m : high.y + radius_m;
  return std::abs(out_x - place.x) < std::abs(out_y - place.y) ? Vec3d{out_x, place.y, place.z}
                                                               : Vec3d{place.x, out_y, place.z};
}

int Walls::Axis::cell_of(double place_m) const {
  const double cell = (place_m - start_m) * cells_per_m;
  return cell > 0 ? static_cast<int>(std::min(cell, cells - 1.0)) : 0;
}

void Walls::for_cells_under(const Wall& box, const auto& visit) const {
  const int first_column = x_.cell_of(box.low.x), last_column = x_.cell_of(box.high.x);
  for (int row = y_.cell_of(box.low.y), last_row = y_.cell_of(box.high.y); row <= last_row; ++row) {
    for (int column = first_column; column <= last_column; ++column) visit(row * x_.cells + column);
  }
}

Walls::Walls(std::vector<Wall> walls) : walls_(std::move(walls)) {
  if (walls_.empty()) return;
  bounds_ = walls_.front();
  double mean_length_m = 0;
  for (const Wall& wall : walls_) {
    for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
      bounds_.low.*axis = std::min(bounds_.low.*axis, wall.low.*axis);
      bounds_.high.*axis = std::max(bounds_.high.*axis, wall.high.*axis);
    }
    mean_length_m += std::max(wall.high.x - wall.low.x, wall.high.y - wall.low.y) / static_cast<double>(walls_.size());
  }
  bounds_ = widened(bounds_, cell_margin_m);
  const Vec3d size_m = bounds_.high - bounds_.low;
  const double cell_m = std::max(2 * mean_length_m, std::max(size_m.x, size_m.y) / most_cells_across);
  x_ = {bounds_.low.x, 1 / cell_m, static_cast<int>(std::ceil(size_m.x / cell_m))};
  y_ = {bounds_.low.y, 1 / cell_m, static_cast<int>(std::ceil(size_m.y / cell_m))};

  // A counting sort. Each cell is filled from its end, so its counter is left at its start.
  first_member_.resize(static_cast<std::size_t>(x_.cells) * y_.cells + 1);
  for (const Wall& wall : walls_)
    for_cells_under(widened(wall, cell_margin_m), [&](int cell) { ++first_member_[cell]; });
  std::partial_sum(first_member_.begin(), first_member_.end(), first_member_.begin());
  members_.resize(first_member_.back());
  for (auto place = static_cast<std::uint32_t>(walls_.size()); place-- > 0;) {
    for_cells_under(widened(walls_[place], cell_margin_m), [&](int cell) { members_[--first_member_[cell]] = place; });
  }
}

// It walks the cells along the line, as far as the first wall.
float Walls::cast(Vec3d from, Vec3d to) const {
  const double enters = walls_.empty() ? 1 : bounds_.cast(from, to);
  if (!(enters < 1)) return 1;
  struct Walk {
    Walk(const Axis& axis, double from_m, double to_m, double first_share)
        : cell(axis.cell_of(from_m + (to_m - from_m) * first_share)),
          step(to_m > from_m ? 1 : -1),
          steps_left((axis.cell_of(to_m) - cell) * step) {
      if (steps_left <= 0) return;
      share_per_cell = 1 / (std::abs(to_m - from_m) * axis.cells_per_m);
      leaves = std::abs(cell + (step > 0 ? 1 : 0) - (from_m - axis.start_m) * axis.cells_per_m) * share_per_cell;
    }
    void advance() {
      cell += step;
      leaves = --steps_left > 0 ? leaves + share_per_cell : 1;
    }

    int cell, step, steps_left;
    double share_per_cell = 0;
    double leaves = 1;  ///< The share of the line at which it leaves `cell`.
  };
  Walk x(x_, from.x, to.x, enters), y(y_, from.y, to.y, enters);
  for (double nearest = 1;;) {
    for (const std::uint32_t place : walls_in(y.cell * x_.cells + x.cell)) {
      nearest = std::min(nearest, walls_[place].cast(from, to));
    }
    if (x.leaves < std::min(y.leaves, nearest)) {
      x.advance();
    } else if (y.leaves < nearest) {
      y.advance();
    } else {
      return static_cast<float>(nearest);
    }
  }
}

Vec3d Walls::pushed_out(Vec3d centre, double radius_m) const {
  for (std::size_t next = 0; next < walls_.size(); ++next) {
    std::size_t first = walls_.size();
    for_cells_under(widened({centre, centre}, radius_m), [&](int cell) {
      for (const std::uint32_t place : walls_in(cell)) {
        if (place >= next && place < first && walls_[place].pushed_out(centre, radius_m) != centre) first = place;
      }
    });
    if (first < walls_.size()) centre = walls_[first].pushed_out(centre, radius_m);
    next = first;
  }
  return centre;
}

}  // namespace fairshot::sim
