#include "dogfight/playable/playable_dogfight.hpp"

#include "dogfight/playable/pilots.hpp"

namespace fairshot::sim {
namespace {

DogfightConfig read_dogfight_config(const MatchSetup& setup, Options& world) {
  const DogfightConfig usual;
  return {.battle = read_battle_config(usual.battle, setup, world),
          .centre = {world.number("centre_x_m", usual.centre.x, -5e5, 5e5),
                     world.number("centre_y_m", usual.centre.y, -5e5, 5e5),
                     world.number("altitude_m", usual.centre.z, 100, 8000)},
          .start_radius_m = world.number("start_radius_m", usual.start_radius_m, 50, 20000),
          .start_speed_mps = world.number("start_speed_mps", usual.start_speed_mps, 50, 250)};
}

}  // namespace

PlayableDogfight::PlayableDogfight(const MatchSetup& setup, Options& world)
    : PlayableBattle(std::make_unique<Dogfight>(read_dogfight_config(setup, world))) {}

std::vector<std::string> PlayableDogfight::bots() const { return {pilot_names.begin(), pilot_names.end()}; }

std::unique_ptr<Bot> PlayableDogfight::make_bot(std::size_t bot, Options& options, Random random) const {
  return make_pilot(game().sky(), static_cast<PilotKind>(bot), options, random);
}

}  // namespace fairshot::sim
