#include "battle/playable/playable_battle.hpp"

#include <algorithm>

#include "playable/data_option.hpp"

namespace fairshot::sim {
namespace {

Scenery::Look look_of(const Layout& layout) {
  Scenery::Look look;
  for (std::size_t place = 0; place < layout.skins.size(); ++place) {
    look.part_names.push_back(layout.skins[place].name);
    if (look.canopy || !layout.skins[place].material->name.ends_with("glass")) continue;
    const Part& canopy = layout.hull[place];
    look.canopy = static_cast<std::uint16_t>(place);
    look.eye_m = canopy.centre + Vec3f{-0.3F * canopy.half_box_m().x, 0, 0.6F * canopy.half_box_m().z};
  }
  for (const Solid& solid : layout.solids) {
    look.innards.push_back({solid.name, solid.shape, static_cast<std::uint16_t>(solid.carrier)});
  }
  return look;
}

/// Of the solids or the skins whose module took damage.
std::vector<std::uint16_t> harmed_places(const auto& pieces, const Harm& harm) {
  std::vector<std::uint16_t> places;
  for (std::size_t place = 0; place < pieces.size(); ++place) {
    const std::uint8_t module = pieces[place].module;
    if (module != no_module && harm.damage[module] > 0) places.push_back(static_cast<std::uint16_t>(place));
  }
  return places;
}

}  // namespace

BattleConfig read_battle_config(const BattleConfig& usual, const MatchSetup& setup, Options& world) {
  return {.catalogue = read_catalogue(world),
          .wind_mps = Vec3f(world.vector("wind", Vec3d(usual.wind_mps), 60)),
          .respawn_s = world.number("respawn_s", usual.respawn_s, 0, 1e6),
          .friendly_fire = world.flag("friendly_fire", usual.friendly_fire),
          .lethal = setup.lethal};
}

StrikeOutcome shown_outcome(const Battle& battle, const Hit& hit, TypeId type, const Vehicle& vehicle) {
  if (!vehicle.alive) return StrikeOutcome::none;
  return battle.strike_vehicle(hit, type, vehicle, battle.shown_health(type, vehicle)).outcome;
}

void describe_battlefield(const Battle& battle, Scenery& scenery) {
  scenery.ground = {Terrain::cell_m, Terrain::cells, battle.terrain().heights_m()};
  show_walls(battle.terrain().walls(), scenery);
  for (std::size_t type = 0; type < battle.description().types.size(); ++type) {
    scenery.looks[type] = look_of(battle.model(static_cast<TypeId>(type)).layout());
  }
  scenery.outcome_names.assign(strike_outcome_names.begin(), strike_outcome_names.end());
}

void trace_strike(const Battle& battle, const Hit& hit, TypeId type, const Vehicle& vehicle, HitPath& path) {
  const Layout& layout = battle.model(type).layout();
  const ModulePoints health = battle.shown_health(type, vehicle);
  Trace trace;
  const Harm harm = battle.strike_vehicle(hit, type, vehicle, health, &trace).harm;
  for (const TraceLine& line : trace.lines) {
    path.lines.push_back({static_cast<HitPath::Line::Of>(line.of), line.from, line.to});
  }
  for (const TraceStep& step : trace.steps) {
    path.notes.push_back(describe_step(step));
    if (step.event <= TraceStep::Event::stopped) path.plates.push_back(step.point);
    if (step.event == TraceStep::Event::burst)
      path.burst = {step.point, battle.round(hit.kind).warhead.charge->blast.radius_m};
  }
  std::ranges::move(describe_harm(layout, health, harm), std::back_inserter(path.notes));
  path.harmed = harmed_places(layout.solids, harm);
  path.harmed_parts = harmed_places(layout.skins, harm);
}

void describe_vehicle_hud(const Vehicle& vehicle, std::span<const std::string_view> system_names, HudReadout& hud) {
  double fitness = 0;
  for (std::size_t system = 0; system < system_names.size(); ++system) {
    fitness += vehicle.damage.fitness(system) / static_cast<double>(system_names.size());
    if (vehicle.damage.fitness(system) == 0 && hud.notice.empty())
      hud.notice = std::string(system_names[system]) + " destroyed";
  }
  if (vehicle.damage.on_fire()) hud.notice = "On fire";
  hud.gauges.push_back({"Condition", std::round(100 * fitness), 100, "%"});
  hud.gauges.push_back({"Speed", std::round(3.6 * length(vehicle.velocity_mps)), 0, "km/h"});
}

void add_crew_buttons(const std::string& prefix, ControlScheme& scheme) {
  scheme.buttons.push_back({"Extinguish", {"KeyE"}, {prefix + "extinguish"}, ControlScheme::west});
  scheme.buttons.push_back({"Respawn", {"KeyJ"}, {prefix + "respawn"}, ControlScheme::north, false});
}

}  // namespace fairshot::sim
