#include "channels/message_codec.hpp"

#include "snapshots/item_codec.hpp"
#include "support/errors.hpp"

namespace fairshot::detail {
namespace {

bool is_within_range(const Field& field, const void* message) {
  bool is_within = true;
  if (field.has_items()) {
    for (std::size_t i = 0; i < field.item_count(message); ++i) {
      for (const Field& member : field.item_fields) is_within &= is_within_range(member, item_in(message, field, i));
    }
    return is_within;
  }
  for_each_scalar(field, [&](std::uint32_t at) {
    if (!is_real(field.scalar)) {
      const Ordinal value = read_integer(message, at, field.scalar);
      is_within &= value == wire_range(field).clamp(value);
      return;
    }
    const double value = read_real(message, at, field.scalar);
    is_within &= field.blend == Blend::angle ? std::isfinite(value)
                                             : value >= field.min - field.step && value <= field.max + field.step;
  });
  return is_within;
}

}  // namespace

MessageCodec::MessageCodec(const Game& game, Senders side, Memory memory)
    : game_(game),
      channels_(game.description().channels),
      side_(side),
      lanes_(memory),
      zeros_(memory),
      encoded_(memory),
      decoded_(memory) {
  for (const Channel& channel : channels_) {
    lanes_.resize(std::max(lanes_.size(), quantisers_.emplace_back(channel.message).lane_count()));
    if (!is_typed(channel)) continue;
    encoded_.resize(std::max(encoded_.size(), max_wire_bytes(channel) + bit_writer_slack_bytes));
    decoded_.resize(std::max(decoded_.size(), (channel.message.initial_state.size() + 7) / 8));
  }
  zeros_.resize(lanes_.size());
}

std::optional<Error> MessageCodec::check_message(ChannelId id, Bytes message) const {
  if (id >= channels_.size()) return Error{"the description has no such channel"};
  const Channel& channel = channels_[id];
  if (channel.senders != Senders::both && channel.senders != side_)
    return Error{side_ == Senders::server ? "only clients may send on it" : "only the server may send on it"};
  if (!is_typed(channel)) return error_unless(message.size() <= channel.max_bytes, "it is longer than max_bytes");
  if (message.size() != channel.message.initial_state.size()) return Error{"it is not the channel's struct"};
  for (const Field& field : channel.message.fields) {
    if (!is_within_range(field, message.data())) return Error{"field " + field.name + " is outside its range"};
  }
  return std::nullopt;
}

std::optional<Bytes> MessageCodec::encode(ChannelId channel, Bytes message) {
  if (const std::optional<Error> error = check_message(channel, message)) {
    game_.message_refused(channel, error->message);
    return std::nullopt;
  }
  if (!is_typed(channels_[channel])) return message;
  quantisers_[channel].quantise(message.data(), lanes_.data());
  BitWriter out(encoded_.data());
  for (const LaneGroup& group : quantisers_[channel].groups())
    out.differences(&lanes_[group.first], zeros_.data(), group.count);
  write_containers(out, quantisers_[channel], lanes_.data(), zeros_.data());
  return out.finish();
}

std::optional<Bytes> MessageCodec::decode(ChannelId channel, Bytes sent) {
  if (!is_typed(channels_[channel])) return sent;
  const Quantiser& quantiser = quantisers_[channel];
  std::fill_n(lanes_.begin(), quantiser.lane_count(), 0);
  BitReader in(sent);
  for (const LaneGroup& group : quantiser.groups()) {
    in.differences(&lanes_[group.first], group.count);
    if (in.failed()) return std::nullopt;
  }
  read_containers(in, quantiser, lanes_.data());
  if (in.failed() || !quantiser.in_range(lanes_.data())) return std::nullopt;
  const std::vector<std::byte>& initial = channels_[channel].message.initial_state;
  std::memcpy(decoded_.data(), initial.data(), initial.size());
  quantiser.dequantise(lanes_.data(), decoded_.data());
  return std::as_bytes(std::span(decoded_)).first(initial.size());
}

}  // namespace fairshot::detail
