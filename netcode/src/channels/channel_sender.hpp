#pragma once

#include "channels/fragments.hpp"
#include "support/sliding_array.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

/// One channel's outgoing fragments, until they are sent or, on a reliable channel, delivered.
class ChannelSender {
 public:
  /// Which fragments are due: those last sent before this, and perhaps the new ones.
  struct Due {
    double sent_before_s = 0;
    bool includes_new = false;
  };

  ChannelSender(const Channel& channel, Memory memory) : channel_(channel), queued_(memory), bytes_(memory) {}

  /// False if the queue is full.
  bool push(Bytes message, double now_s);
  bool is_empty() const { return queued_.begin() == queued_.end(); }

  /// Before each search for due fragments.
  void rewind(double now_s);
  /// The oldest that is due. It stays so until `note_sent`.
  std::optional<Fragment> peek(const Due& due);
  void note_sent(double now_s);

  /// Reads what `ReliableReceiver::write_ack` wrote. False if it names a fragment that was never sent.
  bool read_ack(BitReader& in);
  std::optional<Error> validate() const;

 private:
  struct Queued {
    SlidingArray<std::byte>::Index at = 0;
    std::uint32_t index = 0, later = 0;
    std::uint8_t size = 0;
    bool has_arrived = false;
    double since_s = 0;  ///< When it was last sent, or else queued.
  };

  void drop_before(FragmentNumber number);
  std::size_t waiting_bytes() const;

  const Channel& channel_;
  SlidingArray<Queued> queued_;
  SlidingArray<std::byte> bytes_;
  FragmentNumber first_unsent_ = 0, cursor_ = 0;
};

}  // namespace fairshot::detail
