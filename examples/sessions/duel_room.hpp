#pragma once

#include <algorithm>
#include <fairshot/session.hpp>

#include "../tutorial/duel.hpp"

/// Gives each player a craft, and takes it away again.
class DuelRoom : public ServerRoom {
 public:
  DuelRoom(Server& server, const Game& game) : ServerRoom(server, game), world_(server.world()) {}

  ClientId seat(std::uint64_t user) override {
    const ClientId client = ServerRoom::seat(user);
    const Craft craft{.position = {40.0 * client, 0, 0}};
    if (client != no_client) world_.spawn(/*type=*/0, &craft, client);
    return client;
  }

  void unseat(ClientId client, DisconnectReason reason) override {
    const auto entities = world_.entities();
    const auto craft = std::ranges::find(entities, client, &EntityView::owner);
    if (craft != entities.end()) world_.remove(craft->id);
    ServerRoom::unseat(client, reason);
  }

 private:
  World& world_;
};
