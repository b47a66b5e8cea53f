// Hosts one duel on loopback for another program, such as the C# tutorial. It prints its address and a token for each
// player, and ends when both have come and gone, or after a minute.
#include <chrono>
#include <ctime>
#include <thread>

#include "duel_room.hpp"
#include "match.hpp"

int main() {
  const auto listener = checked(EnetTransport::listen({.endpoint = {"127.0.0.1", /*any free port*/ 0}}));
  const SecretKey key = random_key();
  Duel game;
  Server server = checked(Server::create(game));
  DuelRoom room(server, game);
  SessionHost host = checked(SessionHost::create(*listener, {.key = key}));
  if (const auto error = host.open_room("duel", room)) return std::fprintf(stderr, "%s\n", error->message.c_str()), 1;

  std::printf("127.0.0.1:%d\n", listener->port());
  for (const std::uint64_t user : {1, 2}) {
    std::puts(checked(mint_token(key, {"duel", user, std::time(nullptr) + 60})).c_str());
  }
  std::fflush(stdout);

  const auto start = std::chrono::steady_clock::now();
  while (host.statistics().joins < 2 || !host.idle()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const double now_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (now_s > 60) return std::fputs("The players did not finish within a minute.\n", stderr), 1;
    host.receive(now_s, std::time(nullptr));
    server.update(now_s);
    host.send(room, server.outgoing());
    host.flush(now_s);
  }
}
