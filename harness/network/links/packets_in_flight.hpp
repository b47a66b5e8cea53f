#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <queue>
#include <span>
#include <vector>

#include "fairshot/basics.hpp"

namespace fairshot::harness {

/// Packets by arrival time, and then in the order sent. Buffers are reused, so a steady flow allocates nothing.
class PacketsInFlight {
 public:
  struct Packet {
    double arrival_s;
    std::uint64_t sequence;
    std::uint32_t buffer;
    bool corrupted;

    bool operator>(const Packet& other) const {
      return arrival_s != other.arrival_s ? arrival_s > other.arrival_s : sequence > other.sequence;
    }
  };

  /// Returns the stored copy.
  std::span<std::byte> add(double arrival_s, std::uint64_t sequence, bool corrupted, Bytes bytes) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(buffers_.size()));
      buffers_.emplace_back();
    }
    std::vector<std::byte>& buffer = buffers_[free_.back()];
    if (buffer.capacity() < bytes.size()) buffer.reserve(std::max(std::bit_ceil(bytes.size()), least_buffer_bytes));
    buffer.assign(bytes.begin(), bytes.end());
    packets_.push({arrival_s, sequence, free_.back(), corrupted});
    free_.pop_back();
    return buffer;
  }

  bool empty() const { return packets_.empty(); }
  const Packet& first() const { return packets_.top(); }

  /// The bytes of `first()`, which stay valid until the next call.
  Bytes take_first() {
    if (lent_ != no_buffer) free_.push_back(lent_);
    lent_ = packets_.top().buffer;
    packets_.pop();
    return buffers_[lent_];
  }

 private:
  static constexpr std::size_t least_buffer_bytes = 256;
  static constexpr std::uint32_t no_buffer = std::numeric_limits<std::uint32_t>::max();

  std::priority_queue<Packet, std::vector<Packet>, std::greater<>> packets_;
  std::vector<std::vector<std::byte>> buffers_;
  std::vector<std::uint32_t> free_;
  std::uint32_t lent_ = no_buffer;
};

}  // namespace fairshot::harness
