// The last seconds of a match as another client drew them, for a kill-cam. The server sends them with
// `World::send_playback`, and they arrive as one message:
//
//   Result<Playback> playback = Playback::create(game, client, message.bytes);
//   draw(playback->frame(playback->first_tick() + elapsed_s * client.settings().tick_hz));
#pragma once

#include "fairshot/client.hpp"

namespace fairshot {

class FAIRSHOT_API Playback {
 public:
  /// Poses every tick, and allocates room for them. `client` is the one that received the message, and is needed only
  /// in this call. `game` must outlive the playback. Fails if the message is not a whole playback.
  static Result<Playback> create(const Game& game, const Client& client, Bytes message, const Hooks& hooks = {});
  Playback(Playback&&) noexcept;
  Playback& operator=(Playback&&) noexcept;
  ~Playback();

  /// The client whose view this is. Its own entities have it as their `owner`.
  ClientId viewer() const;
  Tick first_tick() const;
  Tick last_tick() const;

  /// Returns what the viewer's `Client::tick_entities` showed at a tick, or nothing outside the span.
  std::span<const EntityView> tick_entities(Tick tick) const;
  /// Returns the frame at a time in ticks, which is clamped to the span. Times may come in any order. Step `t` at
  /// `fraction` is the time `t - 1 + fraction`. The frame is valid until the next call.
  std::span<const Drawn> frame(double time_ticks);
  /// The rounds that the viewer fired in the span, and the hits that the server awarded it.
  std::span<const FiredRound> fired() const;
  std::span<const Hit> hits() const;

 private:
  class Impl;
  FAIRSHOT_HIDDEN explicit Playback(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
