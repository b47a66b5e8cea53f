#include "network/links/replay.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <tuple>

#include "common/files.hpp"

namespace fairshot::harness {
namespace {

/// The way up's part of each round trip; the way down has the rest. With plain halves, an echo would leave in one
/// probe's spike and return in another's calm, and the tail would be lost. So for a second at a time one direction
/// holds steady at half the usual round trip while the other carries all the variation, and then they swap.
std::vector<double> upward_parts_ms(const std::vector<double>& rtts_ms, double interval_s) {
  const auto spell = static_cast<std::size_t>(std::max(1.0, 1 / interval_s));
  std::vector<double> parts_ms(rtts_ms.size(), lost_probe), answers_ms;
  for (std::size_t start = 0; start < rtts_ms.size(); start += spell) {
    const std::size_t end = std::min(start + spell, rtts_ms.size());
    answers_ms.assign(rtts_ms.data() + start, rtts_ms.data() + end);
    std::erase(answers_ms, lost_probe);
    if (answers_ms.empty()) continue;
    std::sort(answers_ms.begin(), answers_ms.end());
    const double steady_ms = std::min(answers_ms[answers_ms.size() / 2] / 2, 0.75 * answers_ms.front());
    for (std::size_t probe = start; probe < end; ++probe) {
      if (rtts_ms[probe] != lost_probe)
        parts_ms[probe] = start / spell % 2 == 0 ? rtts_ms[probe] - steady_ms : steady_ms;
    }
  }
  return parts_ms;
}

/// Shares a round-trip trace's losses between the directions, so that an echo over both is lost as often as the probes
/// were. Dropping in both directions for every lost probe would lose more: the answer to a probe that got through could
/// meet its neighbour's blackout. So a lone loss falls on each direction in turn, and a run blacks out the way up, and
/// the way down for as long as no answer from either side of the run would be passing.
void share_losses(const std::vector<double>& upward_ms, Direction direction, Replay& replay) {
  const auto count = static_cast<std::ptrdiff_t>(upward_ms.size());
  const auto up_s = [&](std::ptrdiff_t probe) { return upward_ms[probe % count] / 1000; };
  const auto delay_s = [&](std::ptrdiff_t probe) -> float& { return replay.delays_s[probe % count]; };
  // Starting at an answered probe keeps whole a run that spans the trace's ends.
  const std::ptrdiff_t first = std::min_element(upward_ms.begin(), upward_ms.end()) - upward_ms.begin();
  Direction lone_loser = Direction::up;
  for (std::ptrdiff_t start = first + 1, end = 0; start < first + count; start = end + 1) {
    for (end = start; up_s(end) == lost_probe;) ++end;
    const double dark_from =
        static_cast<double>(start) + (up_s(start - 1) - replay.lag_s) / replay.span_s(start % count);
    const double dark_until = static_cast<double>(end) + (up_s(end) - replay.lag_s) / replay.span_s((end - 1) % count);
    const bool lone = end - start == 1;
    for (std::ptrdiff_t probe = start; probe < end; ++probe) {
      const double middle = static_cast<double>(probe) + 0.5;
      const bool dark =
          lone ? direction == lone_loser : direction == Direction::up || (middle >= dark_from && middle < dark_until);
      if (!dark) delay_s(probe) = delay_s(probe - start < end - probe ? start - 1 : end);
    }
    if (lone) lone_loser = lone_loser == Direction::up ? Direction::down : Direction::up;
  }
}

void split_round_trips(const Trace& trace, Direction direction, Replay& replay) {
  const std::vector<double> upward_ms = upward_parts_ms(trace.delays_ms, replay.interval_s);
  for (std::size_t probe = 0; probe < upward_ms.size(); ++probe) {
    const bool as_upward = direction == Direction::up || upward_ms[probe] == lost_probe;
    replay.delays_s.push_back(
        static_cast<float>((as_upward ? upward_ms[probe] : trace.delays_ms[probe] - upward_ms[probe]) / 1000));
  }
  if (direction == Direction::down) replay.lag_s = delay_figures(trace).p50_ms / 2000;
  share_losses(upward_ms, direction, replay);
}

template <typename T>
std::uint64_t hash_of(const std::vector<T>& values) {
  return XXH3_64bits(values.data(), values.size() * sizeof(T));
}

}  // namespace

double Replay::period_s() const {
  if (delays_s.empty()) return opportunities_ms.back() / 1000.0;
  return ends_s.empty() ? interval_s * static_cast<double>(delays_s.size()) : ends_s.back();
}

double Replay::span_s(std::size_t probe) const {
  return ends_s.empty() ? interval_s : ends_s[probe] - (probe == 0 ? 0 : ends_s[probe - 1]);
}

double Replay::delay_s(double at_s) const {
  if (delays_s.empty()) return 0;
  at_s -= lag_s;
  const auto count = static_cast<std::int64_t>(delays_s.size());
  const std::int64_t probe =
      ends_s.empty()
          ? static_cast<std::int64_t>(std::floor(at_s / interval_s))
          : std::ranges::upper_bound(ends_s, at_s - std::floor(at_s / period_s()) * period_s()) - ends_s.begin();
  return delays_s[(probe % count + count) % count];
}

std::shared_ptr<const Replay> make_replay(const Trace& trace, const ReplayUse& use) {
  auto replay = std::make_shared<Replay>();
  replay->opportunities_ms = trace.opportunities_ms;
  if (trace.kind != Trace::Kind::capacity) {
    const bool round_trips =
        trace.kind == Trace::Kind::round_trip || (trace.kind == Trace::Kind::delay && use.round_trips);
    replay->interval_s = trace.interval_ms / 1000;
    for (double end_ms = 0; const double span_ms : trace.spans_ms) replay->ends_s.push_back((end_ms += span_ms) / 1000);
    replay->delays_s.reserve(trace.delays_ms.size());
    if (round_trips && use.both_ways) {
      split_round_trips(trace, use.direction, *replay);
    } else {
      for (const double ms : trace.delays_ms) {
        replay->delays_s.push_back(static_cast<float>(ms / (round_trips ? 2000 : 1000)));
      }
    }
  }
  replay->digest = fmt::format("{:x}-{:x}-{:.9g}-{:.9g}", hash_of(replay->delays_s), hash_of(replay->opportunities_ms),
                               replay->interval_s, replay->lag_s);
  if (!replay->ends_s.empty()) replay->digest += fmt::format("-{:x}", hash_of(replay->ends_s));
  return replay;
}

std::shared_ptr<const Replay> load_replay(const std::filesystem::path& path, const ReplayUse& use) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::uint64_t, ReplayUse>, std::weak_ptr<const Replay>> loaded;
  const std::string bytes = read_file(path, max_trace_bytes);
  const std::scoped_lock lock(mutex);
  std::weak_ptr<const Replay>& entry = loaded[{path.string(), XXH3_64bits(bytes.data(), bytes.size()), use}];
  std::shared_ptr<const Replay> replay = entry.lock();
  if (!replay) entry = replay = make_replay(parse_trace(bytes, path.string(), use.options), use);
  return replay;
}

}  // namespace fairshot::harness
