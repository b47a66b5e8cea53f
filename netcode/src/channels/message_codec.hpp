#pragma once

#include "channels/fragments.hpp"
#include "description/quantiser.hpp"
#include "fairshot/game.hpp"

namespace fairshot::detail {

/// Checks a game's messages against their channels, and turns described structs into bits and back.
class MessageCodec {
 public:
  /// `side` is `Senders::server` or `Senders::clients`.
  MessageCodec(const Game& game, Senders side, Memory memory);

  /// What is sent for a message, valid until the next call. For a mistake it tells the game, and gives nothing.
  std::optional<Bytes> encode(ChannelId channel, Bytes message);
  /// What the game is given, valid until the next call. Nothing for a struct that is cut short or out of range.
  std::optional<Bytes> decode(ChannelId channel, Bytes sent);

 private:
  std::optional<Error> check_message(ChannelId id, Bytes message) const;

  const Game& game_;
  std::span<const Channel> channels_;
  Senders side_;
  std::vector<Quantiser> quantisers_;
  Vector<Lane> lanes_, zeros_;
  Vector<std::byte> encoded_;
  Vector<std::uint64_t> decoded_;
};

}  // namespace fairshot::detail
