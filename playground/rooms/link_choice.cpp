#include "rooms/link_choice.hpp"

#include "messages/errors.hpp"

namespace fairshot::playground {
namespace {

void set_loss(harness::PathSpec& path, double loss) {
  path.loss = loss;
  path.loss_in_burst = 1;
  path.loss_between_bursts = 0;
  // Shorter runs could not lose that much.
  if (path.burst_packets > 0) path.burst_packets = std::max(path.burst_packets, loss / (1 - loss));
}

}  // namespace

Traces read_traces(std::span<const std::string> files) {
  Traces traces;
  for (const std::string& file : files) {
    const harness::LinkSetting setting{"trace", file, "--trace"};
    const std::string name = std::filesystem::path(file).filename().string();
    if (name.empty() || !traces.emplace(name, harness::make_link_spec({&setting, 1})).second) {
      throw InputError("--trace " + file + ": each trace needs a file with a name of its own");
    }
  }
  return traces;
}

void LinkChoice::change(const LinkRequest& request, const Traces& traces) {
  if (request.trace && !request.trace->empty()) {
    const auto found = traces.find(*request.trace);
    if (found == traces.end()) throw InputError("there is no such trace; give its file with --trace");
    *this = {found->second, "", found->first};
  } else if (request.preset && !request.preset->empty()) {
    const harness::LinkSetting setting{"preset", *request.preset, "the page"};
    *this = {harness::make_link_spec({&setting, 1}), *request.preset};
  } else if (request.preset || request.trace) {
    *this = {};
  }
  if (request.rtt_ms || request.jitter_ms || request.loss) preset.clear();
  if (request.rtt_ms || request.jitter_ms) trace.clear();
  for (harness::PathSpec* path : {&spec.up, &spec.down}) {
    if ((request.rtt_ms || request.jitter_ms) && path->trace) {
      path->delay_ms = requested_figures(*path).delay_ms;
      path->trace.reset();
    }
    if (request.rtt_ms) path->delay_ms = *request.rtt_ms / 2;
    if (request.jitter_ms) path->jitter_ms = *request.jitter_ms;
    if (request.loss) set_loss(*path, *request.loss);
  }
}

Json LinkChoice::json() const {
  const harness::PathFigures up = requested_figures(spec.up), down = requested_figures(spec.down);
  return {{"preset", preset},
          {"trace", trace},
          {"rttMs", up.delay_ms + down.delay_ms},
          {"jitterMs", (up.jitter_ms + down.jitter_ms) / 2},
          {"loss", (up.loss + down.loss) / 2}};
}

}  // namespace fairshot::playground
