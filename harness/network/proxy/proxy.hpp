#pragma once

#include <atomic>
#include <iosfwd>

#include "fairshot/transport.hpp"
#include "network/links/link_spec.hpp"

namespace fairshot::harness {

struct ProxySpec {
  Endpoint listen, to;
  LinkSpec link;
  std::uint64_t seed = 1;
  double duration_s = std::numeric_limits<double>::infinity();
};

/// Each takes a descriptor, of which a process usually has 1,024. Further senders are dropped until one goes idle.
inline constexpr std::size_t max_proxy_clients = 512;
inline constexpr double proxy_idle_s = 120;

/// Relays until the time is up or `stop` is set, and then prints what the links achieved beside what was requested.
void run_proxy(const ProxySpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log);

}  // namespace fairshot::harness
