#include "tanks/playable/playable_tanks.hpp"

#include "dogfight/playable/pilots.hpp"
#include "tanks/playable/commander.hpp"

namespace fairshot::sim {
namespace {

TanksConfig read_tanks_config(const MatchSetup& setup, Options& world) {
  const TanksConfig usual;
  return {.battle = read_battle_config(usual.battle, setup, world),
          .terrain_seed = setup.seed,
          .start_radius_m = world.number("start_radius_m", usual.start_radius_m, 20, 5000),
          .hills_m = world.number("hills_m", usual.hills_m, 0, 15),
          .walls = static_cast<int>(world.whole("walls", usual.walls, 0, 500)),
          .altitude_m = world.number("altitude_m", usual.altitude_m, 100, 8000)};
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

PlayableTanks::PlayableTanks(const MatchSetup& setup, Options& world)
    : PlayableBattle(std::make_unique<Tanks>(read_tanks_config(setup, world))) {}

std::vector<std::string> PlayableTanks::bots() const { return {commander_names.begin(), commander_names.end()}; }

std::unique_ptr<Bot> PlayableTanks::make_bot(std::size_t bot, Options& options, Random random) const {
  auto commander = make_commander(game(), static_cast<CommanderKind>(bot), options, Random({random.next()}));
  return std::make_unique<TankOrFighterBot>(game(), std::move(commander),
                                            make_pilot(game().sky(), static_cast<PilotKind>(bot), options, random));
}

void PlayableTanks::describe_scenery(Scenery& scenery) const {
  PlayableBattle::describe_scenery(scenery);
  for (std::size_t type = 0; type < game().tank_types().size(); ++type) {
    // From the turret's roof, along the gun.
    scenery.looks[type].eye = [layout = game().tank_types()[type].layout](const void* state) {
      const auto& tank = *static_cast<const Tank*>(state);
      const Pose gun = layout->mount_pose(Mount::gun, tank.turret_rad, tank.gun_rad);
      return Pose{gun.to_world(layout->gun_pivot_m + Vec3f{-1.2F, 0.4F, 0.8F}), gun.orientation};
    };
  }
}

}  // namespace fairshot::sim
