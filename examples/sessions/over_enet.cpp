// Real UDP on loopback, on the real clock.
#include <chrono>
#include <thread>

#include "match.hpp"

int main() {
  using fairshot::EnetTransport;
  const auto listener = checked(EnetTransport::listen({.endpoint = {"127.0.0.1", /*any free port*/ 0}}));
  const auto first = checked(EnetTransport::to_host({"127.0.0.1", listener->port()}));
  const auto second = checked(EnetTransport::to_host({"127.0.0.1", listener->port()}));

  const auto start = std::chrono::steady_clock::now();
  return play_match(*listener, {first.get(), second.get()}, [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
}
