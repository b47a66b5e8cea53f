// How one seed of a match went, over time.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fairshot::harness {

struct Timeline {
  /// Some of the clients, together.
  struct Lane {
    std::string label;
    /// A value for each bin, by the names in `timeline_series`. NaN where nothing was measured.
    std::map<std::string, std::vector<double>, std::less<>> series;
  };

  std::uint64_t seed = 0;
  double bin_s = 0;  ///< The first bin starts with the warm-up.
  double warmup_s = 0;
  std::vector<Lane> lanes;
};

struct TimelineSeries {
  std::string_view name, unit, explanation;
};

inline constexpr auto timeline_series = std::to_array<TimelineSeries>({
    {"round trip", "ms", "The mean delay up plus the mean delay down, of the packets sent then that got through."},
    {"loss up", "%", "Packets from client to server that the link dropped."},
    {"loss down", "%", "Packets from server to client that the link dropped."},
    {"sent up", "kbit/s", "What a client sent, with all overhead."},
    {"sent down", "kbit/s", "What a client was sent, with all overhead."},
    {"corrections", "1/s", "How often the server's state of a client's own entity differed from its prediction."},
    {"guessed inputs", "1/s", "A client's ticks that the server first ran on a guess, since their input had not come."},
    {"contested rounds", "count", "Rounds fired then that were seen to hit, or registered as a hit."},
    {"unfair rounds", "count", "Contested rounds fired then that did not count towards the score."},
});

}  // namespace fairshot::harness
