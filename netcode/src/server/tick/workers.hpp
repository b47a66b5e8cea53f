#pragma once

#include "fairshot/jobs.hpp"
#include "support/huge_pages.hpp"
#include "support/spin_lock.hpp"

namespace fairshot::detail {

/// A run of a list, to be done in one job.
struct Share {
  std::size_t index, first, end;

  template <typename T>
  std::span<T> of(std::span<T> list) const {
    return list.subspan(first, end - first);
  }
};

/// Runs the server's loops on the caller's job system, or on the calling thread if there is none.
///
/// A list is divided by its length alone, and what its shares give out is joined in their order. So no result depends
/// on the number of workers. A job writes only to its own entities or clients, and to the scratch of its share or of
/// its worker.
class Workers {
 public:
  static constexpr std::size_t most_shares = 32;

  Workers(JobSystem* jobs, const Hooks& hooks) : jobs_(jobs), pages_(hooks.memory), memory_(&pages_), hooks_(hooks) {
    hooks_.memory = &pages_;
    if (jobs == nullptr) return;
    hooks_.memory = &memory_;
    if (!hooks.log) return;
    hooks_.log = [this, log = hooks.log](std::string_view line) {
      const SpinLock::Guard guard(logging_);
      log(line);
    };
  }

  /// The caller's, with the server's own memory in front, and made safe for jobs to use.
  const Hooks& hooks() const { return hooks_; }
  std::size_t count() const { return jobs_ != nullptr ? jobs_->workers() : 1; }

  /// `least_length` is how many are worth a job.
  static std::size_t share_count(std::size_t length, std::size_t least_length) {
    return std::clamp<std::size_t>(length / least_length, 1, most_shares);
  }
  /// Calls `body(share, worker)` for each of `shares` equal runs of a list.
  template <typename Body>
  void for_each_share(std::size_t length, std::size_t shares, Body body) const {
    auto job = [&](std::size_t index, std::size_t worker) {
      body(Share{index, length * index / shares, length * (index + 1) / shares}, worker);
    };
    if (shares > 1 && count() > 1) return jobs_->run(shares, Job::of(job));
    for (std::size_t index = 0; index < shares; ++index) job(index, 0);
  }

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

  JobSystem* jobs_;
  HugePageMemory pages_;
  LockedMemory memory_;
  SpinLock logging_;
  Hooks hooks_;
};

}  // namespace fairshot::detail
