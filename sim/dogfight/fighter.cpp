#include "dogfight/fighter.hpp"

namespace fairshot::sim {
namespace {

class Fighter final : public VehicleModel {
 public:
  Fighter(const Sky& sky, const Airframe& airframe, RoundKindId kind) : sky_(sky), airframe_(airframe), kind_(kind) {}

  EntityType entity_type() const override { return aircraft_type(airframe_); }
  const Layout& layout() const override { return *airframe_.layout; }

  void step(Step& step, std::span<const StepItem> items) const override {
    for (std::size_t first = 0; first < items.size(); first += max_fliers)
      step_together(step, items.subspan(first, std::min(max_fliers, items.size() - first)));
  }

  Requests requests(const void* input) const override {
    const auto& controls = *static_cast<const PilotInput*>(input);
    return {controls.respawn > 0, controls.extinguish > 0};
  }

  Fitness fitness(const ModulePoints& health) const override {
    using enum ModuleRole;
    const auto of = [&](ModuleRole role) { return efficiency(layout(), health, role); };
    return {of(engine) * (1 + of(radiator)) / 2, of(left_wing), of(right_wing), std::min(of(tail), of(controls)), 1, 1};
  }

  void launch(Vehicle& vehicle, const PlayerStart& player, Vec3f bearing) const override {
    // The ring grows to keep wing tips apart, and everyone passes to one side of its middle.
    constexpr double spacing_m = 40;
    const double radius_m = std::max(sky_.start_radius_m, player.expected * spacing_m / (2 * pi));
    auto& aircraft = static_cast<Aircraft&>(vehicle) = {};
    aircraft.position = player.spawn.value_or(sky_.centre + Vec3d(bearing) * radius_m);
    Vec3f heading = Vec3f(sky_.centre - aircraft.position);
    heading.z = 0;
    if (!player.spawn) heading += cross(up_axis, heading) * 0.3F;
    aircraft.orientation = facing(heading);
    aircraft.velocity_mps =
        rotate(aircraft.orientation, forward_axis) * sky_.start_speed_mps + sky_.battle.surroundings().wind_mps;
  }

  void respawn(World& world, EntityId id, const Vehicle& launched) const override {
    world.respawn(id, static_cast<const Aircraft&>(launched));
  }

  bool has_crashed(const Vehicle& vehicle) const override {
    constexpr double touching_m = 0.01;
    const Vec3d below = vehicle.position - Vec3d{0, 0, touching_m};
    return vehicle.velocity_mps == Vec3f{} || sky_.battle.cast_world(vehicle.position, below) < 1;
  }
  bool has_strayed(const Vehicle& vehicle) const override { return length(vehicle.position) > 0.99 * aircraft_range_m; }

 private:
  void step_together(Step& step, std::span<const StepItem> items) const {
    std::array<Flier, max_fliers> fliers;
    std::array<std::optional<Aircraft>, max_fliers> firing_from;
    for (std::size_t i = 0; i < items.size(); ++i) {
      auto& aircraft = items[i].as<Aircraft>();
      fliers[i] = {&aircraft, ground_z_m(aircraft)};
      const PilotInput* input = aircraft.alive ? items[i].input_as<PilotInput>() : nullptr;
      if (input != nullptr) hold_controls(aircraft, *input);
      if (!aircraft.alive) hold_controls(aircraft, {.stick = {1, -1, 0}, .throttle = 0});
      if (input != nullptr && input->trigger && !items[i].guessed) firing_from[i] = aircraft;
    }
    fly_aircraft(std::span(fliers).first(items.size()), airframe_.flight, sky_.battle.surroundings().wind_mps,
                 step.dt_s);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (firing_from[i]) fire_guns(airframe_, kind_, *firing_from[i], items[i], step);
    }
  }

  float ground_z_m(const Vehicle& vehicle) const {
    const Terrain& terrain = sky_.battle.terrain();
    return vehicle.position.z < terrain.top_m() ? static_cast<float>(terrain.height_m(vehicle.position)) : 0;
  }

  const Sky& sky_;
  const Airframe& airframe_;
  RoundKindId kind_;
};

}  // namespace

void add_fighters(Battle& battle, const Sky& sky) {
  for (const Airframe& airframe : sky.airframes) {
    const RoundKindId kind = battle.add_round(airframe.name + "/" + airframe.gun->name, *airframe.gun->round, false);
    battle.add_model(std::make_unique<Fighter>(sky, airframe, kind));
  }
}

}  // namespace fairshot::sim
