#pragma once

#include "fairshot/statistics.hpp"
#include "support/once_log.hpp"

namespace fairshot::detail {

/// The counts of one connection, which all its parts add to.
class ConnectionLog {
 public:
  ConnectionLog(const Hooks& hooks, ClientId client, const SeatStatistics& so_far)
      : counts(so_far), lines_(hooks, "client " + std::to_string(client) + ": ") {}

  /// Adds one to a counter, and tells the game's log the first time. `line` must be a literal.
  void count(std::uint64_t& counter, std::string_view line) {
    ++counter;
    lines_.say(line);
  }

  void say(std::string_view line) { lines_.say(line); }

  SeatStatistics counts;

 private:
  OnceLog lines_;
};

}  // namespace fairshot::detail
