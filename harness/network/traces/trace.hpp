// Measurements of a real network, read from the files that people capture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fairshot::harness {

inline constexpr std::size_t max_trace_bytes = std::size_t{512} << 20;
inline constexpr std::size_t max_trace_samples = 20'000'000;
inline constexpr double max_trace_delay_ms = 600'000;
/// What one line of a Mahimahi trace lets through.
inline constexpr std::size_t opportunity_bytes = 1500;
inline constexpr double lost_probe = std::numeric_limits<double>::infinity();

struct Trace {
  enum class Kind : std::uint8_t {
    round_trip,
    one_way,
    delay,  ///< The file does not say which of the two.
    capacity,
  };

  std::string format;  ///< "ping", "fping", "irtt", "table", "list" or "mahimahi".
  Kind kind = Kind::round_trip;
  /// One for each probe, in the order sent: its first answer's delay, or `lost_probe`. At least one was answered.
  std::vector<double> delays_ms;
  double interval_ms = 0;  ///< Between probes.
  bool interval_assumed = false;
  /// If probes are not evenly spaced: the time from each to the next.
  std::vector<double> spans_ms;
  /// For a capacity trace: the times at which `opportunity_bytes` may pass. It repeats after the last, which is not 0.
  std::vector<std::uint32_t> opportunities_ms;
  /// How the file was read, where a user might want to check.
  std::vector<std::string> notes;

  double span_ms(std::size_t probe) const { return spans_ms.empty() ? interval_ms : spans_ms[probe]; }
};

/// What settles a file that could be read in two ways. Each is empty unless the user gave it.
struct TraceOptions {
  std::string column;                 ///< Of the delays: its name, or its number from 1 in a table with no header.
  std::string unit;                   ///< Of the delays: ns, us, ms or s.
  std::string host;                   ///< Or "all".
  std::string gaps;                   ///< What a table's missing rows and empty cells are: "loss" or "ignore".
  std::optional<double> interval_ms;  ///< In place of the file's own times.

  friend auto operator<=>(const TraceOptions&, const TraceOptions&) = default;
};

/// Tells the format from the content. Throws `InputError`.
Trace read_trace(const std::filesystem::path& path, const TraceOptions& options = {});
/// The same for a file's bytes. `name` stands in errors.
Trace parse_trace(std::string_view bytes, const std::string& name, const TraceOptions& options = {});

/// Percentiles are by nearest rank, over answered probes.
struct DelayFigures {
  std::size_t answered = 0;
  double loss = 0;
  std::size_t longest_loss_run = 0;
  /// Each probe stands for the time until the next.
  double duration_s = 0, outage_s = 0, longest_outage_s = 0;
  double p50_ms = 0, p95_ms = 0, p99_ms = 0, max_ms = 0;
};
DelayFigures delay_figures(const Trace& trace);

struct CapacityFigures {
  double duration_s = 0;
  double mean_mbps = 0;
  double longest_gap_ms = 0;
};
CapacityFigures capacity_figures(const Trace& trace);

}  // namespace fairshot::harness
