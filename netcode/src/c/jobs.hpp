// A C job system as a `JobSystem`.
#pragma once

#include "c/twin.hpp"

namespace fairshot::detail::c {

class CallbackJobs final : public JobSystem {
 public:
  CallbackJobs(const fairshot_job_system& jobs, const Handle& owner) : jobs_(jobs), owner_(owner) {
    require(jobs.run != nullptr ? jobs.workers >= 1 && jobs.workers <= max_workers : jobs.workers == 0,
            "a job system needs run, and 1 to FAIRSHOT_MAX_WORKERS workers");
  }

  JobSystem* if_given() { return jobs_.run != nullptr ? this : nullptr; }

  std::size_t workers() const override { return jobs_.workers; }

  void run(std::size_t count, const Job& job) override {
    // An exception cannot unwind through the user's threads, so it breaks the handle, and is thrown again below.
    auto guarded = [&](std::size_t index, std::size_t worker) {
      call_in_any_phase(&owner_, {nullptr, "a job"}, [&] {
        if (index >= count || worker >= jobs_.workers) blame_callback("run: its index or its worker is out of range");
        job(index, worker);
      });
    };
    const Job plain = Job::of(guarded);
    jobs_.run(jobs_.user, count, plain.function, plain.context);
    owner_.resume_failure();
  }

 private:
  fairshot_job_system jobs_;
  const Handle& owner_;
};

}  // namespace fairshot::detail::c
