#pragma once

#include "support/huge_pages.hpp"
#include "support/spin_lock.hpp"

namespace fairshot::detail {

/// The caller's hooks with the server's own memory in front. If jobs use them, they do so one at a time.
class ServerHooks {
 public:
  ServerHooks(const Hooks& hooks, bool are_shared)
      : pages_(hooks.memory), locked_(&pages_), hooks_{&pages_, hooks.log} {
    if (!are_shared) return;
    hooks_.memory = &locked_;
    if (!hooks.log) return;
    hooks_.log = [this, log = hooks.log](std::string_view line) {
      const SpinLock::Guard guard(logging_);
      log(line);
    };
  }

  const Hooks& hooks() const { return hooks_; }

 private:
  class LockedMemory final : public std::pmr::memory_resource {
   public:
    explicit LockedMemory(Memory upstream) : upstream_(upstream) {}

   private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
      const SpinLock::Guard guard(lock_);
      return upstream_->allocate(bytes, alignment);
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
      const SpinLock::Guard guard(lock_);
      upstream_->deallocate(block, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    Memory upstream_;
    SpinLock lock_;
  };

  HugePageMemory pages_;
  LockedMemory locked_;
  SpinLock logging_;
  Hooks hooks_;
};

}  // namespace fairshot::detail
