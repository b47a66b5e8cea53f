// What a client says of its own hits. It names only those on which it differs from the server, so agreement is free.
#pragma once

#include "match/context.hpp"
#include "wire/bits.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// The server may find the same hit a step or two after the client did.
inline constexpr Tick hit_grace_ticks = 3;

/// A hit that the client saw and the server did not confirm, or the reverse.
struct HitClaim {
  Key round;
  EntityId target;
  bool was_seen = false;  ///< If not, the members below are not sent.
  RoundKindId kind = 0;
  std::uint8_t teleports = 0;  ///< Of the target as it was drawn.
  std::uint16_t part_id = 0;
  Tick tick = 0;
  float fraction = 0;
};

struct HitReportHead {
  std::uint64_t number = 0;  ///< From 1. A report is repeated until it has arrived, and only then is the next made.
  /// With this report, the client has answered all that the server told it of the ticks through this one.
  Tick through = 0;
  bool has_gap = false;  ///< It has had to drop claims.
};

/// Once a report's `through` is this long after a round's tick, no more will be said of the round.
Tick hit_report_span(const MatchContext& context);

class HitReportWriter {
 public:
  /// Its last few bytes are slack.
  using Buffer = std::array<std::byte, max_hit_report_bytes + 48>;

  /// Each claim's tick is coded from the one before, and the first from `now`.
  HitReportWriter(Buffer& buffer, Tick now);
  /// False if there is no room for it.
  bool add(const HitClaim& claim);
  Bytes finish(const HitReportHead& head);

 private:
  BitWriter out_;
  HitClaim last_;
};

/// Decodes untrusted bytes. It replaces `claims`, and gives nothing if the report is malformed.
std::optional<HitReportHead> read_hit_report(Bytes report, Vector<HitClaim>& claims);

}  // namespace fairshot::detail
