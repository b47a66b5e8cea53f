// The library's job system, on oneTBB.
#pragma once

#include <memory>

#include "fairshot/jobs.hpp"

namespace fairshot::harness {

/// How many cores this process may run on.
unsigned usable_cores();

class ThreadPool final : public JobSystem {
 public:
  /// `threads` counts the caller's own. It uses no more than there are cores.
  explicit ThreadPool(unsigned threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// For `ServerConfig::jobs`. It is null if there is only the caller's thread.
  JobSystem* if_parallel() { return workers_ > 1 ? this : nullptr; }

  std::size_t workers() const override { return workers_; }
  /// An exception from the job is thrown again here.
  void run(std::size_t count, const Job& job) override;

 private:
  struct Arena;

  std::size_t workers_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace fairshot::harness
