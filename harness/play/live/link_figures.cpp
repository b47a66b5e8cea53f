#include "play/live/link_figures.hpp"

#include <fmt/format.h>

#include "fairshot/settings.hpp"

namespace fairshot::harness {
namespace {

std::string connection_figures(const ConnectionStatistics& now, const ConnectionStatistics& before, double seconds) {
  const auto kbps = [&](auto bytes, auto packets) {
    // A seat's counts may start again when its client does.
    const ConnectionStatistics start = now.*packets >= before.*packets ? before : ConnectionStatistics{};
    const std::uint64_t total = now.*bytes - start.*bytes + (now.*packets - start.*packets) * packet_overhead_bytes;
    return seconds > 0 ? static_cast<double>(total) * 8e-3 / seconds : 0;
  };
  using Counts = ConnectionStatistics;
  return fmt::format(
      "rtt {:.0f} ms, jitter {:.1f} ms, loss {:.0f}% up {:.0f}% down, margin {:.0f} ms, kbit/s {:.0f} out {:.0f} in, "
      "guessed {}, clamps {}",
      now.rtt_ms, now.jitter_ms, now.loss_up * 100, now.loss_down * 100, now.input_margin_ms,
      kbps(&Counts::bytes_sent, &Counts::packets_sent), kbps(&Counts::bytes_received, &Counts::packets_received),
      now.guessed_inputs, now.clamps);
}

/// Those that are not 0.
std::string named_counts(std::initializer_list<std::pair<std::uint64_t, std::string_view>> counts) {
  std::string text;
  for (const auto& [count, name] : counts) {
    if (count != 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name);
  }
  return text.empty() ? "none" : text;
}

std::string violation_figures(const Violations& violations) {
  return named_counts({{violations.malformed_packets, "malformed packets"},
                       {violations.foreign_packets, "foreign packets"},
                       {violations.flood_packets, "flood packets"},
                       {violations.early_inputs, "early inputs"},
                       {violations.expired_inputs, "expired inputs"},
                       {violations.out_of_range_inputs, "out-of-range inputs"},
                       {violations.false_views, "false views"},
                       {violations.stale_views, "stale views"},
                       {violations.false_acks, "false acks"}});
}

std::string trouble_figures(const LinkTrouble& trouble) {
  return named_counts({{trouble.burst_packets, "burst packets"},
                       {trouble.early_inputs, "early inputs"},
                       {trouble.expired_inputs, "expired inputs"},
                       {trouble.stale_views, "stale views"}});
}

}  // namespace

std::string client_figures(const ClientStatistics& now, const ClientStatistics& before, double seconds) {
  return fmt::format("{}, corrections {}{}", connection_figures(now, before, seconds), now.corrections,
                     now.degraded ? ", degraded" : "");
}

std::string seat_figures(const SeatStatistics& now, const SeatStatistics& before, double seconds) {
  return fmt::format("{}, inputs {} applied {} lost; link trouble: {}; violations: {}",
                     connection_figures(now, before, seconds), now.applied_inputs, now.lost_inputs,
                     trouble_figures(now.link_trouble), violation_figures(now.violations));
}

}  // namespace fairshot::harness
