// A server and two players in one process, joined by links with a 200 ms round trip that lose a fifth of all packets.
#include <cstdio>
#include <deque>
#include <fairshot/server.hpp>

#include "duel.hpp"

// Stands in for a UDP socket.
struct Link {
  Random random;
  std::deque<std::pair<double, std::vector<std::byte>>> packets;

  void send(Bytes packet, double now_s) {
    if (!packet.empty() && !random.chance(0.2)) packets.push_back({now_s + 0.1, {packet.begin(), packet.end()}});
  }
  void deliver(double now_s, auto receive) {
    for (; !packets.empty() && packets.front().first <= now_s; packets.pop_front()) receive(packets.front().second);
  }
};

struct Seat {
  Client client;
  Link up, down;
};

int main() {
  Duel game;
  Result<Server> server = Server::create(game);
  if (!server) return std::fprintf(stderr, "%s\n", server.error().c_str()), 1;

  std::vector<Seat> seats;
  for (const double x_m : {0, 40}) {
    const ClientId id = server->add_client();
    const Craft craft{.position = {x_m, 0, 0}};
    server->world().spawn(/*type=*/0, &craft, /*owner=*/id);
    // The server has accepted this description, so a client will.
    seats.push_back({*Client::create(game), {Random({id, 1})}, {Random({id, 2})}});
  }

  int shots = 0, predicted = 0, confirmed = 0, registered = 0;
  for (int frame = 0; frame < 2200; ++frame) {  // 100 frames a second: 20 s of play, and 2 s for the last news
    const double now_s = frame / 100.0;
    server->update(now_s);
    for (const OutgoingPacket& packet : server->outgoing()) seats[packet.client].down.send(packet.bytes, now_s);

    for (std::size_t id = 0; id < seats.size(); ++id) {
      Client& client = seats[id].client;
      seats[id].down.deliver(now_s, [&](Bytes packet) { client.receive(packet, now_s); });
      const Controls controls = frame < 2000 ? play(client, frame) : Controls{};
      client.update(now_s, &controls);
      seats[id].up.send(client.outgoing(), now_s);
      seats[id].up.deliver(now_s, [&](Bytes packet) { server->receive(static_cast<ClientId>(id), packet, now_s); });

      // A real game draws client.frame() here, and shows each hit as soon as it is predicted.
      shots += static_cast<int>(client.fired().size());
      for (const HitEvent& hit : client.hits()) {
        predicted += hit.verdict == Verdict::predicted;
        confirmed += hit.verdict == Verdict::confirmed && hit.was_predicted;
      }
    }
  }

  for (const EntityView& craft : server->world().entities()) registered += craft.as<Craft>().hits_taken;
  std::printf("%d shots: players saw %d hit, and the server confirmed %d of those and registered %d in all\n", shots,
              predicted, confirmed, registered);
  return predicted > 100 && confirmed == predicted && registered == predicted ? 0 : 1;
}
