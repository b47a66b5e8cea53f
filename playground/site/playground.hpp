// `fairshot play`: serves the page, and plays its matches in real time, all on one thread.
#pragma once

#include <atomic>
#include <iosfwd>

#include "describe/scenario/scenario.hpp"
#include "play/live/live_address.hpp"

namespace fairshot::playground {

struct PlaygroundSpec {
  std::string source;  ///< A game or a scenario. With none, every game is offered.
  harness::ScenarioOptions options;
  Endpoint listen{.port = 0};
  std::filesystem::path results = "results/play", models = "fairshot-models";
  std::vector<std::string> traces;
  /// With a host, its room is played in place of `source`. `token` is called for each seat.
  std::optional<harness::LiveAddress> remote_host;
  std::function<std::string()> token;
  double duration_s = std::numeric_limits<double>::infinity();
  /// Called once it listens, with an address that leads to the page once.
  std::function<void(const std::string& url)> open;
};

/// The first line of `out` is the page's address. It runs until the time is up or `stop` is set, and then ends every
/// match with its results. Returns false if a match failed or its results could not be written. Throws `InputError` if
/// it cannot start.
bool serve_playground(const PlaygroundSpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log);

}  // namespace fairshot::playground
