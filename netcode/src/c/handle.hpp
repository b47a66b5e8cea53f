// What stands between every C function and the C++ behind it: lifetimes, re-entry, and exceptions turned into results.
#pragma once

#include <atomic>
#include <cmath>
#include <memory>

#include "fairshot/basics.hpp"
#include "fairshot/c/basics.h"

namespace fairshot::detail::c {

/// Ends the C function with this result. It must come before any change, because the handle plays on.
[[noreturn]] void refuse(std::string_view cause, fairshot_result code = FAIRSHOT_INVALID_ARGUMENT);
/// Ends the C function, and breaks its handle.
[[noreturn]] void blame_callback(std::string_view cause);

inline void require(bool holds, const char* cause, fairshot_result code = FAIRSHOT_INVALID_ARGUMENT) {
  if (!holds) refuse(cause, code);
}

[[noreturn]] void refuse_null(const char* name);

template <typename T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

template <typename T>
std::span<const T> given(const T* values, std::size_t count, const char* name) {
  if (values == nullptr && count != 0) refuse_null(name);
  return {values, count};
}

inline Bytes given_bytes(const void* data, std::size_t size, const char* name) {
  return given(static_cast<const std::byte*>(data), size, name);
}

inline std::string_view given_text(const char* text, const char* name) { return &given(text, name); }

/// Past this, a double is too coarse to tell ticks apart.
inline double given_time(double now_s) {
  require(std::abs(now_s) <= 1e11, "now_s must be a number of seconds within 1e11 of 0");
  return now_s;
}

template <typename T>
T accepted(Result<T> result, fairshot_result code = FAIRSHOT_INVALID_ARGUMENT) {
  if (!result) refuse(result.error(), code);
  return std::move(*result);
}

inline void accepted(const std::optional<Error>& error, fairshot_result code = FAIRSHOT_INVALID_ARGUMENT) {
  if (error) refuse(error->message, code);
}

/// Sets a result that the caller may not want.
template <typename T>
void give(T* place, std::type_identity_t<T> value) {
  if (place != nullptr) *place = value;
}

void give_text(std::string_view text, char* place, std::size_t capacity);

enum class Phase : std::uint8_t {
  idle,
  lent,     ///< In a callback that may use part of the handle.
  running,  ///< In the library, or in a callback that may only read.
};

class Handle {
 public:
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  virtual ~Handle() = default;

  /// A world and a step answer with the handle that they belong to.
  Handle& owner() { return *this; }
  const Handle& owner() const { return *this; }

  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) destroy();
  }

  bool broken() const { return is_broken_.load(std::memory_order_acquire); }
  /// Only the first failure is kept. Several of a job system's threads may fail at once. `resume_failure` throws
  /// `whole_cause` if there is one, which may be longer than a `fairshot_error` holds.
  void set_failure(fairshot_result code, const char* function, const char* cause, std::string whole_cause = {}) const;
  const fairshot_error& failure() const { return failure_; }
  /// An exception cannot unwind through a C callback, so one that was caught inside it is thrown again after it.
  void resume_failure() const {
    if (broken()) throw_failure();
  }

  template <typename Callback>
  void lend(Callback callback) {
    const Phase before = std::exchange(phase, Phase::lent);
    callback();
    phase = before;
    resume_failure();
  }

  Phase phase = Phase::idle;

 private:
  void destroy();
  [[noreturn]] void throw_failure() const;

  int references_ = 1;
  mutable std::atomic<bool> is_failing_ = false, is_broken_ = false;
  mutable fairshot_error failure_{};
  mutable std::string whole_cause_;
};

struct Release {
  void operator()(Handle* handle) const {
    if (handle != nullptr) handle->release();
  }
};

/// Keeps a handle alive after the user has destroyed it.
template <typename H>
using Held = std::unique_ptr<H, Release>;

template <typename H>
Held<H> hold(H& handle) {
  handle.retain();
  return Held<H>(&handle);
}

struct Caller {
  fairshot_error* error;
  const char* function;
};

/// From a `catch`. Anything but a refusal breaks `handle`, which may be null.
fairshot_result report_exception(Caller caller, const Handle* handle) noexcept;
/// For a handle that is null, broken or busy.
fairshot_result report_unusable(Caller caller, const Handle* handle) noexcept;

/// The body of a C function that has no handle.
template <typename Work>
fairshot_result attempt(Caller caller, Work work) noexcept {
  try {
    work();
    return FAIRSHOT_OK;
  } catch (...) {
    return report_exception(caller, nullptr);
  }
}

/// The body of a C function that makes a handle. `make` returns it from `new`.
template <typename H, typename Make>
fairshot_result create(H** place, Caller caller, Make make) noexcept {
  give(place, nullptr);
  return attempt(caller, [&] {
    H*& made = given(place, "the place for the new handle");
    made = make();
  });
}

/// The body of a C function that any callback may call, on any thread, because it leaves the handle's phase alone.
template <typename H, typename Work>
fairshot_result call_in_any_phase(H* handle, Caller caller, Work work) noexcept {
  if (handle == nullptr) return report_unusable(caller, nullptr);
  const Handle& owner = handle->owner();
  if (owner.broken()) return report_unusable(caller, &owner);
  try {
    work();
    owner.resume_failure();
    return FAIRSHOT_OK;
  } catch (...) {
    return report_exception(caller, &owner);
  }
}

/// The body of a C function that changes a handle, which may be as deep in a call as `deepest`.
template <Phase deepest = Phase::idle, typename H, typename Work>
fairshot_result call(H* handle, Caller caller, Work work) noexcept {
  if (handle == nullptr) return report_unusable(caller, nullptr);
  Handle& owner = handle->owner();
  if (owner.broken() || owner.phase > deepest) return report_unusable(caller, &owner);
  const Phase before = std::exchange(owner.phase, Phase::running);
  owner.retain();
  const fairshot_result result = call_in_any_phase(&owner, caller, work);
  owner.phase = before;
  owner.release();
  return result;
}

/// The body of a C function that returns a value in place of a result.
template <typename H, typename Get, typename Value = std::invoke_result_t<Get>>
Value value_of(H* handle, Get get, std::type_identity_t<Value> otherwise = {}) noexcept {
  if (handle == nullptr || handle->owner().broken()) return otherwise;
  try {
    return get();
  } catch (...) {
    report_exception({nullptr, "reading from the handle"}, &handle->owner());
    return otherwise;
  }
}

/// The user's hooks as C++ ones. It must outlive all that uses them.
class UserHooks final : std::pmr::memory_resource {
 public:
  /// `hooks` may be null.
  explicit UserHooks(const fairshot_hooks* hooks);
  UserHooks(const UserHooks&) = delete;
  UserHooks& operator=(const UserHooks&) = delete;

  Hooks hooks();

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  fairshot_hooks hooks_;
};

}  // namespace fairshot::detail::c
