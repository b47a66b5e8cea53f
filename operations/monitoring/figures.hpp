// What a scrape reports, as plain values that are quick to copy.
#pragma once

#include <algorithm>
#include <map>

#include "fairshot/record.hpp"
#include "fairshot/session.hpp"

namespace fairshot::operations {

/// A Prometheus histogram. The last bucket has no bound.
struct Distribution {
  static constexpr std::size_t bucket_count = 10;
  using Bounds = std::array<double, bucket_count - 1>;

  void observe(double value) {
    ++counts[std::ranges::lower_bound(bounds, value) - bounds.begin()];
    sum += value;
  }

  Bounds bounds;
  std::array<std::uint64_t, bucket_count> counts{};
  double sum = 0;
};

struct RoomFigures {
  std::size_t players = 0;
  std::uint64_t ticks = 0, late_ticks = 0;
  double tick_load = 0;
  Distribution update_s{{0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.05, 0.25}};
  /// Of each player, once a second.
  Distribution rtt_s{{0.01, 0.02, 0.04, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5}};
  Distribution loss{{0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5}};
  Distribution ghost_m{{0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8}};
  // The counters of these two are summed over all seats, past and present.
  SeatStatistics totals;
  PlayerFairness fairness;
};

struct HostFigures {
  HostStatistics statistics;
  std::optional<RecordStatistics> records;
  bool is_draining = false, is_healthy = false;
  /// By `DisconnectReason`.
  std::array<std::uint64_t, 256> refusals{}, disconnects{};
};

/// Prometheus' text format. No label names a player, so the number of series follows only the number of rooms.
std::string exposition(const HostFigures& host, const std::map<std::string, RoomFigures>& rooms);

}  // namespace fairshot::operations
