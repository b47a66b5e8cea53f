#include "wire/events.hpp"

namespace fairshot::detail {
namespace {

constexpr int event_tick_bits = 24;
constexpr int slot_order = 4, part_order = 3;
/// Added to the kind of a round that names a target.
constexpr std::uint32_t has_target_flag = 1U << 8;

void write_key(BitWriter& out, const Key& key) {
  write_entity(out, key.entity);
  out.bits(key.tick & ((1 << event_tick_bits) - 1), event_tick_bits);
  out.small(key.index);
}

Key read_key(BitReader& in, Tick now) {
  const EntityId entity = read_entity(in);
  constexpr int spare_bits = 32 - event_tick_bits;
  const auto ahead =
      static_cast<std::int32_t>((in.bits(event_tick_bits) - static_cast<std::uint32_t>(now)) << spare_bits);
  return {entity, now + (ahead >> spare_bits), static_cast<std::uint8_t>(in.small())};
}

struct EventWriter {
  BitWriter& out;

  void operator()(Bytes message) const {
    out.bits(0, 6);
    for (const std::byte each : message) out.bits(std::to_integer<std::uint8_t>(each), 8);
  }
  void operator()(const HitEvent& hit) const {
    write_key(out, hit.round);
    write_entity(out, hit.target);
    out.golomb(hit.part_id, part_order);
    out.small(hit.outcome);
  }
  void operator()(const KeyedEffect& keyed) const {
    write_key(out, keyed.key);
    out.small(keyed.effect.code);
    write_entity(out, keyed.effect.other);
    out.small(zigzag(keyed.effect.value));
  }
  void operator()(const FiredRound& round) const {
    write_key(out, round.key);
    out.small(round.kind | (round.target ? has_target_flag : 0));
    if (round.target) write_entity(out, round.target);
    out.real(round.fraction);
    for (const double value : {round.origin.x, round.origin.y, round.origin.z}) out.real(value);
    for (const float value : {round.velocity_mps.x, round.velocity_mps.y, round.velocity_mps.z}) out.real(value);
  }
};

FiredRound read_round(BitReader& in, Tick now) {
  FiredRound round;
  round.key = read_key(in, now);
  const std::uint32_t kind = in.small();
  round.kind = static_cast<RoundKindId>(kind);
  if ((kind & has_target_flag) != 0) round.target = read_entity(in);
  round.fraction = in.real32();
  round.origin = {in.real64(), in.real64(), in.real64()};
  round.velocity_mps = {in.real32(), in.real32(), in.real32()};
  return round;
}

}  // namespace

void write_entity(BitWriter& out, EntityId id) {
  out.golomb(id.slot, slot_order);
  // Most entities are the first of their slot.
  out.small(id.generation ^ 1U);
}

EntityId read_entity(BitReader& in) {
  return {static_cast<std::uint16_t>(in.golomb(slot_order)), static_cast<std::uint16_t>(in.small() ^ 1U)};
}

Bytes encode(const Event& event, EventBuffer& buffer) {
  BitWriter out(buffer.data());
  out.bits(event.index(), 2);
  std::visit(EventWriter{out}, event);
  return out.finish();
}

std::optional<Event> decode_event(Bytes record, Tick now) {
  if (record.empty()) return std::nullopt;
  BitReader in(record);
  const auto if_whole = [&](const auto& event) { return in.failed() ? std::nullopt : std::optional<Event>(event); };
  switch (in.bits(2)) {
    case 0:
      return record.subspan(1);
    case 1:
      return if_whole(HitEvent{.verdict = Verdict::confirmed,
                               .round = read_key(in, now),
                               .target = read_entity(in),
                               .part_id = static_cast<std::uint16_t>(in.golomb(part_order)),
                               .outcome = static_cast<std::uint8_t>(in.small())});
    case 2:
      return if_whole(KeyedEffect{read_key(in, now),
                                  {static_cast<std::uint16_t>(in.small()), read_entity(in), unzigzag(in.small())}});
    default:
      return if_whole(read_round(in, now));
  }
}

}  // namespace fairshot::detail
