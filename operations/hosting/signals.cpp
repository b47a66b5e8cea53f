#include <csignal>

#include "fairshot/dedicated_host.hpp"

namespace fairshot {

HostRequests& requests_from_signals() {
  static constinit HostRequests requests;
  struct sigaction action {};
  // A second SIGTERM does not cut draining short, because `timeout` sends two.
  action.sa_handler = [](int number) {
    (number == SIGTERM ? requests.drain : number == SIGUSR1 ? requests.record : requests.stop) = true;
  };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &action, nullptr);
  struct sigaction before {};
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  return requests;
}

}  // namespace fairshot
