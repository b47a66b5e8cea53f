#include "harness/cli/built_in_games.hpp"

#include "harness/support/input_error.hpp"
#include "sim/arcade/arcade.hpp"
#include "sim/dogfight/dogfight.hpp"
#include "sim/infantry/infantry.hpp"
#include "sim/tanks/tanks.hpp"

namespace fairshot::cli {
namespace {

template <typename BuiltIn, typename... Rest>
GameMaker maker(std::string name, Rest... rest) {
  return {std::move(name), [rest...](const MatchSetup& setup, Options& world) -> std::unique_ptr<Playable> {
            try {
              return std::make_unique<BuiltIn>(setup, world, rest...);
            } catch (const sim::DataError& error) {
              throw harness::InputError(error.what());
            }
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
