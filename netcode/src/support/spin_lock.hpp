#pragma once

#include <atomic>

namespace fairshot::detail {

/// For what jobs share briefly and seldom at once. A mutex would make the core link a thread library.
class SpinLock {
 public:
  class Guard {
   public:
    explicit Guard(SpinLock& lock) : lock_(lock) {
      while (lock_.is_taken_.exchange(true, std::memory_order_acquire)) {
        while (lock_.is_taken_.load(std::memory_order_relaxed)) {
        }
      }
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() { lock_.is_taken_.store(false, std::memory_order_release); }

   private:
    SpinLock& lock_;
  };

 private:
  std::atomic<bool> is_taken_ = false;
};

}  // namespace fairshot::detail
