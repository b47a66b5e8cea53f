// Infantry in a world that interacts: vehicles, a ball, abilities and cover that changes. Each file in features/ shows
// one way to use the library, and this class only hands the callbacks to them.
#pragma once

#include "skirmish/features/radio.hpp"
#include "skirmish/trooper.hpp"

namespace fairshot::sim {

struct SkirmishConfig {
  InfantryConfig soldiers;  ///< Its map is a `SkirmishMap`, and empty is `usual_map(feature)`.
  Feature feature = Feature::all;
  Extra extra = Extra::none;
};

/// The built-in map that gives the feature what it needs: open ground, or walls.
std::string usual_map(Feature feature);

class Skirmish final : public Infantry {
 public:
  /// Throws `InputError` for a bad data file or an unknown map.
  explicit Skirmish(const SkirmishConfig& config = {});

  const SkirmishRules& rules() const { return rules_; }
  /// Null for a bullet or a swing.
  const ExplosiveFigures* explosive_of(RoundKindId kind) const;
  /// Whether a hit struck a trooper's body, and neither its shield nor a thing.
  static bool strikes_flesh(const Hit& hit, TypeId type);

  bool has_line_of_fire(Vec3d eye, Vec3d point) const override;

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  Surface surface_at(Vec3d point, Vec3d direction) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;
  void receive_message(World& world, const Message& message) override;
  void while_paused(World& world, double paused_s) override;

 private:
  Skirmish(const SkirmishConfig& config, const SkirmishMap& map);

  EntityId spawn_soldier(World& world, const Soldier& soldier, ClientId client) const override;
  void respawn_soldier(World& world, EntityId id, const Soldier& soldier) const override;
  /// Spawns the standings, and what the map has for the features in play.
  void furnish(World& world) const;
  int damage_of(const Hit& hit, bool is_flesh) const;

  SkirmishRules rules_;
  Switchboard switchboard_;
  bool furnished_ = false;
};

}  // namespace fairshot::sim
