#pragma once

#include "server/playback/clip_cutter.hpp"

namespace fairshot::detail {

/// Holds the game's requests for playbacks until their last ticks have settled, and then sends them.
class PlaybackSender {
 public:
  PlaybackSender(const MatchContext& context, const EntityStore& store, const Connections& connections);

  /// As `World::send_playback`.
  bool request(ClientId receiver, ChannelId channel, const PlaybackRequest& request);
  /// After a tick has been replicated.
  void finish_tick() {
    if (is_on_) archive_.add_tick();
  }
  /// After the ticks of an update.
  void finish_update(const TickOutput& output, World& world);
  /// The client has left, or been replaced.
  void forget(ClientId client);

 private:
  struct Pending {
    ClientId receiver;
    ChannelId channel;
    bool reveals_hidden;
    ClipOrder order;
  };

  std::optional<Error> check_request(ChannelId id, const PlaybackRequest& request) const;
  void send(const Pending& pending, World& world);

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  bool is_on_;
  ViewArchive archive_;
  Vector<Pending> pending_;
  Vector<std::byte> buffer_;
};

}  // namespace fairshot::detail
