// A small sound game, whose option `world.mistake` plants one integration mistake. Most start at `mistake_tick`.
#pragma once

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "fairshot/playable.hpp"

namespace fairshot::testing {

inline constexpr Tick mistake_tick = 100;

struct Toy {
  Vec3d position;
  Vec3f velocity;
  float push = 0;
  float heat = 0;
  float arm_rad = 0;
  bool alive = true;  // Padding follows.
  std::int32_t health = 100;
  std::int32_t odometer = 0;
  std::int32_t age = 0;   // Like `push`, it starts where padding could.
  std::uint8_t grip = 0;  // Padding follows.
};

struct ToyInput {
  std::uint8_t fire = 0;  // Padding follows.
  float push = 0;
  Vec3f aim;
};

/// It goes back and forth between a bot and the server, which counts it up.
struct ToyNote {
  std::int32_t number = 0;
  std::int32_t mood = 0;
  std::int32_t signature = 0;
};

/// Padding may hold anything, and need not hold it twice.
inline void soil_padding(void* object, std::size_t begin, std::size_t end) {
  static std::atomic<unsigned> litter;
  std::memset(static_cast<std::byte*>(object) + begin, static_cast<int>(++litter), end - begin);
}

/// Runs out of stack. Each call reads its caller's variable, so it cannot become a loop.
inline std::int32_t recurse(const volatile std::int32_t* depth) {
  const volatile std::int32_t next = *depth + 1;
  return next < 0 ? 0 : recurse(&next) - *depth;
}

class ToyBot final : public Bot {
 public:
  ToyBot(float push, std::int32_t greeting) : push_(push), greeting_(greeting) {}

  void exchange_messages(Client& client, double /*now_s*/) override {
    if (!std::exchange(has_greeted_, true)) client.send(0, message_of(ToyNote{.number = greeting_}));
    for (const Message& message : client.received()) client.send(0, message.bytes);
  }

  void play(const Client& client, double /*now_s*/, void* controls) override {
    auto& input = *static_cast<ToyInput*>(controls);
    soil_padding(&input, 1, offsetof(ToyInput, push));
    const Drawn *own = nullptr, *other = nullptr;
    for (const Drawn& drawn : client.frame()) (drawn.owner == client.id() ? own : other) = &drawn;
    if (own == nullptr || other == nullptr) return;
    input.push = own->pose.position.y > 0 ? -push_ : push_;
    input.aim = Vec3f(normalised(other->pose.position - own->pose.position));
    input.fire = client.tick() % 4 == 0 ? 1 : 0;
  }

 private:
  float push_;
  std::int32_t greeting_;
  bool has_greeted_ = false;
};

class ToyGame : public Playable {
 public:
  explicit ToyGame(Options& world) {
    static const std::vector<std::string> mistakes = {
        "none",         "omit-heat",      "omit-health",  "omit-odometer",  "omit-arm",      "omit-input",
        "counter",      "global",         "batch",        "reason",         "quiet-replay",  "member",
        "server-field", "private-hull",   "range",        "not-a-number",   "input-range",   "long-arm",
        "no-radius",    "hull-member",    "bad-round",    "flight-batch",   "door",          "jump",
        "dice",         "descriptions",   "no-entity",    "throw",          "throw-int",     "throw-in-make",
        "no-position",  "null-input",     "omit-push",    "omit-age",       "wrap",          "stop-jump",
        "recursion",    "no-target",      "buried-blast", "still-swing",    "no-surface",    "bad-normal",
        "shield-layer", "omit-signature", "bot-message",  "server-message", "endless-pause", "short-pause"};
    mistake_ = mistakes[world.choice("mistake", mistakes)];
    if (makes("throw-in-make")) throw std::runtime_error("the map is missing");
    describe();
  }

  const Description& description() const override { return description_; }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    const bool is_due = step.tick >= mistake_tick;
    if (is_due && makes("throw")) throw std::runtime_error("the engine seized");
    if (is_due && makes("throw-int")) throw 42;
    for (const StepItem& item : items) {
      auto& toy = item.as<Toy>();
      const auto* input = item.input_as<ToyInput>();
      // What reading through the null pointer does, without the undefined behaviour.
      if (input == nullptr && makes("null-input")) std::abort();
      toy.heat = std::max(0.0F, toy.heat - step.dt_s);
      if (input != nullptr) control(step, item, *input);
      toy.velocity.y = std::clamp(toy.velocity.y + toy.push * step.dt_s, -3.0F, 3.0F);
      toy.arm_rad += step.dt_s;
      toy.odometer = static_cast<std::int32_t>(step.tick);
      ++toy.age;
      if (step.tick == mistake_tick && makes("wrap")) toy.position.x += 20;
      if (is_due && makes("recursion")) toy.age = recurse(&toy.age);
      if (is_due) toy.velocity.z = lift_mps(step, toy, items.size());
      soil_padding(&toy, offsetof(Toy, alive) + 1, offsetof(Toy, health));
      soil_padding(&toy, offsetof(Toy, grip) + 1, sizeof toy);
    }
    Game::step(type, step, items);
  }

  void pose_hull(TypeId /*type*/, const Moment& moment, const void* state, std::span<Part> parts) const override {
    const float angle_rad = static_cast<const Toy*>(state)->arm_rad;
    const bool is_due = moment.tick >= mistake_tick;
    const float arm_m = is_due && makes("long-arm") ? 2.5F : is_due && makes("hull-member") && is_windy_ ? 1 : 1.5F;
    parts[1].centre = {arm_m * std::cos(angle_rad), arm_m * std::sin(angle_rad), 0};
    if (is_due && makes("shield-layer")) parts[0].layers = 2;
  }

  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override {
    Game::fly_rounds(kind, moment, rounds);
    if (makes("flight-batch") && rounds.count > 1) std::fill_n(rounds.velocity_z, rounds.count, -1.0F);
  }

  float cast_world(Vec3d /*from*/, Vec3d /*to*/) const override {
    if (makes("buried-blast") || makes("no-surface") || makes("bad-normal")) return 0;
    return (makes("door") && is_windy_) || makes("stop-jump") ? 0.5F : 1;
  }

  Surface surface_at(Vec3d point, Vec3d direction) const override {
    return makes("bad-normal") ? Surface{} : Game::surface_at(point, direction);
  }

  void round_stopped(World& world, const Key& round, RoundKindId /*kind*/, Vec3d /*point*/) override {
    if (makes("stop-jump")) world.edit_as<Toy>(round.entity)->position.x += 20;
  }

  void step_world(World& world) override {
    static std::atomic<unsigned> dice;
    const Tick tick = world.moment().tick;
    is_windy_ = tick >= mistake_tick - 1;
    if (makes("global")) global_wind_mps = tick >= mistake_tick + 9 ? 1 : 0;
    if (tick != mistake_tick) return;
    if (makes("endless-pause") || makes("short-pause")) world.set_time_scale(0);
    const EntityId first = world.entities().empty() ? EntityId{} : world.entities().front().id;
    if (Toy* toy = world.edit_as<Toy>(first)) {
      toy->grip = 1;
      toy->position.x -= 20 + (makes("dice") ? ++dice % 64 : 0);
      if (!makes("jump")) world.teleport(first);
    }
  }

  std::uint8_t apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) override {
    Toy& toy = *world.edit_as<Toy>(hit.target);
    toy.health = std::max(0, toy.health - 10);
    if (toy.health == 0) toy.health = 100, toy.velocity.y = 0;
    return 0;
  }

  void while_paused(World& world, double paused_s) override {
    if (makes("short-pause") && paused_s > 5) world.set_time_scale(0.5);
  }

  void receive_message(World& world, const Message& message) override {
    const ToyNote answer{.number = message.as<ToyNote>().number + 1};
    // Only a third exchange shows this mistake, so the bot must have read the answers to two.
    world.send(message.sender, makes("server-message") && answer.number == 3 ? 1 : 0, message_of(answer));
  }

  std::vector<std::string> vehicles() const override { return {"toy"}; }
  std::vector<std::string> bots() const override { return {"ace"}; }
  std::unique_ptr<Bot> make_bot(std::size_t /*bot*/, Options& /*options*/, Random /*random*/) const override {
    return std::make_unique<ToyBot>(makes("input-range") ? 9 : 4, makes("bot-message") ? -1 : 0);
  }
  void seat(World& world, const Player& player) override {
    const Toy toy{{30.0 * player.index, 1, 0}};
    if (!makes("no-entity")) world.spawn(0, &toy, player.client);
  }

 private:
  bool makes(std::string_view mistake) const { return mistake_ == mistake; }

  void control(Step& step, const StepItem& item, const ToyInput& input) const {
    auto& toy = item.as<Toy>();
    toy.push = input.push;
    if (input.fire == 0 || toy.heat > 0) return;
    toy.heat = 0.1F;
    if (makes("quiet-replay") && step.reason == Reason::replay) return;
    step.fire(item, {.fraction = makes("bad-round") ? 1.5F : 0,
                     .origin = toy.position,
                     .velocity_mps = input.aim * (makes("still-swing") ? 0 : 300)});
  }

  float lift_mps(const Step& step, const Toy& toy, std::size_t batch) const {
    if (makes("counter")) return static_cast<float>(++calls_ % 1000) / 1000;
    if (makes("global")) return global_wind_mps;
    if (makes("batch")) return batch > 1 ? 1 : 0;
    if (makes("reason")) return step.reason == Reason::live ? 1 : 0;
    if (makes("member")) return is_windy_ ? 1 : 0;
    if (makes("server-field")) return toy.grip;
    if (makes("range")) return 11;
    return makes("not-a-number") ? std::numeric_limits<float>::quiet_NaN() : 0;
  }

  void describe() {
    static std::atomic<std::uint32_t> instances;
    std::vector<Field> fields = {
        field("position", &Toy::position).as(makes("no-position") ? Role::none : Role::position),
        field("velocity", &Toy::velocity).as(Role::velocity).range(-10, 10),
        field("heat", &Toy::heat).only_for(Audience::owner),
        field("push", &Toy::push).snapped(),
        field("arm", &Toy::arm_rad).angle().only_for(makes("private-hull") ? Audience::owner : Audience::everyone),
        field("alive", &Toy::alive).as(Role::alive),
        field("health", &Toy::health).counted(),
        field("odometer", &Toy::odometer).counted(),
        field("age", &Toy::age).counted(),
        field("grip", &Toy::grip).only_for(Audience::server)};
    std::erase_if(fields, [&](const Field& each) { return makes("omit-" + each.name); });
    description_ = {.name = "toy",
                    .version = makes("descriptions") ? ++instances : 1,
                    .input = record<ToyInput>({field("fire", &ToyInput::fire).as(Role::action),
                                               field("aim", &ToyInput::aim).range(-1, 1),
                                               field("push", &ToyInput::push).range(-5, 5)}),
                    .types = {entity_type<Toy>("toy", fields, {Part::sphere(0, {}, 1), Part::sphere(7, {1.5F}, 0.5F)})},
                    .rounds = {{"pellet", 0.6F}}};
    description_.channels = {
        {"notes", record<ToyNote>({field("number", &ToyNote::number).range(0, 1 << 30), field("mood", &ToyNote::mood),
                                   field("signature", &ToyNote::signature)})}};
    if (makes("omit-signature")) description_.channels[0].message.fields.pop_back();
    if (makes("omit-input")) description_.input.fields.pop_back();
    description_.types[0].articulated_radius_m = makes("no-radius") ? 0 : 2;
    if (makes("shield-layer")) description_.types[0].hull[1].layers = description_.types[0].shield_layers = 2;
    RoundKind& pellet = description_.rounds[0];
    if (makes("no-target")) pellet.homing_radps = 1;
    if (makes("buried-blast")) pellet.lifetime_s = 0, pellet.blast_radius_m = 1;
    if (makes("still-swing")) pellet.instant_range_m = pellet.swing_half_angle_rad = 1;
    if (makes("no-surface")) pellet.penetration_m = 1;
    if (makes("bad-normal")) pellet.bounces = 1;
  }

  static inline float global_wind_mps = 0;
  std::string mistake_;
  Description description_;
  bool is_windy_ = false;  ///< On the server alone.
  mutable unsigned calls_ = 0;
};

inline GameMaker toy_game(std::string name = "toy") {
  return {std::move(name), [](const MatchSetup&, Options& world) { return std::make_unique<ToyGame>(world); }};
}

}  // namespace fairshot::testing
