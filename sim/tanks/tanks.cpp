#include "tanks/tanks.hpp"

#include "dogfight/pilots.hpp"
#include "tanks/commander.hpp"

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

Terrain read_terrain(std::uint64_t seed, Options& world, double radius_m) {
  const auto hills_m = static_cast<float>(world.number("hills_m", 4, 0, 15));
  return {seed, hills_m, static_cast<int>(world.whole("walls", 24, 0, 500)), radius_m};
}

/// Plays whichever vehicle its client is given.
class TankOrFighterBot final : public SightedBot {
 public:
  TankOrFighterBot(const Tanks& game, std::unique_ptr<SightedBot> commander, std::unique_ptr<SightedBot> pilot)
      : game_(game), commander_(std::move(commander)), pilot_(std::move(pilot)) {}

  void act(const Sight& sight, void* input) override {
    auto& both = *static_cast<TanksInput*>(input);
    if (game_.is_tank(sight.self.type)) {
      commander_->act(sight, &both.tank);
    } else {
      pilot_->act(sight, &both.pilot);
    }
  }

 private:
  const Tanks& game_;
  std::unique_ptr<SightedBot> commander_, pilot_;
};

}  // namespace

Tanks::Tanks(const MatchSetup& setup, Options& world)
    : Tanks(setup, world, world.number("start_radius_m", 200, 20, 5000)) {}

Tanks::Tanks(const MatchSetup& setup, Options& world, double radius_m)
    : Battle("tanks", tanks_input_record(), read_terrain(setup.seed, world, radius_m), 10, setup, world),
      tank_types_(catalogue().all<TankType>()),
      radius_m_(radius_m),
      sky_{.battle = *this,
           .airframes = catalogue().all<Airframe>(),
           .first_type = tank_types_.size(),
           .centre = {0, 0, world.number("altitude_m", 500, 100, 8000)},
           .start_radius_m = radius_m + 1000} {
  for (const TankType& type : tank_types_) add_model(std::make_unique<TankModel>(*this, type, radius_m));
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

std::vector<std::string> Tanks::bots() const { return {commander_names.begin(), commander_names.end()}; }

std::unique_ptr<Bot> Tanks::make_bot(std::size_t bot, Options& options, Random random) const {
  auto commander = make_commander(*this, static_cast<CommanderKind>(bot), options, Random({random.next()}));
  return std::make_unique<TankOrFighterBot>(*this, std::move(commander),
                                            make_pilot(sky_, static_cast<PilotKind>(bot), options, random));
}

}  // namespace fairshot::sim
