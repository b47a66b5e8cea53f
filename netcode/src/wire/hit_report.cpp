#include "wire/hit_report.hpp"

#include "judging/impact_listener.hpp"
#include "wire/events.hpp"

namespace fairshot::detail {
namespace {

/// A round that flies for longer is not waited for.
constexpr double longest_reported_flight_ms = 10'000;
constexpr int claim_fraction_bits = 4, claim_part_order = 3;
/// Two counters and two flags, at their longest.
constexpr std::size_t report_tail_bits = 106;

}  // namespace

Tick hit_report_span(const MatchContext& context) {
  Tick flight = 0;
  for (const RoundKind& kind : context.description.rounds) {
    if (!kind.is_instant()) flight = std::max(flight, context.life_ticks(kind));
  }
  return std::min<Tick>(flight, context.timing.ticks(longest_reported_flight_ms)) + hit_grace_ticks +
         context.timing.ticks(longest_defence_wait_ms);
}

HitReportWriter::HitReportWriter(Buffer& buffer, Tick now) : out_(buffer.data()), last_{.round = {.tick = now}} {
  out_.counter(now);
}

bool HitReportWriter::add(const HitClaim& claim) {
  const BitWriter mark = out_;
  const auto entity = [&](EntityId id, EntityId before) {
    out_.flag(id != before);
    if (id != before) write_entity(out_, id);
  };
  out_.flag(true);
  entity(claim.round.entity, last_.round.entity);
  out_.golomb(zigzag(static_cast<std::int32_t>(claim.round.tick - last_.round.tick)), 1);
  out_.small(claim.round.index);
  entity(claim.target, last_.target);
  out_.flag(claim.was_seen);
  if (claim.was_seen) {
    out_.small(claim.kind);
    out_.small(claim.teleports);
    out_.golomb(claim.part_id, claim_part_order);
    // An instant round may strike in the step before its own.
    out_.golomb(static_cast<std::uint32_t>(claim.tick - claim.round.tick + 1), 2);
    constexpr int steps = 1 << claim_fraction_bits;
    out_.bits(std::clamp(static_cast<int>(claim.fraction * steps), 0, steps - 1), claim_fraction_bits);
  }
  if (out_.bit_count() + report_tail_bits > 8 * max_hit_report_bytes) {
    out_ = mark;
    return false;
  }
  last_ = claim;
  return true;
}

Bytes HitReportWriter::finish(const HitReportHead& head) {
  out_.flag(false);
  out_.counter(head.number);
  out_.counter(head.through);
  out_.flag(head.has_gap);
  return out_.finish();
}

std::optional<HitReportHead> read_hit_report(Bytes report, Vector<HitClaim>& claims) {
  BitReader in(report);
  claims.clear();
  HitClaim claim{.round = {.tick = static_cast<Tick>(in.counter())}};
  while (in.flag() && !in.failed()) {
    if (in.flag()) claim.round.entity = read_entity(in);
    claim.round.tick += unzigzag(in.golomb(1));
    claim.round.index = static_cast<std::uint8_t>(in.small());
    if (in.flag()) claim.target = read_entity(in);
    claim.was_seen = in.flag();
    if (claim.was_seen) {
      claim.kind = static_cast<RoundKindId>(in.small());
      claim.teleports = static_cast<std::uint8_t>(in.small());
      claim.part_id = static_cast<std::uint16_t>(in.golomb(claim_part_order));
      claim.tick = claim.round.tick - 1 + in.golomb(2);
      claim.fraction = (static_cast<float>(in.bits(claim_fraction_bits)) + 0.5F) / (1 << claim_fraction_bits);
    }
    claims.push_back(claim);
  }
  const HitReportHead head{in.counter(), static_cast<Tick>(in.counter()), in.flag()};
  return in.failed() ? std::nullopt : std::optional(head);
}

}  // namespace fairshot::detail
