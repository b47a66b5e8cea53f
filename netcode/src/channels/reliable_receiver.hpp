#pragma once

#include "channels/fragments.hpp"
#include "description/timing.hpp"
#include "support/storage.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

/// Puts a reliable channel's fragments back in order. They leave its window only as they are delivered, so a sender
/// can never be further ahead than that.
class ReliableReceiver {
 public:
  /// What `write_ack` takes at most.
  static constexpr std::size_t max_ack_bytes = 128;

  ReliableReceiver(const Channel& channel, Memory memory)
      : max_bytes_(max_wire_bytes(channel)),
        window_(fragment_window(channel)),
        slots_(memory),
        bytes_(memory),
        message_(memory) {}

  FragmentNumber next() const { return next_; }
  /// Its message will wait for snapshot `after`. False if no honest peer could have sent it.
  bool add(const Fragment& fragment, SnapshotNumber after);
  /// The next message, if it is whole and waits for nothing later than `drawn_through`. Valid until the next call.
  std::optional<Bytes> take(SnapshotNumber drawn_through);
  /// Whether `take` has dropped a message for its length since the last call.
  bool take_fault() { return std::exchange(has_fault_, false); }

  /// The first fragment that is not delivered, and the runs of those held from there on.
  void write_ack(BitWriter& out) const;

 private:
  struct Slot {
    FragmentNumber number = -1;
    SnapshotNumber after = -1;
    std::uint8_t size = 0;
    bool is_last = false;
  };

  bool holds(FragmentNumber number) const { return number < end_ && slots_[place(number)].number == number; }
  std::size_t place(FragmentNumber number) const { return ring_place(number, slots_.size()); }
  std::size_t slot_bytes() const { return std::min(fragment_bytes, max_bytes_); }

  std::size_t max_bytes_;
  FragmentNumber window_;
  Vector<Slot> slots_;  ///< Empty until the channel is first used.
  Vector<std::byte> bytes_;
  FragmentNumber next_ = 0, end_ = 0;
  Vector<std::byte> message_;
  bool starts_message_ = true, is_too_long_ = false, has_fault_ = false;
};

}  // namespace fairshot::detail
