#pragma once

#include <algorithm>
#include <span>

#include "fairshot/jobs.hpp"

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

  explicit Workers(JobSystem* jobs) : jobs_(jobs) {}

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
  JobSystem* jobs_;
};

}  // namespace fairshot::detail
