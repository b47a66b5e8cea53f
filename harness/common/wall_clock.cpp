#include "common/wall_clock.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace fairshot::harness {

void WallClock::sleep_until(double at_s, std::initializer_list<std::intptr_t> descriptors) const {
  constexpr double longest_sleep_s = 3600;
  const double left_s = std::min(at_s - now_s(), longest_sleep_s);
  if (left_s <= 0) return;
  std::array<pollfd, 4> watched{};
  nfds_t count = 0;
  for (const std::intptr_t descriptor : descriptors) watched.at(count++) = {static_cast<int>(descriptor), POLLIN};
  const auto nanoseconds = static_cast<std::int64_t>(left_s * 1e9) + 1;
  const timespec timeout{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  ppoll(watched.data(), count, &timeout, nullptr);
}

void ask_for_prompt_waking() {
  // By default a sleep may end 50 microseconds late.
  prctl(PR_SET_TIMERSLACK, 1000);

  // From Linux 6.12, a thread that asks for short turns need not wait for a busy one's turn to end. Its share of the
  // processor stays the same. The C library lacks these calls.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t turn_ns, deadline_ns, period_ns;
  } scheduling{};
  if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0 || scheduling.policy != SCHED_OTHER) return;
  scheduling.turn_ns = 100'000;
  syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

std::int64_t unix_time_s() { return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()); }

}  // namespace fairshot::harness
