// Any bytes are a trace or a netem string that can be played, or are refused as bad input.
#include <array>
#include <cmath>
#include <cstdlib>

#include "messages/errors.hpp"
#include "network/links/link.hpp"
#include "network/links/replay.hpp"

namespace {

using namespace fairshot::harness;

void play(const LinkSpec& spec) {
  Link link(spec, 1, 0);
  for (int step = 0; step < 20; ++step) {
    const double now_s = step * 0.05;
    for (const Direction direction : {Direction::up, Direction::down}) {
      link.send(direction, now_s, std::array<std::byte, 40>{});
      if (!(link.next_arrival_s(direction) >= now_s)) std::abort();
      while (link.receive(direction, now_s + 0.05)) {
      }
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  try {
    // Half the inputs have no options.
    const std::array<TraceOptions, 4> options{{{}, {}, {.column = "2", .unit = "us"}, {.host = "a", .gaps = "loss"}}};
    const Trace trace = parse_trace(text, "fuzz", options.at(size % 4));
    if (!trace.spans_ms.empty() && trace.spans_ms.size() != trace.delays_ms.size()) std::abort();
    LinkSpec spec;
    spec.up.trace = make_replay(trace, {Direction::up});
    spec.down.trace = make_replay(trace, {Direction::down});
    play(spec);
  } catch (const fairshot::InputError&) {
  }
  try {
    play(make_link_spec(std::array{LinkSetting{"netem", text}}));
  } catch (const fairshot::InputError&) {
  }
  return 0;
}
