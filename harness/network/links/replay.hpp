// A trace, prepared for one direction of a link.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "network/links/link_spec.hpp"
#include "network/traces/trace.hpp"

namespace fairshot::harness {

struct Replay {
  /// The one-way delay during each probe's interval, or infinity where packets are lost.
  std::vector<float> delays_s;
  double interval_s = 0;
  /// If probes are not evenly spaced: when each gives way to the next.
  std::vector<double> ends_s;
  /// How long after the up direction this one meets the same probe.
  double lag_s = 0;
  /// Of a capacity trace, which has no delays.
  std::vector<std::uint32_t> opportunities_ms;
  /// Of all the above.
  std::string digest;

  double period_s() const;
  double span_s(std::size_t probe) const;
  /// Of a packet sent `at_s` into the trace, which loops.
  double delay_s(double at_s) const;
};

struct ReplayUse {
  Direction direction = Direction::up;
  bool both_ways = true;    ///< The trace drives the other direction too.
  bool round_trips = true;  ///< How to read delays that the file does not label.
  TraceOptions options;

  friend auto operator<=>(const ReplayUse&, const ReplayUse&) = default;
};

std::shared_ptr<const Replay> make_replay(const Trace& trace, const ReplayUse& use);

/// Reads the file, unless a link that still exists has it already, as the cases of a sweep do. Throws `InputError`.
std::shared_ptr<const Replay> load_replay(const std::filesystem::path& path, const ReplayUse& use);

}  // namespace fairshot::harness
