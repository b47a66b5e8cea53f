// The game of c_fort.c through the C++ API.
#pragma once

#include "fairshot/game.hpp"
#include "support/c_fort.h"

namespace fairshot::testing {

class Fort final : public Game {
 public:
  struct Input {
    float run = 0, turn_rad = 0;
    Vec3f aim;
    EntityId target;
    std::uint8_t move = 0, presses = 0;
    bool blocks = false;
  };
  struct Runner {
    Vec3d position, seat;
    Vec3f velocity;
    EntityId parent;
    float yaw_rad = 0;
    std::int32_t wounds = 0, items = 0;
    bool blocks = false;
  };
  struct Prop {
    Vec3d position;
    Vec3f velocity;
    std::int32_t fuse_ticks = 0;
    bool is_hidden = false;
  };
  struct Order {
    Text<9> name;
    std::uint8_t pauses = 0;
  };
  struct Row {
    Text<9> name;
    std::int16_t client = 0;
  };
  struct Board {
    List<Row, 4> rows;
    List<double, 3> join_ticks;
  };

  explicit Fort(double playback_s) {
    description_ = {
        .name = "fort",
        .input = record<Input>({field("run", &Input::run), field("turn_rad", &Input::turn_rad).as(Role::sum),
                                field("aim", &Input::aim), field("target", &Input::target), field("move", &Input::move),
                                field("presses", &Input::presses).as(Role::action), field("blocks", &Input::blocks)}),
        .types = described_types(),
        .rounds = {{.name = "beam", .instant_range_m = 100, .max_victims = 2, .penetration_m = 0.5F},
                   {.name = "missile", .announced = true, .blast_radius_m = 3, .homing_radps = 4},
                   {.name = "disc", .bounces = 1, .restitution = 0.5F},
                   {.name = "sword", .instant_range_m = 3, .swing_half_angle_rad = 1},
                   {.name = "blast", .lifetime_s = 0, .blast_radius_m = 3}},
        .channels = {{.name = "orders",
                      .message =
                          record<Order>({field("name", &Order::name), field("pauses", &Order::pauses).range(0, 1)}),
                      .priority = 1},
                     {.name = "kill-cam", .max_bytes = 1 << 16, .senders = Senders::server}},
        .playback_s = playback_s};
  }

  const Description& description() const override { return description_; }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    if (type != FORT_RUNNER && type != FORT_BALL && type != FORT_GRENADE) return Game::step(type, step, items);
    for (const StepItem& item : items) type == FORT_RUNNER ? step_runner(step, item) : step_prop(type, step, item);
  }

  void pose_hull(TypeId /*type*/, const Moment& /*moment*/, const void* state, std::span<Part> parts) const override {
    parts.back().enabled = static_cast<const Runner*>(state)->blocks;
  }

  float cast_world(Vec3d from, Vec3d to) const override {
    constexpr double wall_x = FORT_WALL_X_M;
    return from.x < wall_x && to.x > wall_x ? static_cast<float>((wall_x - from.x) / (to.x - from.x)) : 1;
  }

  Surface surface_at(Vec3d /*point*/, Vec3d direction) const override {
    return {{-1, 0, 0}, static_cast<float>(0.25 / direction.x)};
  }

  void step_world(World& world) override {
    for (std::size_t i = 0;; ++i) {
      const auto runners = world.entities_of(FORT_RUNNER);
      if (i == runners.size()) return;
      const EntityView runner = runners[i];
      const auto items = world.entities_near(FORT_ITEM, runner.as<Runner>().position, 1);
      if (items.empty()) continue;
      world.remove(items[0].id);
      ++world.edit_as<Runner>(runner.id)->items;
    }
  }

  std::uint8_t apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) override {
    const std::optional<EntityView> victim = world.find(hit.target);
    if (!victim || victim->type != FORT_RUNNER || hit.part_id != 0) return 0;
    ++world.edit_as<Runner>(hit.target)->wounds;
    return 1;
  }

  void receive_message(World& world, const Message& message) override {
    const auto& order = message.as<Order>();
    if (order.pauses != 0) world.set_time_scale(0);
    world.broadcast(FORT_ORDERS, message.bytes);
    for (const EntityView& each : world.entities_of(FORT_BOARD)) {
      Board& board = *world.edit_as<Board>(each.id);
      board.rows.push_back({order.name, static_cast<std::int16_t>(message.sender)});
      board.join_ticks.push_back(static_cast<double>(world.moment().tick));
    }
  }

  void while_paused(World& world, double paused_s) override {
    if (paused_s > 0.5) world.set_time_scale(1);
  }

  void select_visible(const World& /*world*/, ClientId viewer, std::span<const EntityView> entities,
                      std::span<bool> shown) override {
    for (std::size_t i = 0; i < entities.size(); ++i) {
      if (entities[i].type == FORT_ITEM && viewer != 0 && entities[i].as<Prop>().is_hidden) shown[i] = false;
    }
  }
  bool hides_entities() const override { return true; }

 private:
  static std::vector<EntityType> described_types() {
    std::vector<EntityType> types;
    for (const char* name : {"runner", "lift", "ball", "grenade", "door", "board", "item"}) {
      types.push_back(entity_type<Prop>(
          name,
          {field("position", &Prop::position).as(Role::position), field("velocity", &Prop::velocity).as(Role::velocity),
           field("fuse_ticks", &Prop::fuse_ticks), field("is_hidden", &Prop::is_hidden)}));
      types.back().relevance_m = 150;
    }
    EntityType& runner = types[FORT_RUNNER];
    static_cast<Record&>(runner) = record<Runner>(
        {field("position", &Runner::position).as(Role::position), field("seat", &Runner::seat).as(Role::local_position),
         field("velocity", &Runner::velocity).as(Role::velocity), field("parent", &Runner::parent).as(Role::parent),
         field("yaw_rad", &Runner::yaw_rad), field("wounds", &Runner::wounds).counted(),
         field("items", &Runner::items).counted(), field("blocks", &Runner::blocks)});
    runner.hull = {Part::sphere(0, {}, 0.5F), Part::box(1, {-0.75F, 0, 0}, {0.125F, 1, 1})};
    runner.hull[1].layers = runner.shield_layers = 2;
    runner.articulated_radius_m = 2.25F;
    runner.spacing_m = 1;
    runner.interaction = types[FORT_LIFT].interaction = Interaction::neighbour;
    types[FORT_BALL].interaction = Interaction::shared;
    types[FORT_BALL].reach_m = 3;
    types[FORT_BALL].predict_within_m = 10;
    types[FORT_GRENADE].spawned_by_steps = true;
    types[FORT_DOOR].hull = {Part::box(0, {}, {0.125F, 1, 1})};
    types[FORT_DOOR].is_cover = true;
    types[FORT_BOARD] = entity_type<Board>(
        "board", {field("rows", &Board::rows, {field("name", &Row::name), field("client", &Row::client)}),
                  field("join_ticks", &Board::join_ticks)});
    types[FORT_ITEM].sleeps = true;
    return types;
  }

  static void act(Step& step, const StepItem& item, const Input& input) {
    auto& runner = item.as<Runner>();
    if (input.move == FORT_THROW) {
      const Prop grenade{runner.position, input.aim * 12, 30};
      step.spawn(item, FORT_GRENADE, &grenade);
    } else if (input.move == FORT_BLINK) {
      runner.position.y += 4 * input.run;
      step.teleport(item);
    } else if (input.move == FORT_RIDE) {
      runner.parent = step.find(item, input.target).value_or(EntityView{}).id;
      runner.seat = {0, 0, 1};
    } else {
      step.fire(item, {input.move, 0, runner.position, input.aim * 60, input.target});
    }
  }

  static void step_runner(Step& step, const StepItem& item) {
    auto& runner = item.as<Runner>();
    if (const auto* input = item.input_as<Input>()) {
      runner.yaw_rad += input->turn_rad;
      runner.blocks = input->blocks;
      runner.velocity.y = 5 * input->run;
      if (input->presses > 0) act(step, item, *input);
    }
    if (runner.parent) return;
    for (const EntityView& other : step.neighbours(item, 0.5F)) {
      if (other.type != FORT_RUNNER) continue;
      if ((other.as<Runner>().position.y - runner.position.y) * runner.velocity.y > 0) runner.velocity.y = 0;
    }
    runner.position += Vec3d(runner.velocity * step.dt_s);
    runner.velocity.x *= 0.75F;
  }

  static void step_prop(TypeId type, Step& step, const StepItem& item) {
    auto& prop = item.as<Prop>();
    prop.position += Vec3d(prop.velocity * step.dt_s);
    if (type == FORT_GRENADE && --prop.fuse_ticks != 0) return;
    for (const EntityView& other : step.neighbours(item, type == FORT_BALL ? 0.5F : 3)) {
      if (other.type != FORT_RUNNER) continue;
      if (type == FORT_BALL) {
        prop.velocity.y = 2 * other.as<Runner>().velocity.y;
      } else {
        step.push(item, other.id, {30, 0, 0});
      }
    }
    prop.velocity = prop.velocity * 0.875F;
    if (type == FORT_BALL) return;
    step.fire(item, {.kind = FORT_BLAST, .origin = prop.position});
    step.remove(item);
  }

  Description description_;
};

}  // namespace fairshot::testing
