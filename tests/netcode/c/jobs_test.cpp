// A job system that is made of C function pointers.
#include "c/jobs.hpp"

#include <atomic>
#include <thread>

#include "netcode/c/outcome.hpp"
#include "support/fort_match.hpp"

namespace fairshot::testing {
namespace {

constexpr std::size_t thread_count = 3;

/// `user` counts the calls.
void run_on_threads(void* user, std::size_t count, fairshot_job_function job, void* context) {
  ++*static_cast<int*>(user);
  std::atomic<std::size_t> next = 0;
  std::array<std::thread, thread_count> threads;
  for (std::size_t worker = 0; worker < thread_count; ++worker) {
    threads[worker] = std::thread([&, worker] {
      for (std::size_t index = next++; index < count; index = next++) job(context, index, worker);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(CApiJobs, SendsThePacketsOfAServerWithNoJobs) {
  int runs = 0;
  fairshot_server_def def = fairshot_default_server_def();
  def.jobs = {&runs, thread_count, run_on_threads};
  FortMatch match(18, {}, &def);
  match.furnish(100);
  // Enough for their steps to be shared out too.
  for (int i = 0; i < 200; ++i) match.spawn(FORT_BALL, Fort::Prop{{-1000, 5.0 * i, 0}});
  match.receives_in_batches = true;
  match.play(50);
  EXPECT_TRUE(match.same_packets);
  EXPECT_GT(runs, 0);
  EXPECT_GT(match.hit_count, 0);
  EXPECT_STREQ(match.c_game.error.message, "");

  const std::array<fairshot_client_bytes, 2> packets = {{{0, {"junk", 4}}, {77, {"junk", 4}}}};
  EXPECT_TRUE(
      fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_server_receive_batch, match.c.get(), packets.data(), 2, 9.0));
  EXPECT_EQ(fairshot_server_get_statistics(match.c.get(), 0).violations.malformed_packets, 0);
}

TEST(CApiJobs, RefusesAnIncompleteJobSystem) {
  CRange range;
  fairshot_server_def def = fairshot_default_server_def();
  fairshot_server* server = nullptr;
  for (const fairshot_job_system& jobs : {fairshot_job_system{.workers = 2},
                                          {.run = run_on_threads},
                                          {.workers = FAIRSHOT_MAX_WORKERS + 1, .run = run_on_threads}}) {
    def.jobs = jobs;
    EXPECT_TRUE(refused("a job system needs", fairshot_server_create, range.game(), &def, &server));
  }
}

fairshot_result run_starved(fairshot_job_system system, fairshot_error* error) {
  detail::c::Handle handle;
  detail::c::CallbackJobs jobs(system, handle);
  auto starve = [](std::size_t /*index*/, std::size_t /*worker*/) { throw std::bad_alloc(); };
  return detail::c::call_in_any_phase(&handle, {error, "update"}, [&] { jobs.run(100, Job::of(starve)); });
}

TEST(CApiJobs, AFailureInAJobBreaksTheHandleAndNeverUnwindsAThread) {
  int runs = 0;
  fairshot_job_system system{&runs, thread_count, run_on_threads};
  EXPECT_TRUE(fails(FAIRSHOT_OUT_OF_MEMORY, "a job: out of memory", run_starved, system));
  system.run = [](void*, std::size_t, fairshot_job_function job, void* context) { job(context, 0, thread_count); };
  EXPECT_TRUE(fails(FAIRSHOT_CALLBACK_FAILED, "worker is out of range", run_starved, system));
}

}  // namespace
}  // namespace fairshot::testing
