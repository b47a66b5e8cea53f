#include "arcade/asteroids.hpp"

#include "rules/sides.hpp"

namespace fairshot::sim {

void AsteroidField::reset(World& world) {
  for (const auto& [id, family] : family_of_) world.remove(id);
  family_of_.clear();
  families_.assign(families_.size(), {});
}

void AsteroidField::step(World& world) {
  const Moment moment = world.moment();
  for (std::size_t family = 0; family < families_.size(); ++family) {
    const auto [pieces, gone_at] = families_[family];
    if (pieces == 0 && (!gone_at || moment.tick - *gone_at >= ticks_in(figures_.asteroids.return_s, moment))) {
      add(world, family, 0, home_of(family, world.seed()));
    }
  }
}

bool AsteroidField::hit(World& world, const EntityView& asteroid) {
  auto& state = *world.edit_as<Prop>(asteroid.id);
  if (--state.hits_left > 0) return false;
  const Vec3d centre = state.position;
  const std::size_t size = asteroid.type - first_asteroid_type;
  const std::size_t family = family_of_.extract(asteroid.id).mapped();
  world.remove(asteroid.id);
  --families_[family].pieces;
  families_[family].gone_at = world.moment().tick;

  const AsteroidFigures& figures = figures_.asteroids;
  if (size + 1 == figures.sizes.size()) return true;
  // The pieces lie within the old outline, where no craft can be.
  const double spread_m = std::max(figures.sizes[size].radius_m - figures.sizes[size + 1].radius_m, 0.0F);
  for (int piece = 0; piece < figures.pieces; ++piece) {
    const Vec3f bearing = ring_bearing(piece, figures.pieces, world.seed() + asteroid.id.value());
    add(world, family, size + 1, figures_.inside(centre + Vec3d(bearing) * spread_m));
  }
  return true;
}

bool AsteroidField::touches(const World& world, Vec3d position) const {
  return std::any_of(world.entities().begin(), world.entities().end(), [&](const EntityView& entity) {
    if (entity.type < first_asteroid_type) return false;
    const float reach_m = figures_.radius_m + figures_.asteroids.sizes[entity.type - first_asteroid_type].radius_m;
    const Vec3d offset = entity.as<Prop>().position - position;
    return dot(offset, offset) < reach_m * reach_m;
  });
}

void AsteroidField::add(World& world, std::size_t family, std::size_t size, Vec3d position) {
  const Prop asteroid{position, static_cast<std::uint8_t>(figures_.asteroids.sizes[size].hits)};
  const EntityId id = world.spawn(static_cast<TypeId>(first_asteroid_type + size), &asteroid);
  if (!id) return;
  family_of_[id] = family;
  ++families_[family].pieces;
}

Vec3d AsteroidField::home_of(std::size_t family, std::uint64_t seed) const {
  // Clear of the ring where craft start, if the field has room for that.
  const double clearance_m = figures_.asteroids.sizes[0].radius_m + 4 * figures_.radius_m;
  Random random({seed, Random::key("asteroid"), family});
  Vec3d home;
  for (int attempt = 0; attempt < 100; ++attempt) {
    home = figures_.random_place(random, figures_.asteroids.field_radius_m);
    if (std::hypot(std::hypot(home.x, home.y) - figures_.start_radius_m, home.z) > clearance_m) break;
  }
  return home;
}

}  // namespace fairshot::sim
