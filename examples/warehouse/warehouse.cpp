// The game as Fairshot calls it, and the server's rules.
#include "warehouse.hpp"

#include <fairshot/exhibits.hpp>
#include <map>

#include "ace.hpp"
#include "physics.hpp"
#include "skeleton.hpp"

namespace warehouse {

using namespace fairshot;

namespace {

constexpr double respawn_s = 2;
constexpr float bolt_impulse_ns = 25;

enum Outcome : std::uint8_t { harmless, wounded, destroyed };

Vec3d on_ring(double turns, double radius_m) {
  return Vec3d{std::cos(2 * pi * turns), std::sin(2 * pi * turns), 0} * radius_m;
}

std::int32_t damage_to(std::uint16_t bone) { return bone == head ? 40 : bone == chest || bone == pelvis ? 15 : 8; }

class Warehouse final : public Playable {
 public:
  Warehouse(const MatchSetup& setup, Options& world)
      : lethal_(setup.lethal), crates_to_stack_(static_cast<int>(world.whole("crates", 18, 0, 60))) {}

  // Both sides run these, so they read nothing that play changes.

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    if (type == crate_type) return Game::step(type, step, items);  // An estimate, which Bullet overwrites.
    for (const StepItem& item : items) step_robot(step, item);
  }
  void pose_hull(TypeId /*type*/, const Moment& /*moment*/, const void* state, std::span<Part> parts) const override {
    pose_skeleton(*static_cast<const Robot*>(state), parts);
  }
  float cast_world(Vec3d from, Vec3d to) const override { return physics_.cast(from, to); }

  // The server's alone.

  void step_world(World& world) override {
    // In towers of three, which fall when they are barged or shot.
    for (; crates_to_stack_ > 0; --crates_to_stack_) {
      const int tower = (crates_to_stack_ - 1) / 3, level = (crates_to_stack_ - 1) % 3;
      const Crate crate{on_ring(tower * 0.382, 3 + 0.2 * tower) + Vec3d(up) * (crate_half_m * (2.0 * level + 1))};
      world.spawn(crate_type, &crate);
    }
    std::erase_if(respawn_ticks_, [&](const auto& entry) {
      if (world.moment().tick < entry.second) return false;
      respawn(world, entry.first);
      return true;
    });
    physics_.step(world);
  }

  std::uint8_t apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) override {
    const std::optional<EntityView> target = world.find(hit.target), shooter = world.find(hit.round.entity);
    if (!target) return harmless;
    if (target->type == crate_type) {
      physics_.knock(hit.target, hit.point_in_part, normalised(hit.velocity_mps) * bolt_impulse_ns);
      return harmless;
    }
    const std::uint8_t result = outcome(hit, robot_type, target->state), team = target->as<Robot>().team;
    if (result == harmless || (team != 0 && shooter && shooter->as<Robot>().team == team)) return harmless;
    Robot& robot = *world.edit_as<Robot>(hit.target);
    robot.health = std::max(0, robot.health - damage_to(hit.part_id));
    if (result == destroyed) {
      robot.alive = false;
      robot.velocity_mps = {};
      respawn_ticks_[hit.target] = world.moment().tick + std::lround(respawn_s / world.moment().dt_s);
      ++records_[hit.client].kills;
      ++records_[target->owner].deaths;
    }
    return result;
  }

  // What the harness needs besides.

  std::vector<std::string> vehicles() const override { return {"robot"}; }
  std::vector<std::string> bots() const override { return {"ace"}; }
  std::unique_ptr<Bot> make_bot(std::size_t /*bot*/, Options& options, Random random) const override {
    return make_ace(*this, options, random);
  }
  void seat(World& world, const Player& player) override {
    const Vec3d place = player.spawn.value_or(on_ring(static_cast<double>(player.index) / player.expected, 12));
    const Robot robot{.position = {place.x, place.y, 0}, .team = static_cast<std::uint8_t>(player.team)};
    world.spawn(robot_type, &robot, player.client);
    records_[player.client] = {};
  }
  PlayerRecord player_record(ClientId client) const override {
    return records_.contains(client) ? records_.at(client) : PlayerRecord{};
  }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    if (type != robot_type || !lethal_) return harmless;
    const auto& robot = *static_cast<const Robot*>(state);
    return !robot.alive ? harmless : robot.health > damage_to(hit.part_id) ? wounded : destroyed;
  }

  void describe_scenery(Scenery& scenery) const override {
    scenery.ground.emplace();
    scenery.field_half_size_m = {hall_half_m, hall_half_m, 0};
    for (const Slab& slab : hall_slabs()) {
      if (slab.half_size_m.x == pillar_half_m) scenery.blocks.push_back({{Vec3d(slab.centre)}, slab.half_size_m});
    }
    scenery.looks[robot_type].part_names = bone_names();
    scenery.looks[robot_type].eye = [](const void* state) {
      const auto& robot = *static_cast<const Robot*>(state);
      return Pose{muzzle(robot) - robot.position, robot.gaze()};
    };
    scenery.outcome_names = {"harmless", "wounded", "destroyed"};
  }

 private:
  static void respawn(World& world, EntityId id) {
    const std::optional<EntityView> robot = world.find(id);
    if (!robot) return;
    Random random({world.seed(), id.value(), static_cast<std::uint64_t>(world.moment().tick)});
    world.respawn(id, Robot{.position = on_ring(random.uniform(), 13), .team = robot->as<Robot>().team});
  }

  Description description_ = describe();
  bool lethal_;
  int crates_to_stack_;
  Physics physics_;
  std::map<EntityId, Tick> respawn_ticks_;
  std::map<ClientId, PlayerRecord> records_;
};

}  // namespace

GameMaker maker() {
  return {"warehouse",
          [](const MatchSetup& setup, Options& world) { return std::make_unique<Warehouse>(setup, world); }};
}

}  // namespace warehouse
