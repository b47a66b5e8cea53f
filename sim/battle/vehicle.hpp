// What aircraft and tanks have in common: the start of their state, and what a battle asks of each type.
#pragma once

#include "damage/condition.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {

/// How well each of a vehicle's systems works, from 0 to 1. Its type says what they are.
using Fitness = std::array<float, 6>;

/// All that clients learn of a vehicle's damage, as one field that costs next to nothing while it stays the same.
/// The health of its modules stays on the server.
struct ShownDamage {
  static ShownDamage of(const Layout& layout, const Condition& condition, const Fitness& fitness);

  bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  bool on_fire() const { return (words[3] & fire_bit) != 0; }
  bool is_destroyed(std::size_t module) const { return (words[module / 16] >> module % 16 & 1) != 0; }
  /// In fifteenths. Only a system that is whole gives 1, and only one that is destroyed gives 0.
  float fitness(std::size_t system) const {
    return static_cast<float>(15 - (words[2 + system / 4] >> system % 4 * 4 & 15)) / 15;
  }

  static constexpr std::uint16_t fire_bit = 1 << 8;
  /// A bit for each destroyed module, four for what each system has lost, and one for fire.
  std::array<std::uint16_t, 4> words{};
};

struct Vehicle {
  Vec3d position;
  Quat orientation;
  Vec3f velocity_mps;
  ShownDamage damage;
  std::uint16_t team = 0;
  bool alive = true;
  std::uint8_t extinguishers = 0;

  Pose pose() const { return {position, orientation}; }
};

/// A type's own fields, which include the first three members of `Vehicle`, and those for the rest.
std::vector<Field> with_vehicle_fields(std::vector<Field> fields);

/// Presses that the server acts on.
struct Requests {
  bool respawn = false, extinguish = false;
};

/// One type of vehicle. Each state derives from `Vehicle`.
class VehicleModel {
 public:
  virtual ~VehicleModel() = default;

  virtual EntityType entity_type() const = 0;
  virtual const Layout& layout() const = 0;
  virtual void step(Step& step, std::span<const StepItem> items) const = 0;
  /// `parts` comes as the hull at rest.
  virtual void pose_hull(const Vehicle& /*vehicle*/, std::span<Part> /*parts*/) const {}
  virtual Requests requests(const void* input) const = 0;
  virtual Fitness fitness(const ModulePoints& health) const = 0;

  /// Sets the whole state for a start, in the direction `bearing` from the middle of the battle.
  virtual void launch(Vehicle& vehicle, const PlayerStart& player, Vec3f bearing) const = 0;
  /// `World::respawn` with the whole of the type's own state.
  virtual void respawn(World& world, EntityId id, const Vehicle& launched) const = 0;
  virtual bool has_crashed(const Vehicle& /*vehicle*/) const { return false; }
  /// Whether it nears the end of the range in which its position can be sent.
  virtual bool has_strayed(const Vehicle& vehicle) const = 0;
};

}  // namespace fairshot::sim
