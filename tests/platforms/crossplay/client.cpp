// Plays every seat of one match, and logs the hits that each player sees.
#include "fairshot/client.hpp"

#include <algorithm>
#include <deque>

#include "fairshot/session.hpp"
#include "gunships.hpp"
#include "lockstep.hpp"
#include "sessions/match.hpp"

namespace fairshot::crossplay {
namespace {

/// One direction of a 200 ms round trip. It loses whole tenths of a second, which are the same on every platform.
class Link {
 public:
  Link(const Trial& trial, std::uint64_t number) : trial_(trial), number_(number) {}

  void send(Bytes packet, int frame) {
    Random burst({trial_.seed, number_, static_cast<std::uint64_t>(frame / tenth_frames)});
    if (packet.empty() || burst.chance(trial_.loss_percent / 100.0)) return;
    packets_.push_back({frame + tenth_frames, {packet.begin(), packet.end()}});
  }

  void deliver(int frame, auto receive) {
    for (; !packets_.empty() && packets_.front().first <= frame; packets_.pop_front()) receive(packets_.front().second);
  }

 private:
  static constexpr int tenth_frames = frames_per_s / 10;

  const Trial& trial_;
  std::uint64_t number_;
  std::deque<std::pair<int, std::vector<std::byte>>> packets_;
};

/// Flies by a script, so that platforms meet the same situations, and leads the nearest ship as it is drawn.
Controls pilot(const Client& client, double now_s) {
  Random stick({client.seed(), client.id(), static_cast<std::uint64_t>(now_s / 0.7)});
  Controls controls{.bank = static_cast<float>(stick.uniform(-1, 1)),
                    .climb = static_cast<float>(stick.uniform(-1, 1))};
  const auto ships = client.frame();
  const auto own = std::ranges::find(ships, client.id(), &Drawn::owner);
  if (own == ships.end()) return controls;
  float nearest_m = muzzle_speed_mps;
  for (const Drawn& ship : ships) {
    const Vec3f offset_m(ship.pose.position - own->pose.position);
    if (ship.id == own->id || length(offset_m) >= nearest_m) continue;
    nearest_m = length(offset_m);
    controls.aim = normalised(offset_m + ship.as<Gunship>().velocity_mps * (nearest_m / muzzle_speed_mps));
    controls.trigger = now_s >= open_fire_s && now_s < cease_fire_s;
  }
  return controls;
}

struct Seat {
  std::unique_ptr<EnetTransport> transport;
  SessionClient session;
  Client client;
  Link up, down;

  void play(int frame, std::map<Key, std::string>& rounds) {
    const double now_s = static_cast<double>(frame) / frames_per_s;
    while (const auto packet = session.receive(now_s)) down.send(*packet, frame);
    down.deliver(frame, [&](Bytes packet) { client.receive(packet, now_s); });
    const Controls controls = client.status() == Client::Status::playing ? pilot(client, now_s) : Controls{};
    client.update(now_s, &controls);
    up.send(client.outgoing(), frame);
    up.deliver(frame, [&](Bytes packet) { session.send(packet); });
    session.flush(now_s);

    for (const FiredRound& round : client.fired()) rounds.try_emplace(round.key);
    for (const HitEvent& hit : client.hits()) {
      if (hit.verdict == Verdict::predicted) rounds[hit.round] = std::to_string(hit.target.value());
    }
  }
};

void wait_in_lobby(std::vector<Seat>& seats) {
  bool all_seated = false;
  for (int turn = 0; !all_seated; ++turn) {
    if (turn == max_lobby_turns) Trial::fail("a player never got a seat");
    await_turn();
    all_seated = true;
    for (Seat& seat : seats) {
      seat.session.receive(0);
      seat.session.flush(0);
      all_seated &= seat.session.status() == SessionClient::Status::seated;
    }
    give_turn(all_seated);
  }
}

void play_seats(const Trial& trial) {
  const Gunships game;
  std::uint16_t port = 0;
  std::cin >> port;
  std::vector<Seat> seats;
  for (std::uint64_t index = 0; index < player_count; ++index) {
    JoinConfig join{.game_fingerprint = fingerprint(game.description())};
    std::cin >> join.token;
    auto transport = checked(EnetTransport::to_host({"127.0.0.1", port}));
    SessionClient session = checked(SessionClient::create(*transport, join));
    seats.push_back({std::move(transport), std::move(session), checked(Client::create(game)), Link(trial, 2 * index),
                     Link(trial, 2 * index + 1)});
  }

  wait_in_lobby(seats);

  std::map<Key, std::string> rounds;
  for (int frame = 0; frame < end_s * frames_per_s; ++frame) {
    await_turn();
    for (Seat& seat : seats) seat.play(frame, rounds);
    give_turn();
  }
  for (const Seat& seat : seats) {
    if (seat.client.status() != Client::Status::playing) Trial::fail("a player never got into the match");
  }
  trial.write_log("seen_target", rounds);
}

}  // namespace
}  // namespace fairshot::crossplay

int main(int argc, char** argv) { fairshot::crossplay::play_seats({argc, argv}); }
