// The records of the server's reliable channel.
#pragma once

#include <variant>

#include "fairshot/client.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

/// A hit, an effect or a round is news for this long. After that it is not sent, shown or waited for.
inline constexpr double event_lifetime_ms = 10'000;

struct KeyedEffect {
  Key key;
  Effect effect;
};

/// `Bytes` is a game's message.
using Event = std::variant<Bytes, HitEvent, KeyedEffect, FiredRound>;

using EventBuffer = std::array<std::byte, max_message_bytes + 16>;

void write_entity(BitWriter& out, EntityId id);
EntityId read_entity(BitReader& in);

Bytes encode(const Event& event, EventBuffer& buffer);
/// Only the low bits of a tick are sent: it is taken as the nearest to `now`. Nothing for a malformed record.
std::optional<Event> decode_event(Bytes record, Tick now);

/// Either may be no entity. What a message names is not known.
inline std::array<EntityId, 2> entities_named_by(const Event& event) {
  if (const auto* hit = std::get_if<HitEvent>(&event)) return {hit->round.entity, hit->target};
  if (const auto* keyed = std::get_if<KeyedEffect>(&event)) return {keyed->key.entity, keyed->effect.other};
  const auto* round = std::get_if<FiredRound>(&event);
  return {round != nullptr ? round->key.entity : EntityId{}};
}

}  // namespace fairshot::detail
