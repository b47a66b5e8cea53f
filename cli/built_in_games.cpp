#include "built_in_games.hpp"

#include "arcade/playable/playable_arcade.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "infantry/playable/playable_infantry.hpp"
#include "royale/playable/playable_royale.hpp"
#include "skirmish/playable/playable_skirmish.hpp"
#include "tanks/playable/playable_tanks.hpp"

namespace fairshot::cli {
namespace {

template <typename BuiltIn, typename... Rest>
GameMaker maker(std::string name, Rest... rest) {
  return {std::move(name), [rest...](const MatchSetup& setup, Options& world) -> std::unique_ptr<Playable> {
            return std::make_unique<BuiltIn>(setup, world, rest...);
          }};
}

}  // namespace

std::span<const GameMaker> built_in_games() {
  static const GameMaker games[] = {
      maker<sim::PlayableDogfight>("dogfight"),     maker<sim::PlayableInfantry>("infantry"),
      maker<sim::PlayableTanks>("tanks"),           maker<sim::PlayableArcade>("arena", "arena"),
      maker<sim::PlayableArcade>("space", "space"), maker<sim::PlayableSkirmish>("skirmish"),
      maker<sim::PlayableRoyale>("royale"),
  };
  return games;
}

}  // namespace fairshot::cli
