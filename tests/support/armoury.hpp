// The shooting range with every kind of hit, cover and shields.
#pragma once

#include <numbers>

#include "fairshot/shapes.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {

enum Arm : std::uint8_t {
  rifle,
  piercer,
  dart,
  ricochet,
  ball,
  bomb,
  rocket,
  flak,
  missile,
  blast,
  sword,
  drill,
  grenade,
  arm_count
};
enum ArmouryType : TypeId { guard_type, door_type, dummy_type, grenade_type };
inline constexpr std::uint16_t shield_part = 20;

/// Every body is a ball of 0.5 m. A guard, which is what a client controls, raises a shield on its -x side while it
/// crouches. A door is 0.2 m thick along x, and 4 m wide and high. The static world is a list of boxes.
class Armoury : public ShootingRange {
 public:
  Armoury() {
    std::ranges::find(described.input.fields, "weapon", &Field::name)->max = arm_count - 1;
    EntityType dummy = described.types[0];
    dummy.hull = {Part::sphere(body_part, {}, 0.5F)};
    dummy.articulated_radius_m = 0;
    EntityType guard = dummy, door = dummy;
    guard.hull.push_back(Part::box(shield_part, {-0.8F, 0, 0}, {0.05F, 0.7F, 0.7F}));
    guard.hull.back().layers = guard.shield_layers = 2;
    guard.articulated_radius_m = 2;
    door.hull = {Part::box(body_part, {}, {0.1F, 2, 2})};
    door.is_cover = true;
    EntityType thrown = dummy;
    thrown.hull.clear();
    thrown.spawned_by_steps = true;
    described.types = {guard, door, dummy, thrown};
    described.rounds = {{.name = "rifle", .instant_range_m = 100},
                        {.name = "piercer", .instant_range_m = 100, .max_victims = 3, .penetration_m = 0.5F},
                        {.name = "dart", .max_victims = 3, .penetration_m = 0.5F},
                        {.name = "ricochet", .instant_range_m = 30, .bounces = 1},
                        {.name = "ball", .announced = true, .bounces = 1, .restitution = 0.5F},
                        {.name = "bomb", .lifetime_s = 1, .blast_radius_m = 4, .bounces = 1, .restitution = 0},
                        {.name = "rocket", .blast_radius_m = 4},
                        {.name = "flak", .lifetime_s = 0.5F, .blast_radius_m = 4},
                        {.name = "missile", .lifetime_s = 3, .announced = true, .homing_radps = 2},
                        {.name = "blast", .lifetime_s = 0, .blast_radius_m = 4},
                        {.name = "sword",
                         .instant_range_m = 2,
                         .swing_half_angle_rad = std::numbers::pi_v<float> / 4,
                         .max_victims = 2},
                        {.name = "drill", .blast_radius_m = 2, .max_victims = 3}};
  }

  static constexpr float speed_mps = 40;

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    for (StepItem item : items) {
      PawnInput input;
      if (type == grenade_type) {
        if (--item.as<Pawn>().health > 0) {
          Game::step(type, step, {&item, 1});  // NOLINT(bugprone-parent-virtual-call): the default moves what coasts.
        } else {
          step.fire(item, {blast, 0, item.as<Pawn>().position});
          step.remove(item);
        }
        continue;
      }
      if (item.input != nullptr) {
        input = *item.input_as<PawnInput>();
        if (item.as<Pawn>().alive && (input.fire > 0 || input.trigger)) use_arm(step, item, input);
        input.fire = 0, input.trigger = false;
        item.input = &input;
      }
      ShootingRange::step(type, step, {&item, 1});
    }
  }

  void pose_hull(TypeId /*type*/, const Moment& /*moment*/, const void* state, std::span<Part> parts) const override {
    parts[1].enabled = static_cast<const Pawn*>(state)->crouched;
  }

  float cast_world(Vec3d from, Vec3d to) const override {
    double reach = 1;
    for (const Part& box : walls) {
      if (const Stretch inside = through(box, from, to)) reach = std::min(reach, inside.enter);
    }
    return static_cast<float>(reach);
  }

  Surface surface_at(Vec3d point, Vec3d direction) const override {
    Surface surface = Game::surface_at(point, direction);
    for (const Part& box : walls) {
      const Stretch inside = through(box, point, point + direction * 100.0);
      if (inside && inside.enter < 1e-4) surface.thickness_m = static_cast<float>(100 * inside.exit);
    }
    return surface;
  }

  void round_stopped(World& /*world*/, const Key& /*round*/, RoundKindId /*kind*/, Vec3d point) override {
    stops.push_back(point);
  }

  std::vector<Part> walls;
  EntityId locked_on;
  std::vector<Vec3d> stops;

 private:
  /// A grenade is an entity, which flies straight for half a second and then fires a blast.
  void use_arm(Step& step, const StepItem& item, const PawnInput& input) const {
    const Pawn thrown{.position = item.as<Pawn>().position, .velocity = input.aim * speed_mps, .health = 31};
    if (input.weapon == grenade) return step.spawn(item, grenade_type, &thrown);
    step.fire(item, {input.weapon, 0, thrown.position, thrown.velocity, locked_on});
  }

  static Stretch through(const Part& box, Vec3d from, Vec3d to) {
    return through_part(box, 0, from - Vec3d(box.centre), to - Vec3d(box.centre));
  }
};

using ArmouryPlayer = BasicRangePlayer<Armoury>;

class ArmouryMatch : public BasicRangeMatch<Armoury> {
 public:
  using BasicRangeMatch::BasicRangeMatch;

  EntityId put(ArmouryType type, const Pawn& pawn) { return server.world().spawn(type, &pawn); }
  EntityId dummy(Vec3d position) { return put(dummy_type, {.position = position}); }
  /// For the server and those who have joined.
  void build_wall(Vec3f centre, Vec3f half_size_m) {
    game.walls.push_back(Part::box(0, centre, half_size_m));
    for (ArmouryPlayer& player : players) player.game.walls = game.walls;
  }
  void lock_on(EntityId target) {
    game.locked_on = target;
    for (ArmouryPlayer& player : players) player.game.locked_on = target;
  }
  void fire(ArmouryPlayer& shooter, Arm arm, Vec3f aim = {1, 0, 0}, double then_s = 2) {
    shooter.input.aim = normalised(aim);
    shooter.input.weapon = arm;
    shooter.input.fire = 1;
    play(then_s);
  }

  std::vector<EntityId> victims() const {
    std::vector<EntityId> all;
    all.reserve(hits.size());
    for (const Hit& hit : hits) all.push_back(hit.target);
    return all;
  }
  int count(Clamp::Cause cause) const { return static_cast<int>(std::ranges::count(clamps, cause, &Clamp::cause)); }
};

}  // namespace fairshot::testing
