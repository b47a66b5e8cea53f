// Real time, for what plays over real sockets.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>

namespace fairshot::harness {

/// Steady seconds since it was made.
class WallClock {
 public:
  double now_s() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  /// Returns early when one of at most four descriptors can be read, or on a signal.
  void sleep_until(double at_s, std::initializer_list<std::intptr_t> descriptors = {}) const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Has the system end this thread's sleeps on time, as far as it will without privileges.
void ask_for_prompt_waking();

std::int64_t unix_time_s();

}  // namespace fairshot::harness
