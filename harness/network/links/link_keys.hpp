// The keys of a `link` table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "network/links/link_spec.hpp"

namespace fairshot::harness {

/// Where a key may stand: in the link or in a phase, and there for both ways or below `up` or `down`.
enum KeyPlaces : std::uint8_t {
  in_link = 1,
  in_phase = 2,
  for_both_ways = 4,
  for_one_way = 8,
  any_way = for_both_ways | for_one_way,
  anywhere = in_link | in_phase | any_way,
};

struct KeyRule {
  std::string_view name;
  int places;
  std::string_view help;
  double min = 0, max = 0;  ///< Of a number.
  double PathSpec::*field = nullptr;
  double field_share = 1;     ///< How much of the value each direction takes.
  bool zero_is_none = false;  ///< 0 is allowed too, and turns the key off.
};

// clang-format off
inline constexpr std::array<KeyRule, 32> link_key_rules{{
  {"rtt_ms", anywhere & ~for_one_way, "mean round-trip time, half each way", 0, 60'000, &PathSpec::delay_ms, 0.5},
  {"delay_ms", anywhere & ~for_both_ways, "mean delay of one direction", 0, 30'000, &PathSpec::delay_ms},
  {"jitter_ms", anywhere, "standard deviation of the delay, each way", 0, 10'000, &PathSpec::jitter_ms},
  {"jitter_shape", in_link | any_way, "normal, pareto or uniform"},
  {"jitter_correlation", anywhere, "between successive delays", 0, 0.999, &PathSpec::jitter_correlation},
  {"reorder", in_link | any_way, "whether jitter may reorder packets"},
  {"hold_back", in_link | any_way, "whether a packet waits for a slower one before it"},
  {"overtake", anywhere, "share of packets that skip the delay", 0, 1, &PathSpec::overtake},
  {"loss", anywhere, "share of packets lost, each way", 0, 1, &PathSpec::loss},
  {"burst_packets", anywhere, "mean length of a run of losses, in packets", 1, 1e6, &PathSpec::burst_packets, 1, true},
  {"burst_ms", anywhere, "mean length of a run of losses, in time", 1, 600'000, &PathSpec::burst_ms, 1, true},
  {"loss_in_burst", anywhere, "share of packets lost during a burst", 0, 1, &PathSpec::loss_in_burst},
  {"loss_between_bursts", anywhere, "share of packets lost outside bursts", 0, 1, &PathSpec::loss_between_bursts},
  {"duplicate", anywhere, "share of packets that arrive twice", 0, 1, &PathSpec::duplicate},
  {"corrupt", anywhere, "share of packets with a bit flipped", 0, 1, &PathSpec::corrupt},
  {"rate_kbps", anywhere, "rate limit, headers included; 0 for none", 0, 1e9, &PathSpec::rate_kbps},
  {"queue_packets", anywhere, "room in the queue at a rate limit", 1, 1e6, &PathSpec::queue_packets},
  {"queue_ms", anywhere, "backlog at which that queue drops; 0 for none", 0, 60'000, &PathSpec::queue_ms},
  {"trace", in_link | any_way, "a file of measurements to replay"},
  {"trace_interval_ms", in_link | any_way, "time between the trace's probes", 0.001, 3'600'000},
  {"trace_column", in_link | any_way, "the trace's column of delays"},
  {"trace_unit", in_link | any_way, "the unit of those delays: ns, us, ms or s"},
  {"trace_host", in_link | any_way, "the host to replay, of a trace that has several"},
  {"trace_gaps", in_link | any_way, "what a table's missing rows and empty cells are: loss or ignore"},
  {"netem", in_link | any_way, "arguments of tc-netem, for each direction"},
  {"preset", in_link | for_both_ways, "fibre, wifi, lte, starlink or intercontinental"},
  {"at_s", in_phase | for_both_ways, "when a phase starts", 0, 1e7},
  {"for_s", in_phase | for_both_ways, "how long a phase lasts", 0.001, 1e7},
  {"every_s", in_phase | for_both_ways, "the period at which a phase repeats", 0.001, 1e7},
  {"outage", in_phase | any_way, "a phase loses every packet"},
  {"extra_rtt_ms", in_phase | for_both_ways, "what a phase adds to the round trip", 0, 60'000, &PathSpec::extra_delay_ms, 0.5},
  {"extra_delay_ms", in_phase | for_one_way, "what a phase adds to one direction", 0, 30'000, &PathSpec::extra_delay_ms},
}};
// clang-format on

}  // namespace fairshot::harness
