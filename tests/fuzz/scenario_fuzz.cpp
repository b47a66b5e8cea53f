// A scenario is read or refused, and nothing else. The input's last line is also given as a --set.
#include <cstdlib>

#include "describe/scenario/fingerprints.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "messages/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fairshot;
  static const GameMaker dogfight{"dogfight", [](const MatchSetup& setup, Options& world) -> std::unique_ptr<Playable> {
                                    return std::make_unique<sim::PlayableDogfight>(setup, world);
                                  }};
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  // With no slash or escape, a base or a trace can only name a file in a folder that does not exist.
  if (input.find_first_of("/\\") != std::string_view::npos) return 0;
  const std::size_t last_line = input.rfind('\n') + 1;
  harness::ScenarioOptions options{.games = {&dogfight, 1}};
  if (last_line < size && input.find("trace", last_line) == std::string_view::npos) {
    options.sets.emplace_back(input.substr(last_line));
  }
  try {
    const std::vector<harness::Case> cases = parse_cases(input.substr(0, last_line), "absent/s.toml", options);
    if (cases.empty() || suite_hash(cases).empty()) std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
