// Text and lists of variable length, for states and inputs. Each has a fixed capacity and holds no pointer, so the
// library can copy it as bytes. Only the part that is in use is sent.
#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

namespace fairshot {

/// The size in bytes of the well-formed UTF-8 character that `text` starts with, or 0 if it starts with none.
constexpr std::size_t utf8_character_bytes(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return 0;
  // The second byte's range rules out overlong forms, surrogates and whatever lies past U+10FFFF.
  int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80, high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (const char each : text.substr(1, size - 1)) {
    if (static_cast<unsigned char>(each) < low || static_cast<unsigned char>(each) > high) return 0;
    low = 0x80, high = 0xbf;
  }
  return size;
}

namespace detail {
/// Copies as many whole characters as fit, with `?` for each byte that is not UTF-8, and zeroes the rest of `room`.
/// Returns the size of the copy. `text` may lie in `room`.
inline std::uint16_t copy_utf8(std::string_view text, std::span<char> room) {
  std::size_t size = 0;
  while (size < text.size()) {
    const std::size_t valid = utf8_character_bytes(text.substr(size)), taken = valid > 0 ? valid : 1;
    if (size + taken > room.size()) break;
    std::memmove(&room[size], valid > 0 ? &text[size] : "?", taken);
    size += taken;
  }
  std::ranges::fill(room.subspan(size), '\0');
  return static_cast<std::uint16_t>(size);
}
}  // namespace detail

/// Up to `Capacity` bytes of valid UTF-8, with no terminator. It may hold any character, so escape it for display.
template <std::size_t Capacity>
class Text {
  static_assert(Capacity > 0 && Capacity <= 4094, "A Text holds 1 to 4,094 bytes.");

 public:
  Text() = default;
  /// Keeps as many whole characters as fit. Each byte that is not UTF-8 becomes `?`.
  Text(const std::convertible_to<std::string_view> auto& text) { size_ = detail::copy_utf8(text, {bytes_, Capacity}); }

  static constexpr std::size_t capacity() { return Capacity; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {bytes_, size_}; }
  friend bool operator==(const Text& a, const Text& b) { return a.view() == b.view(); }

 private:
  std::uint16_t size_ = 0;
  char bytes_[Capacity + Capacity % 2]{};  // No padding, so equal texts have equal bytes.
};

/// Up to `Capacity` items. Its spare room is always zero.
template <typename T, std::size_t Capacity>
class List {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 8, "A List's items are copied as bytes.");
  static_assert(Capacity > 0 && Capacity * sizeof(T) <= 4088, "A List holds 1 to 4,088 bytes of items.");

 public:
  List() = default;
  /// Keeps as many as fit.
  List(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }

  static constexpr std::size_t capacity() { return Capacity; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }

  T* begin() { return reinterpret_cast<T*>(bytes_); }
  const T* begin() const { return reinterpret_cast<const T*>(bytes_); }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) {
    assert(index < size_);
    return begin()[index];
  }
  const T& operator[](std::size_t index) const {
    assert(index < size_);
    return begin()[index];
  }

  /// Returns false, and changes nothing, if the list is full.
  bool push_back(const T& item) {
    if (full()) return false;
    new (bytes_ + size_++ * sizeof(T)) T(item);
    return true;
  }
  /// The later items keep their order.
  void erase(std::size_t index) {
    assert(index < size_);
    std::byte* const item = bytes_ + index * sizeof(T);
    std::memmove(item, item + sizeof(T), (--size_ - index) * sizeof(T));
    std::memset(bytes_ + size_ * sizeof(T), 0, sizeof(T));
  }
  void clear() { *this = {}; }
  friend bool operator==(const List& a, const List& b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

 private:
  std::uint16_t size_ = 0;
  alignas(T) std::byte bytes_[Capacity * sizeof(T)]{};
};

}  // namespace fairshot
