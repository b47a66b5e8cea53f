#include "data/hull.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {

Part read_part(const Table& table, std::uint16_t id) {
  constexpr std::array<std::string_view, 3> shape_names = {"box", "sphere", "capsule"};
  constexpr double smallest_m = 0.001, largest_m = 100;
  const auto shape = static_cast<Shape>(table.choice("shape", shape_names));
  const Vec3f centre = table.vector("centre_m", -largest_m, largest_m);
  const Vec3f turn = table.vector("turn_deg", -180, 180, Vec3f{}) * radians(1);
  const Quat orientation =
      Quat::about({0, 0, 1}, turn.z) * Quat::about({0, 1, 0}, turn.y) * Quat::about({1, 0, 0}, turn.x);
  if (shape == Shape::box) return Part::box(id, centre, table.vector("size_m", smallest_m, largest_m) / 2, orientation);
  const float radius_m = table.number("radius_m", smallest_m, largest_m);
  if (shape == Shape::sphere) return Part::sphere(id, centre, radius_m);
  return Part::capsule(id, centre, table.number("length_m", smallest_m, largest_m) / 2, radius_m, orientation);
}

}  // namespace fairshot::sim
