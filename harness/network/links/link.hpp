#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "fairshot/basics.hpp"
#include "network/links/link_counts.hpp"
#include "network/links/link_spec.hpp"

namespace fairshot::harness {

/// The IPv4 and UDP headers.
inline constexpr std::size_t udp_overhead_bytes = 28;

struct Arrival {
  Bytes bytes;  ///< Valid until the next `receive` in the same direction.
  double at_s = 0;
  /// One bit is flipped. Whoever stands in for sealing drops the packet; whoever carries real datagrams passes it on.
  bool corrupted = false;
};

/// One client's emulated network, both ways. It reads no clock: times are the caller's, in seconds from the start of
/// the match, which is what phases count from. The send times of one direction must not go back.
class Link {
 public:
  /// `seed` and `client` key the random streams and the place where a trace starts. `overhead_bytes` is what the layers
  /// below add to each packet, which a rate limit counts.
  Link(const LinkSpec& spec, std::uint64_t seed, std::uint64_t client, std::size_t overhead_bytes = udp_overhead_bytes);
  Link(Link&&) noexcept;
  Link& operator=(Link&&) noexcept;
  ~Link();

  /// For the packets that are sent from now on. Those under way arrive as they would have, and the counts go on.
  void change(const LinkSpec& spec);

  /// Copies the bytes.
  void send(Direction direction, double now_s, Bytes bytes);
  /// Infinity when nothing is under way.
  double next_arrival_s(Direction direction) const;
  /// The earliest packet that has arrived by `now_s`. Call until there is none.
  std::optional<Arrival> receive(Direction direction, double now_s);

  LinkCounts counts() const;
  /// Starts the counts again, as at the end of a warm-up.
  void reset_counts();

 private:
  class Path;
  Path& path(Direction direction) const { return direction == Direction::up ? *up_ : *down_; }

  std::unique_ptr<Path> up_, down_;
};

}  // namespace fairshot::harness
