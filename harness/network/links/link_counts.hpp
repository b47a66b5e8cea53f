#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "network/links/link_spec.hpp"

namespace fairshot::harness {

/// What happened to the packets of one direction. Integers, so that sums over clients and seeds are exact in any order.
struct PathCounts {
  std::uint64_t sent = 0;
  std::uint64_t sent_bytes = 0;  ///< With overhead.
  std::uint64_t lost = 0;        ///< Includes `overflowed`.
  std::uint64_t overflowed = 0;  ///< Dropped by a full queue.
  std::uint64_t loss_runs = 0;
  std::uint64_t duplicated = 0;
  std::uint64_t corrupted = 0;
  std::uint64_t reordered = 0;  ///< Received after a packet that was sent later.
  /// Over packets that were not lost. The unit of 10 microseconds lets the squares of a day's play fit.
  std::uint64_t delay_sum_10us = 0;
  std::uint64_t delay_square_sum = 0;
  /// The bursts that `burst_ms` began, whether or not a packet met them, and their lengths.
  std::uint64_t bursts = 0;
  std::uint64_t burst_sum_10us = 0;

  PathCounts& operator+=(const PathCounts& other);
  friend bool operator==(const PathCounts&, const PathCounts&) = default;
};

/// Every count by name, for storing them.
inline constexpr std::array<std::pair<std::string_view, std::uint64_t PathCounts::*>, 12> path_count_fields{{
    {"sent", &PathCounts::sent},
    {"sent_bytes", &PathCounts::sent_bytes},
    {"lost", &PathCounts::lost},
    {"overflowed", &PathCounts::overflowed},
    {"loss_runs", &PathCounts::loss_runs},
    {"duplicated", &PathCounts::duplicated},
    {"corrupted", &PathCounts::corrupted},
    {"reordered", &PathCounts::reordered},
    {"delay_sum_10us", &PathCounts::delay_sum_10us},
    {"delay_square_sum", &PathCounts::delay_square_sum},
    {"bursts", &PathCounts::bursts},
    {"burst_sum_10us", &PathCounts::burst_sum_10us},
}};

inline PathCounts& PathCounts::operator+=(const PathCounts& other) {
  for (const auto& [name, field] : path_count_fields) this->*field += other.*field;
  return *this;
}

struct LinkCounts {
  PathCounts up, down;

  LinkCounts& operator+=(const LinkCounts& other) {
    up += other.up;
    down += other.down;
    return *this;
  }
  friend bool operator==(const LinkCounts&, const LinkCounts&) = default;
};

PathFigures achieved_figures(const PathCounts& counts);

}  // namespace fairshot::harness
