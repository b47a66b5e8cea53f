#include "network/proxy/proxy.hpp"

#include <fmt/format.h>

#include <ostream>

#include "messages/errors.hpp"
#include "network/proxy/relay.hpp"

namespace fairshot::harness {
namespace {

std::string proxy_row(std::string_view label, const PathFigures& figures) {
  return fmt::format("{:<15}{:>9.2f}{:>11.2f}{:>8.4f}{:>15.2f}{:>10.1f}{:>11.4f}{:>9.4f}", label, figures.delay_ms,
                     figures.jitter_ms, figures.loss, figures.burst_packets, figures.burst_ms, figures.duplicate,
                     figures.corrupt);
}

std::string proxy_rows(const std::string& direction, const PathSpec& requested, const PathCounts& counts) {
  return fmt::format("{}\n{}{:>10}\n", proxy_row(direction + " requested", requested_figures(requested)),
                     proxy_row(direction + " achieved", achieved_figures(counts)), counts.sent);
}

}  // namespace

void run_proxy(const ProxySpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log) {
  constexpr double chores_every_s = 0.25;
  if (spec.to.port == 0) throw InputError("a server cannot be on port 0");
  ask_for_prompt_waking();

  const WallClock clock;
  std::uint64_t clients = 0, turned_away = 0;
  const IpAddress server = resolve(spec.to);
  Relay relay(resolve(spec.listen), server, clock, [&](const IpAddress& client) -> std::optional<Link> {
    if (relay.clients() >= max_proxy_clients) {
      ++turned_away;
      return std::nullopt;
    }
    log << fmt::format("client {} is {}\n", clients + 1, address_text(client));
    return Link(spec.link, spec.seed, clients++);
  });
  out << fmt::format("listening on {} for {}\n", address_text(relay.address()), address_text(server)) << std::flush;

  double chores_s = 0;
  for (double now_s = 0; now_s < spec.duration_s && !stop; now_s = clock.now_s()) {
    if (now_s >= chores_s) {
      relay.forget_idle(now_s - proxy_idle_s);
      chores_s = now_s + chores_every_s;
    }
    relay.wait(std::min(chores_s, spec.duration_s));
    relay.pump();
  }

  const LinkCounts counts = relay.counts();
  const Relay::Lateness late = relay.lateness();
  out << fmt::format("{:<15}{:>9}{:>11}{:>8}{:>15}{:>10}{:>11}{:>9}{:>10}\n", "", "delay_ms", "jitter_ms", "loss",
                     "burst_packets", "burst_ms", "duplicate", "corrupt", "packets")
      << proxy_rows("up", spec.link.up, counts.up) << proxy_rows("down", spec.link.down, counts.down)
      << fmt::format("clients: {}; packets left {:.3f} ms after they were due on average, and {:.3f} ms at worst\n",
                     clients, late.packets != 0 ? late.total_s * 1000 / static_cast<double>(late.packets) : 0,
                     late.worst_s * 1000);
  if (relay.overloads() != 0) {
    out << fmt::format("{} more packets were lost, because they came faster than the proxy could carry them\n",
                       relay.overloads());
  }
  if (const Relay::Failures& failures = relay.failures(); failures.packets != 0) {
    out << fmt::format("{} more packets were lost to the system's errors, of which the last was: {}\n",
                       failures.packets, failures.last.message());
  }
  if (turned_away != 0) {
    out << fmt::format("{} packets were dropped from senders beyond the limit of {}\n", turned_away, max_proxy_clients);
  }
}

}  // namespace fairshot::harness
