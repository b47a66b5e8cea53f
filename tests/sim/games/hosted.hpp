// A game on a real server, with seats that no client uses, for testing its rules.
#pragma once

#include "fairshot/server.hpp"
#include "messages/errors.hpp"
#include "rules/sides.hpp"

namespace fairshot::testing {

template <typename GameType, typename Config>
class Hosted {
 public:
  Hosted() : Hosted(Config{}) {}
  explicit Hosted(const Config& config) : game(config) {
    server.emplace(value_or_throw(Server::create(game)));
    server->update(0);
  }

  World& world() { return server->world(); }

  EntityId seat(int index, int expected, int team = 0, std::size_t vehicle = 0, std::optional<Vec3d> spawn = {}) {
    return game.add_player(world(), {server->add_client(), index, expected, team, vehicle, spawn});
  }

  void run(double seconds) {
    for (long tick = std::lround(seconds * 60); tick > 0; --tick) server->update(server->next_tick_s() + 1e-6);
  }

  template <typename State>
  State state(EntityId id) {
    return world().find(id).value().template as<State>();
  }

  std::vector<EntityId> of_type(TypeId type) {
    std::vector<EntityId> found;
    for (const EntityView& entity : world().entities()) {
      if (entity.type == type) found.push_back(entity.id);
    }
    return found;
  }

  /// A hit `ticks_ago`, by a round that moves at `velocity_mps`.
  std::uint8_t hit(EntityId shooter, EntityId target, Vec3f velocity_mps = {}, std::uint16_t part = 0,
                   Tick ticks_ago = 0) {
    const Hit struck{.round = {shooter},
                     .target = target,
                     .part_id = part,
                     .tick = server->tick() - ticks_ago,
                     .velocity_mps = velocity_mps};
    return game.apply_hit(world(), struck, world().find(target).value().state);
  }

  GameType game;
  std::optional<Server> server;
};

}  // namespace fairshot::testing
