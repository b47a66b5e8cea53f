#include "harness/live/wall_clock.hpp"

#include <poll.h>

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

std::int64_t unix_time_s() { return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()); }

}  // namespace fairshot::harness
