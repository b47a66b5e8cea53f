// A game on a real server, with seats that no client uses, for testing its rules.
#pragma once

#include <map>

#include "fairshot/playable.hpp"
#include "fairshot/server.hpp"
#include "messages/errors.hpp"

namespace fairshot::testing {

class NumberOptions final : public Options {
 public:
  NumberOptions(std::initializer_list<std::pair<const std::string_view, double>> values = {}) : values_(values) {}

  double number(std::string_view key, double fallback, double, double) override {
    return values_.contains(key) ? values_.at(key) : fallback;
  }
  std::int64_t whole(std::string_view key, std::int64_t fallback, std::int64_t, std::int64_t) override {
    return static_cast<std::int64_t>(number(key, static_cast<double>(fallback), 0, 0));
  }
  bool flag(std::string_view key, bool fallback) override { return whole(key, fallback ? 1 : 0, 0, 1) != 0; }
  Vec3d vector(std::string_view, Vec3d fallback, double) override { return fallback; }
  std::size_t choice(std::string_view, std::span<const std::string>) override { return 0; }

 private:
  std::map<std::string_view, double> values_;
};

template <typename GameType>
class Hosted {
 public:
  template <typename... Rest>
  Hosted(bool lethal, NumberOptions options, Rest... rest) : game({1, lethal}, options, rest...) {
    server.emplace(value_or_throw(Server::create(game)));
    server->update(0);
  }

  World& world() { return server->world(); }

  EntityId seat(int index, int expected, int team = 0, std::size_t vehicle = 0, std::optional<Vec3d> spawn = {}) {
    const ClientId client = server->add_client();
    game.seat(world(), {client, index, expected, team, vehicle, spawn});
    for (const EntityView& entity : world().entities()) {
      if (entity.owner == client) return entity.id;
    }
    return {};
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
