#include "harness/links/replay.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <tuple>

#include "harness/support/files.hpp"

namespace fairshot::harness {
namespace {

/// Shares a round-trip trace's losses between the directions, so that an echo over both is lost as often as the probes
/// were. Dropping in both directions for every lost probe would lose more: the answer to a probe that got through could
/// meet its neighbour's blackout. So a lone loss falls on each direction in turn, and a run blacks out the way up, and
/// the way down for as long as no answer from either side of the run would be passing.
void share_losses(const std::vector<double>& rtts_ms, Direction direction, Replay& replay) {
  const auto count = static_cast<std::ptrdiff_t>(rtts_ms.size());
  const auto rtt_ms = [&](std::ptrdiff_t probe) { return rtts_ms[(probe % count + count) % count]; };
  const auto delay_s = [&](std::ptrdiff_t probe) -> float& { return replay.delays_s[(probe % count + count) % count]; };
  // Starting at an answered probe keeps whole a run that spans the trace's ends.
  const std::ptrdiff_t first = std::min_element(rtts_ms.begin(), rtts_ms.end()) - rtts_ms.begin();
  Direction lone_loser = Direction::up;
  for (std::ptrdiff_t start = first + 1, end = 0; start < first + count; start = end + 1) {
    for (end = start; rtt_ms(end) == lost_probe;) ++end;
    if (end == start) continue;
    const double before_s = rtt_ms(start - 1) / 2000, after_s = rtt_ms(end) / 2000;
    const double dark_from = static_cast<double>(start) + (before_s - replay.lag_s) / replay.interval_s;
    const double dark_until = static_cast<double>(end) + (after_s - replay.lag_s) / replay.interval_s;
    const bool lone = end - start == 1;
    for (std::ptrdiff_t probe = start; probe < end; ++probe) {
      const double middle = static_cast<double>(probe) + 0.5;
      const bool dark =
          lone ? direction == lone_loser : direction == Direction::up || (middle >= dark_from && middle < dark_until);
      if (!dark) delay_s(probe) = static_cast<float>(probe - start < end - probe ? before_s : after_s);
    }
    if (lone) lone_loser = lone_loser == Direction::up ? Direction::down : Direction::up;
  }
}

template <typename T>
std::uint64_t hash_of(const std::vector<T>& values) {
  return XXH3_64bits(values.data(), values.size() * sizeof(T));
}

}  // namespace

std::shared_ptr<const Replay> make_replay(const Trace& trace, const ReplayUse& use) {
  auto replay = std::make_shared<Replay>();
  replay->opportunities_ms = trace.opportunities_ms;
  if (trace.kind != Trace::Kind::capacity) {
    const bool round_trips =
        trace.kind == Trace::Kind::round_trip || (trace.kind == Trace::Kind::delay && use.round_trips);
    replay->interval_s = use.interval_ms.value_or(trace.interval_ms) / 1000;
    replay->delays_s.reserve(trace.delays_ms.size());
    for (const double ms : trace.delays_ms)
      replay->delays_s.push_back(static_cast<float>(ms / (round_trips ? 2000 : 1000)));
    if (round_trips && use.both_ways) {
      if (use.direction == Direction::down) replay->lag_s = delay_figures(trace).p50_ms / 2000;
      share_losses(trace.delays_ms, use.direction, *replay);
    }
  }
  replay->digest = fmt::format("{:x}-{:x}-{:.9g}-{:.9g}", hash_of(replay->delays_s), hash_of(replay->opportunities_ms),
                               replay->interval_s, replay->lag_s);
  return replay;
}

std::shared_ptr<const Replay> load_replay(const std::filesystem::path& path, const ReplayUse& use) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::uint64_t, ReplayUse>, std::weak_ptr<const Replay>> loaded;
  const std::string bytes = read_file(path, max_trace_bytes);
  const std::scoped_lock lock(mutex);
  std::weak_ptr<const Replay>& entry = loaded[{path.string(), XXH3_64bits(bytes.data(), bytes.size()), use}];
  std::shared_ptr<const Replay> replay = entry.lock();
  if (!replay) entry = replay = make_replay(parse_trace(bytes, path.string()), use);
  return replay;
}

}  // namespace fairshot::harness
