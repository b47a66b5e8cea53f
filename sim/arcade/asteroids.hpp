#pragma once

#include <map>

#include "arcade/entities.hpp"

namespace fairshot::sim {

/// The server's side of the asteroids: they break into pieces, and return once the last piece is gone.
class AsteroidField {
 public:
  AsteroidField(const ArcadeFigures& figures, int count) : figures_(figures), families_(count) {}

  /// Makes every asteroid whole at the next `step`.
  void reset(World& world);
  void step(World& world);
  /// True if the hit broke it.
  bool hit(World& world, const EntityView& asteroid);
  /// Whether a craft at `position` would touch one.
  bool touches(const World& world, Vec3d position) const;

 private:
  /// An asteroid, and all its pieces.
  struct Family {
    int pieces = 0;
    std::optional<Tick> gone_at;
  };

  void add(World& world, std::size_t family, std::size_t size, Vec3d position);
  Vec3d home_of(std::size_t family, std::uint64_t seed) const;

  const ArcadeFigures& figures_;
  std::vector<Family> families_;
  std::map<EntityId, std::size_t> family_of_;
};

}  // namespace fairshot::sim
