#include "channels/channel_link.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// An acknowledgement goes out so many times, since a lost one costs a repeat of the data.
constexpr int ack_copies = 4;
constexpr double bare_ack_interval_s = 0.03;
constexpr std::size_t max_fragment_head_bytes = 14;
/// What a packet costs beyond its parcel's streams.
constexpr std::size_t parcel_overhead_bytes = packet_overhead_bytes + 40;
constexpr double most_credit_bytes = 2 * max_packet_bytes;

std::size_t cost_of(const Parcel& parcel) { return parcel.size() + parcel_overhead_bytes; }

}  // namespace

struct ChannelLink::Packing {
  std::size_t size() const { return heads.bit_count() / 8 + 1 + payload_bytes; }

  BitWriter heads;
  std::byte* payload;
  std::size_t room_bytes;
  double allowance_bytes;
  std::size_t payload_bytes = 0;
  const End* last_end = nullptr;  ///< Of the last fragment.
  FragmentNumber last_number = 0;
  bool is_full = false, is_held_back = false;
};

ChannelLink::ChannelLink(const Description& description, Senders side, Memory memory)
    : side_(side), ends_(memory), budget_(description.channel_kbps * 1000 / 8, memory) {
  ends_.reserve(description.channels.size());
  for (const Channel& channel : description.channels) ends_.emplace_back(channel, memory);
}

bool ChannelLink::send(ChannelId channel, Bytes message) {
  // What is queued before the link is up has no age yet.
  return ends_[channel].sender.push(message, std::isinf(now_s_) ? -now_s_ : now_s_);
}

std::optional<Parcel> ChannelLink::write(double now_s, const PathState& path, std::size_t room_bytes,
                                         ParcelBuffer& buffer) {
  now_s_ = now_s;
  const bool owes_receipt = receipts_owed_ > 0 && now_s - written_s_ >= bare_ack_interval_s;
  if (!owes_receipt && std::ranges::all_of(ends_, [](const End& end) { return end.sender.is_empty(); }))
    return std::nullopt;
  if (room_bytes < ReliableReceiver::max_ack_bytes + 4) return std::nullopt;

  Packing packing{BitWriter(buffer.heads.data()), buffer.payload.data(), std::min(room_bytes, max_payload_bytes),
                  budget_.allowance_bytes(now_s, path)};
  const bool has_data = packing.allowance_bytes > 0 && is_any_due(now_s);
  if (!has_data && !owes_receipt) return std::nullopt;
  write_acks(packing);
  if (has_data) {
    for (const ChannelSender::Due& due : dues(now_s)) write_fragments(due, now_s, packing);
  }
  packing.heads.flag(false);

  Parcel parcel{.receipt = receipt_,
                .heads = packing.heads.finish(),
                .payload = Bytes(buffer.payload).first(packing.payload_bytes)};
  parcel.receipt.held_ms = static_cast<std::uint16_t>(std::clamp((now_s - received_s_) * 1000, 0.0, 6e4));
  if (packing.last_end != nullptr) {
    parcel.sequence = budget_.note_sent(now_s, cost_of(parcel), packing.is_held_back);
  } else if (!owes_receipt) {
    return std::nullopt;
  }
  receipts_owed_ = std::max(receipts_owed_ - 1, 0);
  written_s_ = now_s;
  return parcel;
}

// What is lost or new comes first. What is left of the budget repeats what may be lost.
std::array<ChannelSender::Due, 2> ChannelLink::dues(double now_s) const {
  return {{{budget_.lost_before_s(), true}, {now_s - budget_.repeat_after_s(), false}}};
}

bool ChannelLink::is_any_due(double now_s) {
  return std::ranges::any_of(dues(now_s), [&](const ChannelSender::Due& due) {
    for (End& end : ends_) end.sender.rewind(now_s);
    return next_in_turn(due) != nullptr;
  });
}

void ChannelLink::write_acks(Packing& packing) {
  for (End& end : ends_) {
    if (end.acks_owed == 0) continue;
    if (packing.size() + ReliableReceiver::max_ack_bytes + 3 > packing.room_bytes) break;
    --end.acks_owed;
    packing.heads.flag(true);
    packing.heads.small(static_cast<std::uint32_t>(&end - ends_.data()));
    end.reliable.write_ack(packing.heads);
  }
  packing.heads.flag(false);
}

ChannelLink::End* ChannelLink::next_in_turn(const ChannelSender::Due& due) {
  const auto rank = [](const End& end) {
    return std::tuple(end.credit_bytes >= 0, end.channel.priority, ~end.served_at);
  };
  End* best = nullptr;
  for (End& end : ends_) {
    if ((best == nullptr || rank(end) > rank(*best)) && end.sender.peek(due)) best = &end;
  }
  return best;
}

void ChannelLink::write_fragments(const ChannelSender::Due& due, double now_s, Packing& packing) {
  if (packing.is_full) return;
  for (End& end : ends_) end.sender.rewind(now_s);
  while (End* end = next_in_turn(due)) {
    const Fragment fragment = *end->sender.peek(due);
    const std::size_t bytes = max_fragment_head_bytes + fragment.bytes.size();
    const bool is_spent = packing.last_end != nullptr &&
                          static_cast<double>(packing.size() + parcel_overhead_bytes) >= packing.allowance_bytes;
    packing.is_held_back = is_spent && due.includes_new;
    packing.is_full = is_spent || packing.size() + bytes > packing.room_bytes;
    if (packing.is_full) return;

    BitWriter& out = packing.heads;
    const bool follows = end == packing.last_end && fragment.number == packing.last_number + 1;
    out.flag(true);
    out.flag(follows);
    if (!follows) {
      out.small(static_cast<std::uint32_t>(end - ends_.data()));
      out.bits(static_cast<std::uint32_t>(fragment.number), 32);
    }
    if (end->channel.reliable) {
      out.flag(fragment.later > 0);
    } else {
      out.small(fragment.index);
      out.small(fragment.later);
    }
    if (fragment.later == 0) out.bits(fragment.bytes.size(), 8);
    std::ranges::copy(fragment.bytes, packing.payload + packing.payload_bytes);
    packing.payload_bytes += fragment.bytes.size();
    packing.last_end = end;
    packing.last_number = fragment.number;

    end->sender.note_sent(now_s);
    end->served_at = ++turns_;
    for (End& each : ends_) {
      const double gain = (each.channel.share - (&each == end ? 1.0 : 0.0)) * static_cast<double>(bytes);
      each.credit_bytes = std::clamp(each.credit_bytes + gain, -most_credit_bytes, most_credit_bytes);
    }
  }
}

bool ChannelLink::receive(const Parcel& parcel, SnapshotNumber after, double now_s) {
  if (ends_.empty() || !budget_.note_receipt(parcel.receipt, now_s)) return false;
  BitReader in(parcel.heads);
  // Each channel comes once and in order, so one packet cannot have a window marked many times over.
  for (std::size_t least = 0; in.flag();) {
    const std::size_t id = in.small();
    if (id < least || id >= ends_.size() || !ends_[id].sender.read_ack(in)) return false;
    least = id + 1;
  }
  if (parcel.sequence != 0) {
    receipts_owed_ = ack_copies;
    receipt_.bytes += static_cast<std::uint32_t>(cost_of(parcel));
    if (static_cast<std::int32_t>(parcel.sequence - receipt_.sequence) > 0)
      receipt_.sequence = parcel.sequence, received_s_ = now_s;
  }
  return read_fragments(in, parcel.payload, after);
}

bool ChannelLink::read_fragments(BitReader& in, Bytes payload, SnapshotNumber after) {
  End* end = nullptr;
  Fragment fragment;
  while (in.flag()) {
    if (in.flag()) {
      if (end == nullptr) return false;
      ++fragment.number;
    } else {
      const std::size_t id = in.small();
      if (id >= ends_.size() || ends_[id].channel.senders == side_) return false;
      end = &ends_[id];
      fragment.number =
          nearest_number(in.bits(32), end->channel.reliable ? end->reliable.next() : end->unreliable.next());
    }
    const bool is_reliable = end->channel.reliable;
    fragment.index = is_reliable ? 0 : in.small();
    fragment.later = is_reliable ? in.bits(1) : in.small();
    const std::size_t size = fragment.later == 0 ? in.bits(8) : fragment_bytes;
    if (in.failed() || size > std::min(payload.size(), fragment_bytes)) return false;
    fragment.bytes = payload.first(size);
    payload = payload.subspan(size);
    if (!(is_reliable ? end->reliable.add(fragment, after) : end->unreliable.add(fragment))) return false;
    if (is_reliable) end->acks_owed = ack_copies;
  }
  return !in.failed() && payload.empty();
}

std::optional<Bytes> ChannelLink::take(End& end, SnapshotNumber drawn_through) {
  if (!end.channel.reliable) return end.unreliable.take();
  const FragmentNumber before = end.reliable.next();
  const std::optional<Bytes> message = end.reliable.take(drawn_through);
  if (end.reliable.next() != before) receipts_owed_ = end.acks_owed = ack_copies;
  return message;
}

std::optional<Error> ChannelLink::validate() const {
  for (const End& end : ends_) FAIRSHOT_VALIDATE_PART(end.sender);
  return std::nullopt;
}

}  // namespace fairshot::detail
