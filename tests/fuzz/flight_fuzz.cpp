// Any bytes are a replay of a flight recording or an InputError, with the game that the seed played and without it.
#include "infantry/playable/playable_infantry.hpp"
#include "messages/errors.hpp"
#include "replay/replay.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot;
  static const GameMaker infantry{"infantry", [](const MatchSetup& setup, Options& world) {
                                    return std::make_unique<sim::PlayableInfantry>(setup, world);
                                  }};
  for (const std::size_t games : {0, 1}) {
    try {
      reports::read_flight_replay({reinterpret_cast<const char*>(data), size}, "input", {&infantry, games});
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
