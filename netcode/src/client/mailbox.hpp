#pragma once

#include "channels/channel_link.hpp"
#include "channels/message_codec.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {

/// A client's messages, in both directions. It is older than the match, so that a game can send before the welcome.
class Mailbox {
 public:
  Mailbox(const Game& game, Memory memory);

  /// Of the server's events, and of the messages that have no channel.
  ReliableChannel& events() { return events_; }
  ChannelLink& channels() { return channels_; }

  bool send(ChannelId channel, Bytes message);
  /// Once an update. It replaces `received` with the messages that wait for no snapshot after `drawn_through`.
  void deliver(SnapshotNumber drawn_through);
  std::span<const Message> received() const { return received_; }

 private:
  ReliableChannel events_;
  MessageCodec codec_;
  ChannelLink channels_;
  Vector<Message> received_;
  Vector<std::uint64_t> words_;  ///< Each message starts on one.
};

}  // namespace fairshot::detail
