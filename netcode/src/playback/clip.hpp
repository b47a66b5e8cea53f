// What a playback is made from: not poses, but the snapshots and views that gave them. The receiver runs the same
// sampler as the viewer did.
#pragma once

#include "views/view_sampler.hpp"

namespace fairshot::detail {

/// The most that a playback's states may take once they are decoded, and again once they are posed.
inline constexpr std::size_t max_playback_memory_bytes = std::size_t{256} << 20;

/// How far back a pose depends on views: a change of parent fades from poses that were themselves still fading.
inline Tick lead_in_ticks(const Timing& timing) { return 2 * Tick{timing.fade} + 3; }

struct Clip {
  /// A state as sent, at a snapshot's number or at a tick.
  struct State {
    static constexpr std::size_t none = SIZE_MAX;

    std::int64_t at = 0;
    std::size_t first_lane = none;  ///< A record that had no state has none.
  };
  /// One entity. Each list rises in time.
  struct Track {
    Track(EntityId entity, const TypeInfo& its_type, Memory memory)
        : id(entity), type(&its_type), records(memory), predicted(memory) {}

    EntityId id;
    const TypeInfo* type;
    Vector<State> records;    ///< By number, those that the viewer applied.
    Vector<State> predicted;  ///< By tick, while the viewer predicted it.
  };

  explicit Clip(Memory memory) : views(memory), tracks(memory), lanes(memory), fired(memory), hits(memory) {}

  Tick last_tick() const { return views.back().tick; }

  ClientId viewer = no_client;
  Tick first_tick = 0;
  Vector<View> views;    ///< One a tick. They start before `first_tick`, where corrections were still fading.
  Vector<Track> tracks;  ///< In slot order.
  Vector<Lane> lanes;
  Vector<FiredRound> fired;
  Vector<Hit> hits;
};

/// The clip must have a view. The result lies in `buffer`.
Bytes encode(const MatchContext& context, const Clip& clip, Vector<std::byte>& buffer);
/// Nothing if it is malformed.
std::optional<Clip> decode_clip(const MatchContext& context, Bytes message);

}  // namespace fairshot::detail
