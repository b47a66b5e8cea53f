#include "c/handle.hpp"

#include <algorithm>
#include <cstdio>
#include <new>
#include <stdexcept>

namespace fairshot::detail::c {
namespace {

/// Outside a C function, as in the harness, it is an ordinary exception.
struct Stop : std::runtime_error {
  Stop(fairshot_result result, std::string_view cause, bool breaks)
      : std::runtime_error(std::string(cause)), code(result), breaks_handle(breaks) {}

  fairshot_result code;
  bool breaks_handle;
};

fairshot_result write_error(fairshot_error* error, fairshot_result code, const char* function, const char* cause) {
  if (error == nullptr) return code;
  error->code = code;
  // A message that is too long is cut.
  if (std::snprintf(error->message, sizeof error->message, "%s: %s", function, cause) < 0) error->message[0] = '\0';
  return code;
}

}  // namespace

void refuse(std::string_view cause, fairshot_result code) { throw Stop{code, cause, false}; }
void refuse_null(const char* name) { refuse(name + std::string(" is NULL")); }
void blame_callback(std::string_view cause) { throw Stop{FAIRSHOT_CALLBACK_FAILED, cause, true}; }

void give_text(std::string_view text, char* place, std::size_t capacity) {
  given(place, "the place for the text");
  if (text.size() >= capacity) refuse("the text needs " + std::to_string(text.size() + 1) + " bytes", FAIRSHOT_FULL);
  *std::copy(text.begin(), text.end(), place) = '\0';
}

void Handle::destroy() {
  // Destructors call hooks and transports, which could call back in.
  set_failure(FAIRSHOT_INVALID_ARGUMENT, "the handle", "it has been destroyed");
  delete this;
}

void Handle::set_failure(fairshot_result code, const char* function, const char* cause, std::string whole_cause) const {
  if (is_failing_.exchange(true)) return;
  write_error(&failure_, code, function, cause);
  whole_cause_ = std::move(whole_cause);
  is_broken_.store(true, std::memory_order_release);
}

void Handle::throw_failure() const {
  throw Stop{failure_.code, whole_cause_.empty() ? std::string_view(failure_.message) : whole_cause_, true};
}

fairshot_result report_exception(Caller caller, const Handle* handle) noexcept {
  const auto break_with = [&](fairshot_result code, const char* cause) {
    if (handle != nullptr) handle->set_failure(code, caller.function, cause);
    if (handle == nullptr || !handle->broken()) return write_error(caller.error, code, caller.function, cause);
    return report_unusable(caller, handle);
  };
  try {
    throw;
  } catch (const Stop& stop) {
    if (stop.breaks_handle) return break_with(stop.code, stop.what());
    return write_error(caller.error, stop.code, caller.function, stop.what());
  } catch (const std::bad_alloc&) {
    return break_with(FAIRSHOT_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    return break_with(FAIRSHOT_CALLBACK_FAILED, exception.what());
  } catch (...) {
    return break_with(FAIRSHOT_CALLBACK_FAILED, "a callback threw something other than a std::exception");
  }
}

fairshot_result report_unusable(Caller caller, const Handle* handle) noexcept {
  if (handle == nullptr) {
    return write_error(caller.error, FAIRSHOT_INVALID_ARGUMENT, caller.function, "the handle is NULL");
  }
  if (!handle->broken()) {
    return write_error(caller.error, FAIRSHOT_BUSY, caller.function, "it cannot be called from within this callback");
  }
  give(caller.error, handle->failure());
  return handle->failure().code;
}

UserHooks::UserHooks(const fairshot_hooks* hooks) : hooks_(hooks != nullptr ? *hooks : fairshot_hooks{}) {
  require((hooks_.allocate == nullptr) == (hooks_.deallocate == nullptr),
          "set both allocate and deallocate, or neither");
}

Hooks UserHooks::hooks() {
  Hooks made;
  if (hooks_.allocate != nullptr) made.memory = this;
  if (hooks_.log != nullptr) {
    made.log = [this](std::string_view line) { hooks_.log(hooks_.user, std::string(line).c_str()); };
  }
  return made;
}

// `malloc` may answer a size of 0 with NULL.
void* UserHooks::do_allocate(std::size_t size, std::size_t alignment) {
  void* block = hooks_.allocate(hooks_.user, std::max<std::size_t>(size, 1), alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void UserHooks::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
  try {
    hooks_.deallocate(hooks_.user, block, std::max<std::size_t>(size, 1), alignment);
  } catch (...) {
    // Destructors call this, so a throw would end the process. The block is the user's again in any case.
  }
}

}  // namespace fairshot::detail::c
