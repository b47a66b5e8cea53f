#include "built_in_games.hpp"

#include "arcade/arcade.hpp"
#include "dogfight/dogfight.hpp"
#include "infantry/infantry.hpp"
#include "tanks/tanks.hpp"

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
      maker<sim::Dogfight>("dogfight"),     maker<sim::Infantry>("infantry"),     maker<sim::Tanks>("tanks"),
      maker<sim::Arcade>("arena", "arena"), maker<sim::Arcade>("space", "space"),
  };
  return games;
}

}  // namespace fairshot::cli
