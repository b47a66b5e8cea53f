#include "channels/unreliable_receiver.hpp"

#include "description/timing.hpp"

namespace fairshot::detail {

bool UnreliableReceiver::add(const Fragment& fragment) {
  const std::uint64_t count = std::uint64_t{fragment.index} + 1 + fragment.later;
  const std::uint64_t end = std::uint64_t{fragment.index} * fragment_bytes + fragment.bytes.size();
  const std::size_t max_bytes = max_wire_bytes(channel_);
  if (count > fragment_count(max_bytes) || end > max_bytes) return false;
  if (fragment.later > 0 && fragment.bytes.size() != fragment_bytes) return false;

  const FragmentNumber first = fragment.number - fragment.index;
  if (first >= max_tick) return false;
  if (first < first_) return true;
  if (first > first_) {
    first_ = first;
    has_arrived_.assign(count, false);
    missing_ = count;
  }
  if (count != has_arrived_.size()) return false;
  if (has_arrived_[fragment.index]) return true;
  has_arrived_[fragment.index] = true;
  if (message_.size() < end) message_.resize(end);
  std::ranges::copy(fragment.bytes, message_.data() + fragment.index * fragment_bytes);
  if (fragment.later == 0) size_ = end;
  if (--missing_ == 0) keep_message();
  return true;
}

void UnreliableReceiver::keep_message() {
  const std::size_t at = whole_.size();
  if (at + sizeof(std::uint32_t) + size_ > max_waiting_bytes(channel_)) return;
  whole_.resize(at + sizeof(std::uint32_t) + size_);
  store(whole_.data(), at, static_cast<std::uint32_t>(size_));
  std::copy_n(message_.data(), size_, whole_.data() + at + sizeof(std::uint32_t));
}

std::optional<Bytes> UnreliableReceiver::take() {
  if (taken_bytes_ == whole_.size()) {
    whole_.clear();
    taken_bytes_ = 0;
    return std::nullopt;
  }
  const Bytes message =
      Bytes(whole_).subspan(taken_bytes_ + sizeof(std::uint32_t), load<std::uint32_t>(whole_.data(), taken_bytes_));
  taken_bytes_ += sizeof(std::uint32_t) + message.size();
  return message;
}

}  // namespace fairshot::detail
