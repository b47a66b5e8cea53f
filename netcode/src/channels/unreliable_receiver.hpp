#pragma once

#include "channels/fragments.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// Assembles the newest message of an unreliable channel. A message arrives whole or not at all, and never after a
/// later one.
class UnreliableReceiver {
 public:
  UnreliableReceiver(const Channel& channel, Memory memory)
      : channel_(channel), has_arrived_(memory), message_(memory), whole_(memory) {}

  FragmentNumber next() const { return first_; }
  /// False if no honest peer could have sent it.
  bool add(const Fragment& fragment);
  /// Valid until the next call of either function.
  std::optional<Bytes> take();

 private:
  void keep_message();

  const Channel& channel_;
  FragmentNumber first_ = -1;  ///< Of the message that is being assembled.
  Vector<bool> has_arrived_;
  std::size_t missing_ = 0, size_ = 0;
  Vector<std::byte> message_;
  Vector<std::byte> whole_;  ///< Messages that wait for `take`, each behind its length.
  std::size_t taken_bytes_ = 0;
};

}  // namespace fairshot::detail
