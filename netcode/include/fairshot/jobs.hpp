// The library starts no thread. To use several cores, give it your engine's job system.
#pragma once

#include <cstddef>

namespace fairshot {

/// A loop's body. Its calls for different indices may run at the same time, and in any order.
struct Job {
  void (*function)(void* context, std::size_t index, std::size_t worker) = nullptr;
  void* context = nullptr;

  void operator()(std::size_t index, std::size_t worker) const { function(context, index, worker); }

  /// `body(index, worker)` must outlive the job.
  template <typename Body>
  static Job of(Body& body) {
    return {[](void* own, std::size_t index, std::size_t worker) { (*static_cast<Body*>(own))(index, worker); }, &body};
  }
};

/// A parallel for loop. Results never depend on how many workers it has, or on how it shares out the work.
class JobSystem {
 public:
  /// How many calls of a job can run at once, from 1 to `max_workers`. It must not change.
  virtual std::size_t workers() const = 0;
  /// Calls `job(index, worker)` once for each index below `count`, and returns when all have finished. `worker` is
  /// below `workers()`, and differs between any two calls that overlap. A job never calls `run` itself.
  virtual void run(std::size_t count, const Job& job) = 0;

 protected:
  ~JobSystem() = default;
};

inline constexpr std::size_t max_workers = 256;

}  // namespace fairshot
