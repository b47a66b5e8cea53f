#include "fairshot/session.hpp"

namespace fairshot {

ServerRoom::ServerRoom(Server& server, const Game& game)
    : server_(server), fingerprint_(fingerprint(game.description())) {}

ClientId ServerRoom::seat(std::uint64_t /*user*/) { return server_.add_client(); }
void ServerRoom::restart(ClientId client) { server_.restart_client(client); }
void ServerRoom::unseat(ClientId client, DisconnectReason /*reason*/) { server_.remove_client(client); }
void ServerRoom::receive(ClientId client, Bytes packet, double now_s) { server_.receive(client, packet, now_s); }
void ServerRoom::receive_all(std::span<const IncomingPacket> packets, double now_s) { server_.receive(packets, now_s); }

}  // namespace fairshot
