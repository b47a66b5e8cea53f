#include "channels/reliable_receiver.hpp"

namespace fairshot::detail {

bool ReliableReceiver::add(const Fragment& fragment, SnapshotNumber after) {
  if (fragment.number >= next_ + window_ || fragment.bytes.size() > slot_bytes()) return false;
  if (fragment.number < next_ || holds(fragment.number)) return true;
  slots_.resize(static_cast<std::size_t>(window_));
  bytes_.resize(slots_.size() * slot_bytes());
  const std::size_t at = place(fragment.number);
  slots_[at] = {fragment.number, after, static_cast<std::uint8_t>(fragment.bytes.size()), fragment.later == 0};
  std::ranges::copy(fragment.bytes, bytes_.data() + at * slot_bytes());
  end_ = std::max(end_, fragment.number + 1);
  return true;
}

std::optional<Bytes> ReliableReceiver::take(SnapshotNumber drawn_through) {
  while (holds(next_)) {
    const std::size_t at = place(next_);
    const Slot& slot = slots_[at];
    if (slot.is_last && slot.after > drawn_through) break;
    ++next_;
    if (std::exchange(starts_message_, slot.is_last)) message_.clear(), is_too_long_ = false;
    is_too_long_ |= message_.size() + slot.size > max_bytes_;
    has_fault_ |= is_too_long_;
    if (is_too_long_) continue;
    const Bytes piece = Bytes(bytes_).subspan(at * slot_bytes(), slot.size);
    message_.insert(message_.end(), piece.begin(), piece.end());
    if (slot.is_last) return message_;
  }
  return std::nullopt;
}

void ReliableReceiver::write_ack(BitWriter& out) const {
  // Leaves room for the longest run, and for the end.
  const std::size_t last_start_bits = out.bit_count() + 8 * (max_ack_bytes - 6);
  out.bits(static_cast<std::uint32_t>(next_), 32);
  for (FragmentNumber number = next_; number < end_ && out.bit_count() <= last_start_bits;) {
    const FragmentNumber gap = number;
    while (!holds(number)) ++number;
    const FragmentNumber first = number;
    while (holds(number)) ++number;
    out.flag(true);
    out.small(static_cast<std::uint32_t>(first - gap));
    out.small(static_cast<std::uint32_t>(number - first - 1));
  }
  out.flag(false);
}

}  // namespace fairshot::detail
