#pragma once

#include "channels/channel_budget.hpp"
#include "channels/channel_sender.hpp"
#include "channels/reliable_receiver.hpp"
#include "channels/unreliable_receiver.hpp"

namespace fairshot::detail {

/// Where a parcel is written.
struct ParcelBuffer {
  std::array<std::byte, max_payload_bytes + 64> heads, payload;
};

/// One end of all the channels to one peer. It fills parcels with acknowledgements and fragments, by the channels'
/// priorities and shares, and sorts those that arrive. Server and client use the same. Times are real.
class ChannelLink {
 public:
  /// `side` is `Senders::server` or `Senders::clients`.
  ChannelLink(const Description& description, Senders side, Memory memory);

  /// `message` is as `MessageCodec` wrote it. False if the channel's queue is full.
  bool send(ChannelId channel, Bytes message);
  /// The next parcel, if anything is due and fits in `room_bytes`. It points into `buffer`.
  std::optional<Parcel> write(double now_s, const PathState& path, std::size_t room_bytes, ParcelBuffer& buffer);

  /// Reliable messages that it completes wait for snapshot `after`. False if no honest peer could have sent it.
  bool receive(const Parcel& parcel, SnapshotNumber after, double now_s);
  /// Calls `use(channel, message)` for each that is ready. False if one was dropped for its length.
  template <typename Use>
  bool deliver(SnapshotNumber drawn_through, Use use) {
    bool is_sound = true;
    for (std::size_t id = 0; id < ends_.size(); ++id) {
      while (const std::optional<Bytes> message = take(ends_[id], drawn_through))
        use(static_cast<ChannelId>(id), *message);
      is_sound &= !ends_[id].reliable.take_fault();
    }
    return is_sound;
  }

  std::optional<Error> validate() const;

 private:
  struct End {
    End(const Channel& described, Memory memory)
        : channel(described), sender(described, memory), reliable(described, memory), unreliable(described, memory) {}

    const Channel& channel;
    ChannelSender sender;
    ReliableReceiver reliable;
    UnreliableReceiver unreliable;
    int acks_owed = 0;
    double credit_bytes = 0;  ///< Below 0, it has had more than its share.
    std::uint64_t served_at = 0;
  };
  struct Packing;

  std::optional<Bytes> take(End& end, SnapshotNumber drawn_through);
  std::array<ChannelSender::Due, 2> dues(double now_s) const;
  bool is_any_due(double now_s);
  void write_acks(Packing& packing);
  void write_fragments(const ChannelSender::Due& due, double now_s, Packing& packing);
  End* next_in_turn(const ChannelSender::Due& due);
  bool read_fragments(BitReader& in, Bytes payload, SnapshotNumber after);

  Senders side_;
  Vector<End> ends_;
  ChannelBudget budget_;
  double now_s_ = -std::numeric_limits<double>::infinity();  ///< Of the last `write`.
  std::uint64_t turns_ = 0;
  Receipt receipt_;
  int receipts_owed_ = 0;
  double received_s_ = 0, written_s_ = now_s_;
};

}  // namespace fairshot::detail
