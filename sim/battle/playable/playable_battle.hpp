// What the harness needs of any `Battle`: its options and its exhibits.
#pragma once

#include "battle/battle.hpp"
#include "playable/playable_sim.hpp"
#include "playable/round_sheet.hpp"

namespace fairshot::sim {

/// `usual` holds the defaults.
BattleConfig read_battle_config(const BattleConfig& usual, const MatchSetup& setup, Options& world);
StrikeOutcome shown_outcome(const Battle& battle, const Hit& hit, TypeId type, const Vehicle& vehicle);
void describe_battlefield(const Battle& battle, Scenery& scenery);
void trace_strike(const Battle& battle, const Hit& hit, TypeId type, const Vehicle& vehicle, HitPath& path);
/// Adds the vehicle's speed, and warns of fire or of the first of `system_names` that has failed.
void describe_vehicle_hud(const Vehicle& vehicle, std::span<const std::string_view> system_names, HudReadout& hud);
/// The buttons for a fire and for giving up, whose fields' names start with `prefix`.
void add_crew_buttons(const std::string& prefix, ControlScheme& scheme);

/// A vehicle's place in `vehicles()` is its type.
template <typename BattleType>
class PlayableBattle : public PlayableSim<BattleType> {
 public:
  using PlayableSim<BattleType>::PlayableSim;

  std::vector<std::string> vehicles() const override { return names_of(this->description().types); }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    return static_cast<std::uint8_t>(shown_outcome(this->game(), hit, type, *static_cast<const Vehicle*>(state)));
  }
  void describe_round(RoundKindId kind, RoundSheet& sheet) const override { describe(this->game().round(kind), sheet); }
  void describe_scenery(Scenery& scenery) const override { describe_battlefield(this->game(), scenery); }
  void trace_hit(const Hit& hit, TypeId type, const void* state, HitPath& path) const override {
    trace_strike(this->game(), hit, type, *static_cast<const Vehicle*>(state), path);
  }
  void describe_entity(const EntityView& entity, EntityBadge& badge) const override {
    badge.model = entity.type;
    badge.team = entity.as<Vehicle>().team;
  }
};

}  // namespace fairshot::sim
