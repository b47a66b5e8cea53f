#include "arcade/figures.hpp"

#include <algorithm>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

AsteroidFigures read_asteroids(const Table& table) {
  AsteroidFigures asteroids;
  asteroids.count = table.whole("count", 0, 100);
  asteroids.field_radius_m = table.number("field_radius", 1, 50000);
  asteroids.pieces = table.whole("pieces", 1, 4);
  asteroids.return_s = table.number("return_s", 0, 3600);
  for (const Table& size : table.tables("sizes", 1, 4)) {
    asteroids.sizes.push_back({size.number("radius", 1, 5000), size.whole("hits", 1, 255)});
  }
  return asteroids;
}

}  // namespace

ArcadeFigures ArcadeFigures::read(const Table& table, const Catalogue& /*catalogue*/) {
  constexpr float ticks_per_s = 60;
  ArcadeFigures game;
  game.half_size_m = Vec3d(table.vector("size", 0, 100000)) / 2;
  game.radius_m = table.number("radius", 1, 1000);
  const Vec3d half = game.half_size_m;
  if (std::min({half.x, half.y, game.flat() ? half.x : half.z}) < 4 * game.radius_m) {
    table.fail("size", "must be at least 8 times the radius each way, or have a z of 0 for a flat field");
  }
  game.top_speed_mps = game.full_thrust_mps = table.number("top_speed_per_tick", 0.01, 100) * ticks_per_s;
  if (table.has("inertia")) {
    // Adding thrust and then keeping a share, each tick, is an exponential approach to where the two balance.
    const Table inertia = table.table("inertia");
    const float kept = inertia.number("kept_per_tick", 0.01, 0.999);
    game.settling_per_s = -std::log(kept) * ticks_per_s;
    game.full_thrust_mps = inertia.number("thrust_per_tick", 0.001, 100) * kept / (1 - kept) * ticks_per_s;
  }
  game.turn_radps = radians(table.number("turn_deg_per_tick", 0.01, 30)) * ticks_per_s;
  game.shot_speed_mps = table.number("shot_speed_per_tick", 0.1, 200) * ticks_per_s;
  game.reload_s = table.number("reload_ms", 20, 30000) / 1000;
  game.shot_life_s = table.number("shot_life_s", 0.1, 30);
  game.start_radius_m = table.number("start_radius", game.radius_m, std::min(half.x, half.y) - game.radius_m);
  for (const Table& model : table.tables("models", 1, 64)) game.models.push_back(model.text("name"));
  if (table.has("asteroids")) game.asteroids = read_asteroids(table.table("asteroids"));
  return game;
}

Vec3d ArcadeFigures::inside(Vec3d position) const {
  const auto within = [&](double value, double half_m) {
    const double limit = std::max(half_m - radius_m, 0.0);
    return std::clamp(value, -limit, limit);
  };
  return {within(position.x, half_size_m.x), within(position.y, half_size_m.y), within(position.z, half_size_m.z)};
}

Vec3d ArcadeFigures::random_place(Random& random, double within_m) const {
  while (true) {
    const Vec3d place{random.uniform(-1, 1), random.uniform(-1, 1), flat() ? 0 : random.uniform(-1, 1)};
    if (dot(place, place) <= 1) return inside(place * within_m);
  }
}

}  // namespace fairshot::sim
