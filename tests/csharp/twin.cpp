// The fort through the C++ API, for TwinMatch.cs to play in lockstep with the fort in C#.
#include <deque>

#include "fairshot/client.hpp"
#include "fairshot/server.hpp"
#include "support/fort.hpp"

using namespace fairshot;

struct fairshot_twin {
  testing::Fort game{2};
  Server server = *Server::create(game);
  std::deque<Client> clients;
};

namespace {

Bytes view_of(fairshot_bytes bytes) { return {static_cast<const std::byte*>(bytes.data), bytes.size}; }

}  // namespace

FAIRSHOT_C_API fairshot_twin* fairshot_twin_create() { return new fairshot_twin; }
FAIRSHOT_C_API void fairshot_twin_destroy(fairshot_twin* twin) { delete twin; }

FAIRSHOT_C_API void fairshot_twin_join(fairshot_twin* twin) {
  twin->clients.push_back(*Client::create(twin->game));
  twin->server.add_client();
}

FAIRSHOT_C_API void fairshot_twin_spawn(fairshot_twin* twin, TypeId type, const void* state, ClientId owner) {
  twin->server.world().spawn(type, state, owner);
}

FAIRSHOT_C_API void fairshot_twin_order(fairshot_twin* twin, ClientId client, const testing::Fort::Order* order) {
  twin->clients[client].send(FORT_ORDERS, message_of(*order));
}

FAIRSHOT_C_API void fairshot_twin_tick(fairshot_twin* twin, const fairshot_client_bytes* packets, int count,
                                       double now_s) {
  for (const auto& [client, bytes] : std::span(packets, count)) twin->server.receive(client, view_of(bytes), now_s);
  twin->server.update(now_s);
}

FAIRSHOT_C_API void fairshot_twin_frame(fairshot_twin* twin, ClientId client, const fairshot_client_bytes* packets,
                                        int count, const void* input, double now_s) {
  for (const auto& packet : std::span(packets, count)) twin->clients[client].receive(view_of(packet.bytes), now_s);
  twin->clients[client].update(now_s, input);
}

FAIRSHOT_C_API int fairshot_twin_server_sent(fairshot_twin* twin, const fairshot_client_bytes* packets, int count) {
  return std::ranges::equal(twin->server.outgoing(), std::span(packets, count), [](const auto& own, const auto& other) {
    return own.client == other.client && std::ranges::equal(own.bytes, view_of(other.bytes));
  });
}

FAIRSHOT_C_API int fairshot_twin_client_sent(fairshot_twin* twin, ClientId client, const void* packet, int size) {
  return std::ranges::equal(twin->clients[client].outgoing(), view_of({packet, static_cast<std::size_t>(size)}));
}
