#include "stop_signal.hpp"

#include <csignal>

namespace fairshot::cli {

const std::atomic<bool>& stop_on_signal() {
  static std::atomic<bool> stop = false;
  struct sigaction action {};
  action.sa_handler = [](int) { stop = true; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  // Unless it was started with nohup.
  struct sigaction on_hang_up {};
  sigaction(SIGHUP, nullptr, &on_hang_up);
  if (on_hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  return stop;
}

}  // namespace fairshot::cli
