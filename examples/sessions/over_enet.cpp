// Real UDP on loopback, on the real clock.
#include "match.hpp"

int main() {
  using fairshot::EnetTransport;
  const auto listener = checked(EnetTransport::listen({.endpoint = {"127.0.0.1", /*any free port*/ 0}}));
  const auto first = checked(EnetTransport::to_host({"127.0.0.1", listener->port()}));
  const auto second = checked(EnetTransport::to_host({"127.0.0.1", listener->port()}));
  return play_match(*listener, {first.get(), second.get()}, next_real_frame);
}
