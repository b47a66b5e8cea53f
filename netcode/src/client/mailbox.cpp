#include "client/mailbox.hpp"

namespace fairshot::detail {
namespace {

std::size_t words_for(Bytes message) { return (message.size() + 7) / 8; }

}  // namespace

Mailbox::Mailbox(const Game& game, Memory memory)
    : events_(memory),
      codec_(game, Senders::clients, memory),
      channels_(game.description(), Senders::clients, memory),
      received_(memory),
      words_(memory) {
  if (game.description().channels.empty()) return;
  received_.reserve(64);
  words_.reserve(512);
}

bool Mailbox::send(ChannelId channel, Bytes message) {
  const std::optional<Bytes> encoded = codec_.encode(channel, message);
  return encoded && channels_.send(channel, *encoded);
}

void Mailbox::deliver(SnapshotNumber drawn_through) {
  received_.clear();
  words_.clear();
  channels_.deliver(drawn_through, [&](ChannelId channel, Bytes sent) {
    const std::optional<Bytes> message = codec_.decode(channel, sent);
    if (!message) return;
    const std::size_t at = words_.size();
    words_.resize(at + words_for(*message));
    std::ranges::copy(*message, reinterpret_cast<std::byte*>(words_.data() + at));
    received_.push_back({channel, no_client, *message});
  });
  // Only now has the buffer stopped moving.
  std::span<const std::uint64_t> rest = words_;
  for (Message& message : received_) {
    message.bytes = std::as_bytes(rest).first(message.bytes.size());
    rest = rest.subspan(words_for(message.bytes));
  }
}

}  // namespace fairshot::detail
