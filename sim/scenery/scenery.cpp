// What each game shows in a replay. None of it affects play.
#include <algorithm>

#include "arcade/arcade.hpp"
#include "fairshot/exhibits.hpp"
#include "infantry/infantry.hpp"
#include "rules/angles.hpp"
#include "tanks/tanks.hpp"

namespace fairshot::sim {
namespace {

void show_walls(const Walls& walls, Scenery& scenery) {
  for (const Wall& wall : walls.all()) scenery.blocks.push_back({{wall.centre()}, Vec3f(wall.high - wall.low) / 2.0F});
}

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

void Battle::describe_scenery(Scenery& scenery) const {
  scenery.ground = {Terrain::cell_m, Terrain::cells, terrain_.heights_m()};
  show_walls(terrain_.walls(), scenery);
  for (std::size_t type = 0; type < models_.size(); ++type) scenery.looks[type] = look_of(models_[type]->layout());
  scenery.outcome_names.assign(strike_outcome_names.begin(), strike_outcome_names.end());
}

void Battle::trace_hit(const Hit& hit, TypeId type, const void* state, HitPath& path) const {
  const auto& vehicle = *static_cast<const Vehicle*>(state);
  const Layout& layout = model(type).layout();
  const ModulePoints health = shown_health(type, vehicle);
  Trace trace;
  const Harm harm = strike_vehicle(hit, type, vehicle, health, &trace).harm;
  for (const TraceLine& line : trace.lines) {
    path.lines.push_back({static_cast<HitPath::Line::Of>(line.of), line.from, line.to});
  }
  for (const TraceStep& step : trace.steps) {
    path.notes.push_back(describe_step(step));
    if (step.event <= TraceStep::Event::stopped) path.plates.push_back(step.point);
    if (step.event == TraceStep::Event::burst)
      path.burst = {step.point, round(hit.kind).warhead.charge->blast.radius_m};
  }
  std::ranges::move(describe_harm(layout, health, harm), std::back_inserter(path.notes));
  path.harmed = harmed_places(layout.solids, harm);
  path.harmed_parts = harmed_places(layout.skins, harm);
}

void Tanks::describe_scenery(Scenery& scenery) const {
  Battle::describe_scenery(scenery);
  for (std::size_t type = 0; type < tank_types_.size(); ++type) {
    // From the turret's roof, along the gun.
    scenery.looks[type].eye = [layout = tank_types_[type].layout](const void* state) {
      const auto& tank = *static_cast<const Tank*>(state);
      const Pose gun = layout->mount_pose(Mount::gun, tank.turret_rad, tank.gun_rad);
      return Pose{gun.to_world(layout->gun_pivot_m + Vec3f{-1.2F, 0.4F, 0.8F}), gun.orientation};
    };
  }
}

void Infantry::describe_scenery(Scenery& scenery) const {
  scenery.ground.emplace();
  scenery.field_half_size_m = {map_.half_x_m, map_.half_y_m, 0};
  show_walls(map_.walls, scenery);
  scenery.looks[0].part_names = {"head", "torso", "legs"};
  scenery.looks[0].eye = [this](const void* state) {
    const auto& soldier = *static_cast<const Soldier*>(state);
    return Pose{{0, 0, figures_.eye_height_m(soldier.crouch)},
                facing(direction_of({soldier.pitch_rad, soldier.yaw_rad}))};
  };
  scenery.outcome_names = {"no wound", "body wound", "head wound", "fatal"};
}

void Arcade::describe_scenery(Scenery& scenery) const {
  scenery.field_half_size_m = figures_.half_size_m;
  scenery.looks[extra_life_type].marker_radius_m = figures_.radius_m / 2;
  scenery.outcome_names = {"harmless", "chipped", "destroyed"};
  if (!figures_.flat()) {
    scenery.looks[craft_type].canopy = 0;
    return;
  }
  // Below the hulls, which are whole spheres about z = 0.
  scenery.ground = {400, 1, {-static_cast<float>(figures_.radius_m)}};
  // A tank's heading is no part of its pose.
  scenery.looks[craft_type].eye = [height_m = figures_.radius_m / 2](const void* state) {
    return Pose{{0, 0, height_m}, static_cast<const Craft*>(state)->orientation};
  };
}

}  // namespace fairshot::sim
