#include "logging/seat_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fairshot/settings.hpp"
#include "logging/seat_counters.hpp"

namespace fairshot {
namespace operations {
namespace {

struct LinkRates {
  double out_kbps, in_kbps;
};

LinkRates link_rates(const ConnectionStatistics& now, const ConnectionStatistics& before, double seconds) {
  const auto kbps = [&](auto bytes, auto packets) {
    const std::uint64_t total =
        increase(now.*bytes, before.*bytes) + increase(now.*packets, before.*packets) * packet_overhead_bytes;
    return seconds > 0 ? static_cast<double>(total) * 8e-3 / seconds : 0;
  };
  using Counts = ConnectionStatistics;
  return {kbps(&Counts::bytes_sent, &Counts::packets_sent), kbps(&Counts::bytes_received, &Counts::packets_received)};
}

void add_real(LogEntry& entry, const char* name, double value) {
  entry.fields.push_back({name, std::round(value * 1e4) / 1e4});
}

template <typename Counters, typename Counts>
void add_counts(LogEntry& entry, const Counters& counters, const Counts& counts) {
  for (const auto& counter : counters) entry.fields.push_back({std::string(counter.name), counts.*counter.count});
}

/// Adds their sum, and each one that is not 0.
template <typename Counters, typename Counts>
void add_kinds(LogEntry& entry, std::string name, const Counters& counters, const Counts& counts) {
  std::string text;
  std::uint64_t total = 0;
  for (const auto& counter : counters) {
    const std::uint64_t count = counts.*counter.count;
    if (count == 0) continue;
    total += count;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, counter.name);
    entry.fields.push_back({fmt::format("{}_{}", name, counter.name), count});
  }
  text = fmt::format("; {}: {}", name, text.empty() ? "none" : text);
  std::ranges::replace(text, '_', ' ');
  entry.message += text;
  entry.fields.push_back({std::move(name), total});
}

}  // namespace

void add_link_figures(LogEntry& entry, const SeatStatistics& now, const SeatStatistics& before, double seconds) {
  entry.message += fmt::format("{}, inputs {} applied {} lost", connection_text(now, before, seconds),
                               now.applied_inputs, now.lost_inputs);
  const LinkRates rates = link_rates(now, before, seconds);
  add_real(entry, "rtt_ms", now.rtt_ms);
  add_real(entry, "jitter_ms", now.jitter_ms);
  add_real(entry, "loss_up", now.loss_up);
  add_real(entry, "loss_down", now.loss_down);
  add_real(entry, "input_margin_ms", now.input_margin_ms);
  add_real(entry, "down_kbps", rates.out_kbps);
  add_real(entry, "up_kbps", rates.in_kbps);
  add_counts(entry, seat_counters, now);
  add_kinds(entry, "link_trouble", trouble_counters, now.link_trouble);
  add_kinds(entry, "violations", violation_counters, now.violations);
}

void add_fairness(LogEntry& entry, const PlayerFairness& fairness) {
  entry.message +=
      fmt::format("; fired {}, hit {}, ghost p95 {:.2f} m", fairness.rounds, fairness.hits, fairness.ghost_p95_m);
  add_counts(entry, shot_counters, fairness);
  add_real(entry, "ghost_mean_m", fairness.ghost_mean_m);
  add_real(entry, "ghost_p95_m", fairness.ghost_p95_m);
  add_real(entry, "ghost_max_m", fairness.ghost_max_m);
  add_kinds(entry, "refused_hits", refusal_counters, fairness.refusals);
  add_counts(entry, evidence_counters, fairness.evidence);
  if (const std::uint64_t count = fairness.evidence.false_reports)
    entry.message += fmt::format("; {} false reports", count);

  const ReportedHits& reported = fairness.reported;
  add_counts(entry, reported_counters, reported);
  if (reported.contested == 0) return;
  entry.message += fmt::format("; by its own word, {} of {} hits agreed", reported.agreed, reported.contested);
  add_real(entry, "reported_agreement", static_cast<double>(reported.agreed) / static_cast<double>(reported.contested));
  for (std::size_t cause = 1; cause < disagreement_names.size(); ++cause) {
    if (const std::uint64_t count = reported.disagreements[cause])
      entry.fields.push_back({fmt::format("reported_disagreements_{}", disagreement_names[cause]), count});
  }
}

}  // namespace operations

std::string connection_text(const ConnectionStatistics& now, const ConnectionStatistics& before, double seconds) {
  const operations::LinkRates rates = operations::link_rates(now, before, seconds);
  return fmt::format(
      "rtt {:.0f} ms, jitter {:.1f} ms, loss {:.0f}% up {:.0f}% down, margin {:.0f} ms, kbit/s {:.0f} out {:.0f} in, "
      "guessed {}, clamps {}",
      now.rtt_ms, now.jitter_ms, now.loss_up * 100, now.loss_down * 100, now.input_margin_ms, rates.out_kbps,
      rates.in_kbps, now.guessed_inputs, now.clamps);
}

}  // namespace fairshot
