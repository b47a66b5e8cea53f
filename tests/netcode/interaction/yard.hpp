// A game in which things touch: walkers that block each other, a ball, a cart to ride, and bombs that walkers throw.
#pragma once

#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {

enum YardType : TypeId { walker_type, ball_type, cart_type, bomb_type };

struct Thing {
  Vec3d position, local_position;
  Quat orientation;
  Vec3f velocity, spin;
  EntityId parent, thrower;
  std::int32_t age = 0;
};

struct YardInput {
  Vec3f run, aim{1, 0, 0};
  bool ride = false;
  std::uint8_t fire = 0, lob = 0, blink = 0, kick = 0;
};

/// Everything is a sphere of 0.5 m. A walker runs at 5 m/s, and a ball that is touched rolls away and slows down.
class Yard : public Game {
 public:
  static constexpr int fuse_ticks = 30;
  static constexpr float kick_mps = 3, bomb_push_mps = 6;

  Yard() {
    described.input = record<YardInput>(
        {field("run", &YardInput::run).range(-1, 1), field("aim", &YardInput::aim).range(-1, 1).precision(1e-5),
         field("ride", &YardInput::ride), field("fire", &YardInput::fire).as(Role::action),
         field("lob", &YardInput::lob).as(Role::action), field("blink", &YardInput::blink).as(Role::action),
         field("kick", &YardInput::kick).as(Role::action)});
    for (const char* name : {"walker", "ball", "cart", "bomb"}) {
      EntityType& type = described.types.emplace_back(entity_type<Thing>(
          name,
          {field("position", &Thing::position).as(Role::position),
           field("local", &Thing::local_position).as(Role::local_position),
           field("orientation", &Thing::orientation).as(Role::orientation),
           field("velocity", &Thing::velocity).as(Role::velocity),
           field("spin", &Thing::spin).as(Role::angular_velocity), field("parent", &Thing::parent).as(Role::parent),
           field("thrower", &Thing::thrower), field("age", &Thing::age)},
          {Part::sphere(0, {}, 0.5F)}));
      type.interaction = Interaction::neighbour;
    }
    described.types[walker_type].spacing_m = 1;
    described.types[ball_type].interaction = Interaction::shared;
    described.types[ball_type].reach_m = 1.5;
    described.types[bomb_type].spawned_by_steps = true;
    described.types[bomb_type].hull.clear();
    described.rounds = {{.name = "ray", .instant_range_m = 200}};
  }
  const Description& description() const override { return described; }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      auto& thing = item.as<Thing>();
      const auto* input = item.input_as<YardInput>();
      if (type == walker_type && input != nullptr) act(step, item, *input);
      if (type == cart_type && input != nullptr)
        thing.velocity = input->run * 10, thing.spin = {0, 0, 2 * input->run.y};
      if (type == ball_type) roll(step, item);
      if (type == ball_type && balls_pop && thing.velocity != Vec3f{}) step.emit(item, {}), step.remove(item);
      if (type == bomb_type && ++thing.age >= fuse_ticks) {
        step.emit(item, {});
        step.push(item, thing.thrower, {0, 0, bomb_push_mps});
        step.remove(item);
      }
      thing.position += Vec3d(thing.velocity * step.dt_s);
      thing.orientation = turned(thing.orientation, thing.spin, step.dt_s);
    }
  }

  bool hides_entities() const override { return bool(hidden); }
  bool visible(const World& /*world*/, ClientId /*viewer*/, const EntityView& entity) override {
    return entity.id != hidden;
  }

  Description described;
  EntityId hidden;
  bool balls_pop = false;  ///< At the first touch.

 private:
  static void act(Step& step, const StepItem& item, const YardInput& input) {
    auto& walker = item.as<Thing>();
    if (input.fire > 0) step.fire(item, {0, item.press_fraction - 1, walker.position, input.aim});
    if (input.lob > 0) {
      const Thing bomb{.position = walker.position, .velocity = {0, 8, 0}, .thrower = item.id};
      step.spawn(item, bomb_type, &bomb);
    }
    if (input.blink > 0) {
      walker.position.x += 10;
      step.teleport(item);
    }
    if (!input.ride) walker.parent = {};
    walker.velocity = {5 * input.run.x, 5 * input.run.y, walker.parent ? 0 : walker.velocity.z * 0.9F};
    for (const EntityView& other : step.neighbours(item, 2)) {
      const Vec3d away = walker.position - other.as<Thing>().position;
      if (other.type == walker_type && length(away) < 1) walker.position += normalised(away) * (1 - length(away));
      if (other.type == ball_type && input.kick > 0) step.push(item, other.id, {0, kick_mps, 0});
      if (other.type == cart_type && input.ride && !walker.parent)
        walker.parent = other.id, walker.local_position = {-1, 0, 2};
    }
  }

  static void roll(Step& step, const StepItem& item) {
    auto& ball = item.as<Thing>();
    ball.velocity = length(ball.velocity) > 0.05 ? ball.velocity * 0.97F : Vec3f{};
    for (const EntityView& other : step.neighbours(item, 0.7F)) {
      const Thing& pusher = other.as<Thing>();
      const Vec3d away = ball.position - pusher.position - Vec3d(pusher.velocity * step.dt_s);
      if (length(away) >= 1 || length(pusher.velocity) <= length(ball.velocity)) continue;
      ball.velocity = Vec3f(normalised(away)) * (length(pusher.velocity) * (other.type == walker_type ? 1.3F : 0.9F));
    }
  }
};

struct YardPlayer {
  const Drawn* drawn(EntityId entity) const {
    const auto found = std::ranges::find(client.frame(), entity, &Drawn::id);
    return found == client.frame().end() ? nullptr : &*found;
  }

  Client client;
  ClientId id;
  EntityId walker;
  Path up, down;
  YardInput input;
  std::function<void()> after_frame;
  std::vector<HitEvent> hits;
  std::vector<EffectEvent> effects;
  std::vector<Correction> corrections;
};

/// Clients draw 120 frames a second.
struct YardMatch {
  static constexpr double step_s = 1.0 / 120;

  explicit YardMatch(const ServerConfig& config = {}, Yard played = {})
      : game(std::move(played)), server(*Server::create(game, config)) {}

  EntityId place(YardType type, const Thing& thing, ClientId owner = no_client) {
    return server.world().spawn(type, &thing, owner);
  }
  const Thing& truth(EntityId id) { return server.world().find(id)->as<Thing>(); }
  YardPlayer& join(Vec3d position, double rtt_s = 0.2, double loss = 0) {
    YardPlayer& player = players.emplace_back(YardPlayer{*Client::create(game), server.add_client()});
    player.walker = place(walker_type, {.position = position}, player.id);
    for (Path* path : {&player.up, &player.down}) path->delay_s = rtt_s / 2, path->loss = loss;
    return player;
  }

  void play(double duration_s) {
    for (const double end_s = now_s + duration_s - step_s / 2; now_s < end_s; now_s += step_s) {
      for (YardPlayer& player : players)
        player.up.deliver(now_s, [&](Bytes packet) { server.receive(player.id, packet, now_s); });
      if (server.update(now_s) > 0) {
        ASSERT_EQ(server.validate().value_or(Error{}).message, "");
      }
      for (const OutgoingPacket& packet : server.outgoing())
        players[packet.client].down.send(packet.bytes, now_s, random);
      for (YardPlayer& player : players) draw(player);
    }
  }

  void draw(YardPlayer& player) {
    Client& client = player.client;
    player.down.deliver(now_s, [&](Bytes packet) { client.receive(packet, now_s); });
    if (client.update(now_s, &player.input) > 0) {
      ASSERT_EQ(client.validate().value_or(Error{}).message, "");
    }
    player.input.fire = player.input.lob = player.input.blink = player.input.kick = 0;
    if (!client.outgoing().empty()) player.up.send(client.outgoing(), now_s, random);
    std::ranges::copy(client.hits(), std::back_inserter(player.hits));
    std::ranges::copy(client.effects(), std::back_inserter(player.effects));
    std::ranges::copy(client.corrections(), std::back_inserter(player.corrections));
    if (player.after_frame) player.after_frame();
  }

  Yard game;
  Server server;
  std::deque<YardPlayer> players;
  double now_s = 0;
  Random random{1};
};

}  // namespace fairshot::testing
