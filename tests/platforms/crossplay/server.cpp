// Hosts one match, and logs the hits that it registers. It also writes LOG.csv.kbps, its mean rate to each client.
#include <ctime>

#include "fairshot/session.hpp"
#include "gunships.hpp"
#include "lockstep.hpp"
#include "sessions/match.hpp"

namespace fairshot::crossplay {
namespace {

/// Has every seat ready, so that the order of joining does not matter. A user's number is its client's.
class Hangar final : public ServerRoom {
 public:
  Hangar(Server& server, const Game& game) : ServerRoom(server, game) {
    for (int index = 0; index < player_count; ++index) {
      const Gunship ship{.position = {index % 2 == 0 ? 60.0 : -60.0, index < 2 ? 60.0 : -60.0, 0}};
      server.world().spawn(0, &ship, server.add_client());
    }
  }

  ClientId seat(std::uint64_t user) override { return static_cast<ClientId>(user); }
};

Pose true_pose(Server& server, EntityId id, Tick tick) {
  for (const EntityView& entity : server.entities_at(tick)) {
    if (entity.id == id) return {entity.as<Gunship>().position, entity.as<Gunship>().orientation};
  }
  Trial::fail("a victim is not in the history");
}

double ghost_m(Server& server, const Hit& hit) {
  const Pose truth =
      lerp(true_pose(server, hit.target, hit.tick - 1), true_pose(server, hit.target, hit.tick), hit.fraction);
  return length(hit.point - truth.to_world(hit.target_pose.to_local(hit.point)));
}

double mean_down_kbps(const Server& server) {
  std::uint64_t bytes = 0;
  for (ClientId client = 0; client < player_count; ++client) {
    const SeatStatistics seat = server.statistics(client);
    bytes += seat.bytes_sent + seat.packets_sent * packet_overhead_bytes;
  }
  return static_cast<double>(bytes) * 8 / 1000 / end_s / player_count;
}

void host_match(const Trial& trial) {
  const auto listener = checked(EnetTransport::listen({.endpoint = {"127.0.0.1", 0}}));
  const SecretKey key = random_key();
  Gunships game;
  Server server = checked(Server::create(game, {.seed = trial.seed}));
  Hangar room(server, game);
  SessionHost host = checked(SessionHost::create(*listener, {.key = key}));
  if (const auto error = host.open_room("hangar", room)) Trial::fail(error->message);
  std::cout << listener->port() << '\n';
  for (std::uint64_t user = 0; user < player_count; ++user) {
    std::cout << checked(mint_token(key, {"hangar", user, std::time(nullptr) + 600})) << '\n';
  }

  do {
    host.receive(0, std::time(nullptr));
    host.flush(0);
    give_turn();
  } while (!await_turn());

  std::map<Key, std::string> rounds;
  std::vector<Hit> unsettled;  // A late input may still move the victim.
  for (int frame = 0; frame < end_s * frames_per_s; ++frame) {
    const double now_s = static_cast<double>(frame) / frames_per_s;
    host.receive(now_s, std::time(nullptr));
    server.update(now_s);
    host.send(room, server.outgoing());
    host.flush(now_s);

    for (const FiredRound& round : server.fired()) rounds.try_emplace(round.key, ",");
    unsettled.insert(unsettled.end(), server.hits().begin(), server.hits().end());
    std::erase_if(unsettled, [&](const Hit& hit) {
      if (hit.tick > server.final_tick()) return false;
      rounds[hit.round] = std::to_string(hit.target.value()) + ',' + std::to_string(ghost_m(server, hit));
      return true;
    });
    give_turn();
    await_turn();
  }
  trial.write_log("registered_target,ghost_m", rounds);
  std::ofstream(trial.log_path + ".kbps") << mean_down_kbps(server) << '\n';
}

}  // namespace
}  // namespace fairshot::crossplay

int main(int argc, char** argv) { fairshot::crossplay::host_match({argc, argv}); }
