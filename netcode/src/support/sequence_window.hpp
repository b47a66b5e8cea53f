#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>

namespace fairshot::detail {

/// Which of the newest 128 numbers of a sequence belong to a set. Numbers start at 0, and -1 is none.
class SequenceWindow {
 public:
  static constexpr int size = 128;

  SequenceWindow() = default;
  /// Bit `i` of `mask` stands for `newest - i`.
  SequenceWindow(std::int64_t newest, std::uint64_t mask) : newest_(newest), bits_{mask, 0} {}

  friend bool operator==(const SequenceWindow&, const SequenceWindow&) = default;
  std::int64_t newest() const { return newest_; }
  std::uint64_t newest_bits() const { return bits_.low; }

  void add(std::int64_t number) { merge({number, 1}); }
  void merge(const SequenceWindow& other) {
    if (other.newest_ > newest_) {
      bits_ = bits_.up(other.newest_ - newest_);
      newest_ = other.newest_;
    }
    const Bits more = other.bits_.up(newest_ - other.newest_);
    bits_ = {bits_.low | more.low, bits_.high | more.high};
  }
  bool contains(std::int64_t number) const { return number <= newest_ && (bits_.down(newest_ - number).low & 1) != 0; }

  /// The members that are in `other` too, or so old that `other` no longer tells.
  SequenceWindow within(const SequenceWindow& other) const {
    const std::int64_t lead = other.newest_ - newest_;
    return masked(lead >= 0 ? ~(~other.bits_).down(lead) : other.bits_.up(-lead));
  }
  /// The members that `other` is known to have too.
  SequenceWindow shared_with(const SequenceWindow& other) const {
    const std::int64_t lead = other.newest_ - newest_;
    return masked(lead >= 0 ? other.bits_.down(lead) : other.bits_.up(-lead));
  }

  std::int64_t last_up_to(std::int64_t number) const {
    number = std::min(number, newest_);
    const Bits rest = bits_.down(newest_ - number);
    if (rest.low != 0) return number - std::countr_zero(rest.low);
    return rest.high != 0 ? number - 64 - std::countr_zero(rest.high) : -1;
  }
  std::int64_t last() const { return last_up_to(newest_); }
  std::int64_t first_after(std::int64_t number) const {
    number = std::max(number, newest_ - size);
    const Bits later = bits_.up(size - (newest_ - number));
    if (later.high != 0) return number + 1 + std::countl_zero(later.high);
    return later.low != 0 ? number + 65 + std::countl_zero(later.low) : -1;
  }

  /// The share that is missing since the oldest member, of the numbers that leave `phase` when divided by `stride`,
  /// which is 1 or 2. The newest few are left out, as they may be on their way.
  float missing_share(int stride = 1, int phase = 0) const {
    assert(stride == 1 || stride == 2);
    constexpr int unsettled = 4;
    const Bits settled = bits_.down(unsettled + ((newest_ ^ phase) & (stride - 1)));
    const std::uint64_t counted = stride == 2 ? 0x5555555555555555 : ~std::uint64_t{0};
    const int span = settled.high != 0 ? size - std::countl_zero(settled.high) : 64 - std::countl_zero(settled.low);
    const int expected = (span + stride - 1) / stride;
    const int members = std::popcount(settled.low & counted) + std::popcount(settled.high & counted);
    return span == 0 ? 0 : 1 - static_cast<float>(members) / static_cast<float>(expected);
  }

 private:
  struct Bits {
    std::uint64_t low = 0, high = 0;

    friend bool operator==(const Bits&, const Bits&) = default;
    Bits operator~() const { return {~low, ~high}; }
    Bits up(std::int64_t n) const {
      if (n >= 64) return {0, n >= size ? 0 : low << (n - 64)};
      return {low << n, high << n | low >> 1 >> (63 - n)};
    }
    Bits down(std::int64_t n) const {
      if (n >= 64) return {n >= size ? 0 : high >> (n - 64), 0};
      return {low >> n | high << 1 << (63 - n), high >> n};
    }
  };

  SequenceWindow masked(Bits allowed) const {
    SequenceWindow both = *this;
    both.bits_ = {bits_.low & allowed.low, bits_.high & allowed.high};
    return both;
  }

  std::int64_t newest_ = -1;
  Bits bits_;
};

}  // namespace fairshot::detail
