#include "tanks/tanks.hpp"

namespace fairshot::sim {
namespace {

Record tanks_input_record() {
  std::vector<Field> fields = pilot_input_record().fields;
  for (Field each : tank_input_record().fields) {
    each.offset += offsetof(TanksInput, tank);
    fields.push_back(each);
  }
  return record<TanksInput>(std::move(fields));
}

}  // namespace

Tanks::Tanks(const TanksConfig& config)
    : Battle("tanks", tanks_input_record(),
             Terrain(config.terrain_seed, static_cast<float>(config.hills_m), config.walls, config.start_radius_m),
             config.battle),
      tank_types_(catalogue().all<TankType>()),
      radius_m_(config.start_radius_m),
      sky_{.battle = *this,
           .airframes = catalogue().all<Airframe>(),
           .first_type = tank_types_.size(),
           .centre = {0, 0, config.altitude_m},
           .start_radius_m = radius_m_ + 1000} {
  for (const TankType& type : tank_types_) add_model(std::make_unique<TankModel>(*this, type, radius_m_));
  add_fighters(*this, sky_);
}

void Tanks::step_world(World& world) {
  Battle::step_world(world);
  const std::span<const EntityView> entities = world.entities();
  for (auto a = entities.begin(); a != entities.end(); ++a) {
    if (!is_tank(a->type)) continue;
    for (auto b = a + 1; b != entities.end(); ++b) {
      if (!is_tank(b->type)) continue;
      const DriveFigures &a_figures = tank_types_[a->type].drive, &b_figures = tank_types_[b->type].drive;
      const Vec3d gap = a->as<Tank>().position - b->as<Tank>().position;
      if (length(Vec3d{gap.x, gap.y, 0}) > a_figures.half_length_m + b_figures.half_length_m) continue;
      Tank first = a->as<Tank>(), second = b->as<Tank>();
      if (!collide(first, a_figures, second, b_figures)) continue;
      *world.edit_as<Tank>(a->id) = first;
      *world.edit_as<Tank>(b->id) = second;
    }
  }
}

}  // namespace fairshot::sim
