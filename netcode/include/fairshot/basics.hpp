// Ids, time, errors and hooks that the whole API shares.
//
// Use each object from one thread at a time. Objects share nothing but the game, transport and memory that you give
// them.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "fairshot/export.h"

namespace fairshot {

/// Step `t` turns the state of tick `t - 1` into that of tick `t`, with input `t`. A fraction within step `t` runs
/// from 0 at tick `t - 1` to 1 at tick `t`. Ticks never wrap.
using Tick = std::int64_t;

/// Index into `Description::types`.
using TypeId = std::uint8_t;
/// Index into `Description::rounds`.
using RoundKindId = std::uint8_t;

/// A seat on a server, counted from 0. A seat that was left is given out again.
using ClientId = std::uint16_t;
inline constexpr ClientId no_client = 0xffff;

/// The same on the server and every client. An id that outlives its entity matches nothing. The default is no entity.
struct EntityId {
  std::uint16_t slot = 0;
  std::uint16_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  /// The id as one number, for keys.
  std::uint32_t value() const { return std::uint32_t{generation} << 16 | slot; }
  friend auto operator<=>(EntityId, EntityId) = default;
};

/// Names a round or an effect alike on both sides, with no counter that a lost input could put out of step.
struct Key {
  EntityId entity;         ///< The shooter, or the source of an effect.
  Tick tick = 0;           ///< The step that made it.
  std::uint8_t index = 0;  ///< Its order among the entity's rounds, or effects, of that step.

  /// Unique among one entity's rounds, and rising in firing order.
  std::uint64_t number() const { return static_cast<std::uint64_t>(tick) << 8 | index; }
  friend auto operator<=>(const Key&, const Key&) = default;
};

/// A view. A function that takes one copies what it keeps.
using Bytes = std::span<const std::byte>;

/// Why something could not be done, in words for a developer.
struct Error {
  std::string message;
};

/// A value or an `Error`. The library throws nothing of its own.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error.message)) {}

  explicit operator bool() const { return value_.has_value(); }
  /// Only when it holds a value. A temporary gives its value up, so `for (auto x : *call())` is safe.
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T operator*() && { return std::move(*value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  /// Empty when it holds a value.
  const std::string& error() const { return error_; }

 private:
  std::optional<T> value_;
  std::string error_;
};

struct Hooks {
  /// Holds all that a server or client stores as it plays. It must outlive them.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
  /// Told, in one line, when play degrades or a peer misbehaves. Each kind of trouble is logged once a connection.
  std::function<void(std::string_view line)> log;
};

}  // namespace fairshot
