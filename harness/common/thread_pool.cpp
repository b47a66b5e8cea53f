#include "common/thread_pool.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>

#include <algorithm>

namespace fairshot::harness {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

// An arena starts no thread until it is first used.
ThreadPool::ThreadPool(unsigned threads)
    : workers_(std::clamp<std::size_t>(std::min(threads, usable_cores()), 1, max_workers)),
      arena_(std::make_unique<Arena>(static_cast<int>(workers_))) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, const Job& job) {
  arena_->execute([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
      job(index, static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()));
    });
  });
}

}  // namespace fairshot::harness
