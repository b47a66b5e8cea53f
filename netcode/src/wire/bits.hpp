// Bit streams. Values are written least significant bit first, and bytes are filled from their low bit.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "fairshot/basics.hpp"

namespace fairshot::detail {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint32_t zigzag(std::int32_t value) {
  return static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31);
}
constexpr std::int32_t unzigzag(std::uint32_t value) {
  return static_cast<std::int32_t>(value >> 1 ^ (0 - (value & 1)));
}

/// Lanes wrap, so that any difference can be sent and no input is undefined behaviour.
constexpr std::int32_t wrapping_add(std::int32_t a, std::int64_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}

/// A writer stores whole words, so its buffer needs this much room past the last byte.
inline constexpr std::size_t bit_writer_slack_bytes = 8;

/// A Golomb code of this many zeros is followed by a plain 32-bit value.
inline constexpr int golomb_escape = 12;
inline constexpr int max_golomb_order = 24;

/// The caller sizes the buffer. A copy of a writer is a mark to go back to.
class BitWriter {
 public:
  explicit BitWriter(std::byte* buffer) : start_(buffer), next_(buffer) {}

  /// `value` must fit in `count` bits, at most 56.
  void bits(std::uint64_t value, int count) {
    pending_ |= value << pending_count_;
    pending_count_ += count;
    std::memcpy(next_, &pending_, sizeof pending_);
    next_ += pending_count_ >> 3;
    pending_ >>= pending_count_ & ~7;
    pending_count_ &= 7;
  }
  void flag(bool value) { bits(value ? 1 : 0, 1); }
  /// Exponential-Golomb: 0 takes one bit, 1 and 2 three.
  void small(std::uint32_t value) {
    const std::uint64_t coded = std::uint64_t{value} + 1;
    const int width = static_cast<int>(std::bit_width(coded)) - 1;
    bits(std::uint64_t{1} << width, width + 1);
    bits(coded ^ std::uint64_t{1} << width, width);
  }
  /// Exponential-Golomb of any order: values below `2^order` take `order + 1` bits, and none takes more than 44.
  void golomb(std::uint32_t value, int order) {
    const std::uint64_t coded = value + (std::uint64_t{1} << order);
    const int width = static_cast<int>(std::bit_width(coded)) - 1;
    const int zeros = width - order;
    if (zeros >= golomb_escape) return bits(std::uint64_t{value} << golomb_escape, golomb_escape + 32);
    bits(((coded ^ std::uint64_t{1} << width) << 1 | 1) << zeros, zeros + 1 + width);
  }
  /// For a number that only grows, such as a tick: how many octal digits it has, and those. It keeps the low 48 bits.
  void counter(std::uint64_t value) {
    value &= (std::uint64_t{1} << 48) - 1;
    const int digits = std::max(1, (static_cast<int>(std::bit_width(value)) + 2) / 3);
    bits(value << 4 | (digits - 1), 4 + 3 * digits);
  }
  static std::size_t golomb_bits(std::uint32_t value, int order) {
    const int zeros = static_cast<int>(std::bit_width(value + (std::uint64_t{1} << order))) - 1 - order;
    return zeros >= golomb_escape ? golomb_escape + 32 : 2 * zeros + 1 + order;
  }
  static std::size_t small_bits(std::uint32_t value) { return 2 * std::bit_width(std::uint64_t{value} + 1) - 1; }
  void real(float value) { bits(std::bit_cast<std::uint32_t>(value), 32); }
  void real(double value) {
    bits(std::bit_cast<std::uint64_t>(value) & 0xffffffff, 32);
    bits(std::bit_cast<std::uint64_t>(value) >> 32, 32);
  }
  /// Appends what another writer wrote. That buffer has the same slack.
  void append(const std::byte* source, std::size_t bit_count) {
    for (; bit_count > 0; source += 7) {
      const auto count = static_cast<int>(std::min<std::size_t>(bit_count, 56));
      std::uint64_t word = 0;
      std::memcpy(&word, source, sizeof word);
      bits(word & ((std::uint64_t{1} << count) - 1), count);
      bit_count -= count;
    }
  }

  /// Up to four differences at one width. All zero takes one bit.
  void differences(const std::int32_t* values, const std::int32_t* expected, int count) {
    std::array<std::uint32_t, 4> coded{};
    std::uint32_t all = 0;
    for (int i = 0; i < count; ++i) all |= coded[i] = zigzag(wrapping_add(values[i], -std::int64_t{expected[i]}));
    if (all == 0) return flag(false);
    const int width = static_cast<int>(std::bit_width(all));
    bits(1 | std::min(width - 1, 15) << 1, 5);
    if (width >= 16) bits(width - 16, 5);
    for (int i = 0; i < count; ++i) bits(coded[i], width);
  }

  static std::size_t max_differences_bits(int width, int count) { return (width >= 16 ? 10 : 5) + count * width; }

  std::size_t bit_count() const { return static_cast<std::size_t>(next_ - start_) * 8 + pending_count_; }
  Bytes finish() {
    bits(0, 0);
    return {start_, (bit_count() + 7) / 8};
  }

 private:
  std::byte* start_;
  std::byte* next_;
  std::uint64_t pending_ = 0;
  int pending_count_ = 0;
};

/// Reading past the end gives zeros and sets `failed`, so a decoder checks once, when it is done.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {
    if (bytes.size() >= sizeof last_word_) {
      std::memcpy(&last_word_, bytes.last(sizeof last_word_).data(), sizeof last_word_);
    } else {
      for (const std::byte each : bytes) last_word_ = last_word_ >> 8 | std::to_integer<std::uint64_t>(each) << 56;
    }
  }

  /// At most 32.
  std::uint32_t bits(int count) {
    const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
    position_ += count;
    return static_cast<std::uint32_t>(value);
  }
  bool flag() { return bits(1) != 0; }
  std::uint32_t small() {
    const int width = std::countr_zero(peek());
    if (width > 32) return fail();
    position_ += width + 1;
    return static_cast<std::uint32_t>((std::uint64_t{1} << width | bits(width)) - 1);
  }
  std::uint32_t golomb(int order) {
    const std::uint64_t word = peek();
    const int zeros = std::countr_zero(word);
    if (zeros >= golomb_escape) {
      position_ += golomb_escape + 32;
      return static_cast<std::uint32_t>(word >> golomb_escape);
    }
    const std::uint64_t top = std::uint64_t{1} << (zeros + order);
    position_ += 2 * zeros + 1 + order;
    return static_cast<std::uint32_t>((top | (word >> (zeros + 1) & (top - 1))) - (std::uint64_t{1} << order));
  }
  std::uint64_t counter() {
    const std::uint64_t word = peek();
    const int width = 3 * (static_cast<int>(word & 15) + 1);
    position_ += 4 + width;
    return word >> 4 & ((std::uint64_t{1} << width) - 1);
  }
  float real32() { return std::bit_cast<float>(bits(32)); }
  double real64() {
    const std::uint64_t low = bits(32);
    return std::bit_cast<double>(low | std::uint64_t{bits(32)} << 32);
  }

  /// Adds the differences to `values`, which come as the expected ones.
  void differences(std::int32_t* values, int count) {
    if (!flag()) return;
    int width = static_cast<int>(bits(4)) + 1;
    if (width == 16) width += static_cast<int>(bits(5));
    if (width > 32) width = static_cast<int>(fail());
    for (int i = 0; i < count; ++i) values[i] = wrapping_add(values[i], unzigzag(bits(width)));
  }

  /// The whole bytes that are left.
  Bytes rest() const { return bytes_.subspan(std::min((position_ + 7) / 8, bytes_.size())); }

  std::uint32_t fail() {
    position_ = bytes_.size() * 8 + 1;
    return 0;
  }
  bool failed() const { return position_ > bytes_.size() * 8; }

 private:
  std::uint64_t peek() const {
    const std::size_t at = position_ >> 3;
    std::uint64_t word = 0;
    if (at + sizeof word <= bytes_.size()) {
      std::memcpy(&word, bytes_.data() + at, sizeof word);
    } else if (at < bytes_.size()) {
      word = last_word_ >> 8 * (at + sizeof word - bytes_.size());
    }
    return word >> (position_ & 7);
  }

  Bytes bytes_;
  std::size_t position_ = 0;
  std::uint64_t last_word_ = 0;  ///< Ends with the last byte. Much of a short packet is read from here.
};

}  // namespace fairshot::detail
