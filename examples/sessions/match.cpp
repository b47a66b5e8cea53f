// A backend, a host and two players. They share a process here, but only tokens and packets pass between them.
#include "match.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <thread>

#include "duel_room.hpp"

namespace {

struct Player {
  SessionClient session;
  Client client;
  int confirmed_hits = 0;

  void run_frame(int frame, double now_s) {
    while (const auto packet = session.receive(now_s)) client.receive(*packet, now_s);
    const Controls controls = play(client, frame);
    client.update(now_s, &controls);
    session.send(client.outgoing());
    session.flush(now_s);
    for (const HitEvent& hit : client.hits()) confirmed_hits += hit.verdict == Verdict::confirmed && hit.was_predicted;
  }
  bool is_done() const { return confirmed_hits >= 3; }
  bool is_closed() const { return session.status() == SessionClient::Status::closed; }
};

}  // namespace

double next_real_frame() {
  static const auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int play_match(Transport& listener, std::array<Transport*, 2> dialers, const std::function<double()>& next_frame) {
  const SecretKey key = random_key();  // known to the backend and its hosts, and never to a player

  Duel game;
  Server server = checked(Server::create(game));
  DuelRoom room(server, game);
  SessionHost host = checked(SessionHost::create(listener, {.key = key}));
  if (const auto error = host.open_room("duel", room)) return std::fprintf(stderr, "%s\n", error->message.c_str()), 1;

  std::vector<Player> players;
  for (Transport* dialer : dialers) {
    const TokenClaims claims{.room = "duel", .user = players.size() + 1, .expires_unix_s = std::time(nullptr) + 60};
    const JoinConfig join{.token = checked(mint_token(key, claims)),
                          .game_fingerprint = fingerprint(game.description())};
    players.push_back({checked(SessionClient::create(*dialer, join)), checked(Client::create(game))});
  }

  bool leaving = false;
  for (int frame = 0; frame < 3000 && !std::ranges::all_of(players, &Player::is_closed); ++frame) {
    const double now_s = next_frame();
    host.receive(now_s, std::time(nullptr));
    server.update(now_s);
    host.send(room, server.outgoing());
    host.flush(now_s);

    for (Player& player : players) player.run_frame(frame, now_s);
    if (!leaving && std::ranges::all_of(players, &Player::is_done)) {
      leaving = true;
      for (Player& player : players) player.session.leave();
    }
  }

  for (const Player& player : players) {
    std::printf("%d hits confirmed. %s\n", player.confirmed_hits, player.session.explanation().c_str());
  }
  return leaving && server.world().entities().empty() ? 0 : 1;
}
