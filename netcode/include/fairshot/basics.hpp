// Ids, time, errors and hooks that the whole API shares.
//
// Use each object from one thread at a time. Objects share no state, except for the game, transport and memory that you
// give them.
#pragma once

#include <cassert>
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
/// Index into `Description::channels`.
using ChannelId = std::uint8_t;

/// A client's slot (its "seat") on a server, counted from 0. The id is reused after the client leaves.
using ClientId = std::uint16_t;
inline constexpr ClientId no_client = 0xffff;

/// A generational id, which is the same on the server and on every client. Once its entity is removed, it matches no
/// other. The default value means no entity.
struct EntityId {
  std::uint16_t slot = 0;
  std::uint16_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  /// Packs the id into one number, for use as a map key.
  std::uint32_t value() const { return std::uint32_t{generation} << 16 | slot; }
  friend auto operator<=>(EntityId, EntityId) = default;
};

/// Identifies a round (a projectile or hitscan shot) or an effect. Client and server derive the same key independently,
/// so a lost input cannot put them out of step.
struct Key {
  EntityId entity;         ///< The shooter, or the source of an effect.
  Tick tick = 0;           ///< The step that made it.
  std::uint8_t index = 0;  ///< Its order among the entity's rounds, or effects, of that step.

  /// A number that is unique among one entity's rounds, and increases in firing order.
  std::uint64_t number() const { return static_cast<std::uint64_t>(tick) << 8 | index; }
  friend auto operator<=>(const Key&, const Key&) = default;
};

/// A non-owning view of bytes. A function that takes one copies whatever it needs to keep.
using Bytes = std::span<const std::byte>;

/// Says why a call failed. The message is meant for a developer.
struct Error {
  std::string message;
};

/// Holds either a value or an `Error`. The library throws no exceptions of its own.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error.message)) {}

  explicit operator bool() const { return value_.has_value(); }
  /// The result must hold a value. A temporary moves its value out, so `for (auto x : *call())` is safe.
  T& operator*() & {
    assert(value_);
    return *value_;
  }
  const T& operator*() const& {
    assert(value_);
    return *value_;
  }
  T operator*() && {
    assert(value_);
    return std::move(*value_);
  }
  T* operator->() {
    assert(value_);
    return &*value_;
  }
  const T* operator->() const {
    assert(value_);
    return &*value_;
  }
  /// The error message, which is empty on success.
  const std::string& error() const { return error_; }

 private:
  std::optional<T> value_;
  std::string error_;
};

struct Hooks {
  /// The allocator for everything that a server or client stores during play. It must outlive them.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
  /// Receives one line when play degrades or a peer misbehaves. Each kind of problem is logged once per connection.
  std::function<void(std::string_view line)> log;
};

}  // namespace fairshot
