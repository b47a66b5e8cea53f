// A game so plain that every hit can be worked out on paper.
#pragma once

#include <algorithm>
#include <functional>

#include "fairshot/game.hpp"

namespace fairshot::testing {

enum Weapon : std::uint8_t { bullet, shell, beam };
inline constexpr std::array<float, 3> weapon_speed_mps = {800, 100, 1};
enum PawnPart : std::uint16_t { body_part = 10, head_part, gun_part };
inline constexpr std::uint16_t muzzle_flash = 7;

struct Pawn {
  Vec3d position;
  Quat orientation;
  Vec3f velocity;
  float push = 0;  ///< Along y, in metres a second squared.
  float turret_rad = 0, turret_radps = 0;
  bool crouched = false;
  bool alive = true;
  std::int32_t health = 100;
  std::int32_t ammunition = 1000;
  std::int32_t steps = 0;
  std::int32_t secret = 0;
  std::int32_t undescribed = 0;
};

struct PawnInput {
  float push = 0;
  float turret_radps = 0;
  Vec3f aim{1, 0, 0};
  std::uint8_t weapon = bullet;
  bool crouch = false;
  bool trigger = false;  ///< One round a tick.
  std::uint8_t fire = 0;
};

/// A pawn is a 2 m cube with a head on top, unless it crouches, and a gun that turns on a 3 m arm above that.
class ShootingRange : public Game {
 public:
  /// `amend` changes the description.
  using Amend = std::function<void(Description&)>;
  explicit ShootingRange(const Amend& amend = {}) {
    described.name = "range";
    described.input = record<PawnInput>({
        field("push", &PawnInput::push).range(-50, 50).precision(0.25),
        field("turret", &PawnInput::turret_radps).range(-4, 4).precision(0.125),
        field("aim", &PawnInput::aim).range(-1, 1).precision(1.0 / (1 << 20)),
        field("weapon", &PawnInput::weapon).range(0, 2),
        field("crouch", &PawnInput::crouch),
        field("trigger", &PawnInput::trigger),
        field("fire", &PawnInput::fire).as(Role::action).range(0, 4),
    });
    described.types = {
        entity_type<Pawn>("pawn",
                          {field("position", &Pawn::position).as(Role::position),
                           field("orientation", &Pawn::orientation).as(Role::orientation),
                           field("velocity", &Pawn::velocity).as(Role::velocity), field("push", &Pawn::push).snapped(),
                           field("turret", &Pawn::turret_rad).angle(),
                           field("turret_rate", &Pawn::turret_radps).snapped(), field("crouched", &Pawn::crouched),
                           field("alive", &Pawn::alive).as(Role::alive), field("health", &Pawn::health).counted(),
                           field("ammunition", &Pawn::ammunition).counted().only_for(Audience::owner),
                           field("steps", &Pawn::steps).only_for(Audience::server),
                           field("secret", &Pawn::secret).only_for(Audience::server)},
                          {Part::box(body_part, {}, {1, 1, 1}), Part::sphere(head_part, {0, 0, 1.5F}, 0.4F),
                           Part::sphere(gun_part, {3, 0, 3}, 0.3F)})};
    described.types[0].articulated_radius_m = 5;
    described.rounds = {{.name = "bullet", .lifetime_s = 1},
                        {.name = "shell", .lifetime_s = 4, .announced = true},
                        {.name = "beam", .instant_range_m = 1000}};
    if (amend) amend(described);
  }

  const Description& description() const override { return described; }

  void step(TypeId /*type*/, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      auto& pawn = item.as<Pawn>();
      ++pawn.steps;
      if (const auto* input = item.input_as<PawnInput>(); input != nullptr && pawn.alive) {
        pawn.push = input->push;
        pawn.turret_radps = input->turret_radps;
        pawn.crouched = input->crouch;
        for (int round = 0; round < input->fire + (input->trigger ? 1 : 0); ++round) shoot(step, item, *input);
      }
      pawn.velocity.y += pawn.push * step.dt_s;
      pawn.position += Vec3d(pawn.velocity * step.dt_s);
      pawn.turret_rad += pawn.turret_radps * step.dt_s;
    }
  }

  void pose_hull(TypeId /*type*/, const Moment& /*moment*/, const void* state, std::span<Part> parts) const override {
    const auto& pawn = *static_cast<const Pawn*>(state);
    parts[1].enabled = !pawn.crouched;
    parts[2].centre = {3 * std::cos(pawn.turret_rad), 3 * std::sin(pawn.turret_rad), 3};
  }

  /// The wall stands across x, and covers all y above its edge.
  float cast_world(Vec3d from, Vec3d to) const override {
    if (blocks && blocks(to)) return 0;
    if (!wall || (from.x < wall->x) == (to.x < wall->x)) return 1;
    const double share = (wall->x - from.x) / (to.x - from.x);
    return lerp(from, to, share).y > wall->y ? static_cast<float>(share) : 1;
  }

  void step_world(World& world) override {
    if (on_world_step) on_world_step(world);
  }

  std::uint8_t apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) override {
    Pawn& pawn = *world.edit_as<Pawn>(hit.target);
    pawn.health -= damage;
    pawn.alive = pawn.health > 0;
    return pawn.alive ? 1 : 2;
  }

  void receive_message(World& world, const Message& message) override {
    if (on_message) on_message(world, message);
  }
  void while_paused(World& world, double paused_s) override {
    if (on_pause) on_pause(world, paused_s);
  }
  void message_refused(ChannelId /*channel*/, std::string_view why) const override { refusal = why; }

  bool hides_entities() const override { return hidden.has_value(); }
  bool visible(const World& /*world*/, ClientId /*viewer*/, const EntityView& entity) override {
    return entity.id != *hidden;
  }

  Description described;
  std::int32_t damage = 0;
  std::optional<Vec3d> wall;
  std::function<bool(Vec3d to)> blocks;  ///< More cover: no line reaches these points.
  std::optional<EntityId> hidden;
  std::function<void(World&)> on_world_step;
  std::function<void(World&, const Message&)> on_message;
  std::function<void(World&, double paused_s)> on_pause;
  mutable std::string refusal;

 private:
  static void shoot(Step& step, const StepItem& item, const PawnInput& input) {
    auto& pawn = item.as<Pawn>();
    --pawn.ammunition;
    const float fraction = input.fire > 0 ? item.press_fraction : 0;
    step.fire(item, {input.weapon, input.weapon == beam ? fraction - 1 : fraction, pawn.position,
                     input.aim * weapon_speed_mps[input.weapon]});
    step.emit(item, {.code = muzzle_flash, .value = -pawn.ammunition});
  }
};

template <void (*amend)(Description&)>
struct AmendedRange : ShootingRange {
  AmendedRange() : ShootingRange(amend) {}
};

}  // namespace fairshot::testing
