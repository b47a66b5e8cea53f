// The shooting range with crates that sleep, in a world far larger than a client is sent.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <set>

#include "support/range_match.hpp"

namespace fairshot::testing {

enum EstateType : TypeId { pawn_type, crate_type, gate_type };
inline constexpr float pawn_relevance_m = 400, crate_relevance_m = 100, gate_reach_m = 10;

struct Crate {
  Vec3d position, local_position;
  Vec3f velocity;
  EntityId parent;
  std::int32_t dents = 0;
  bool is_open = false;
};

/// A crate is a sphere of 1 m, which slides to a stop. A gate is one that is open while a pawn is within 8 m.
class Estate : public ShootingRange {
 public:
  Estate() {
    described.types[pawn_type].relevance_m = pawn_relevance_m;
    described.types[pawn_type].interaction = Interaction::neighbour;
    for (const char* name : {"crate", "gate"}) {
      EntityType& type = described.types.emplace_back(entity_type<Crate>(
          name,
          {field("position", &Crate::position).as(Role::position),
           field("local", &Crate::local_position).as(Role::local_position),
           field("velocity", &Crate::velocity).as(Role::velocity), field("parent", &Crate::parent).as(Role::parent),
           field("dents", &Crate::dents), field("open", &Crate::is_open)},
          {Part::sphere(0, {}, 1)}));
      type.sleeps = true;
      type.relevance_m = crate_relevance_m;
      type.interaction = Interaction::neighbour;
      type.view_delay_ms = 100;
    }
    described.types[gate_type].reach_m = gate_reach_m;
  }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    if (type == pawn_type) return ShootingRange::step(type, step, items);
    crate_steps += items.size();
    for (const StepItem& item : items) {
      auto& crate = item.as<Crate>();
      crate.position += Vec3d(crate.velocity * step.dt_s);
      crate.velocity = length(crate.velocity) > 0.5F ? crate.velocity * 0.95F : Vec3f{};
      if (type != gate_type || step.reason == Reason::extrapolate) continue;
      crate.is_open = std::ranges::any_of(step.neighbours(item, 8), [&](const EntityView& each) {
        return each.type == pawn_type && length(each.as<Pawn>().position - crate.position) <= 8;
      });
    }
  }
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override {
    if (world.find(hit.target)->type == pawn_type) return ShootingRange::apply_hit(world, hit, judged_state);
    ++world.edit_as<Crate>(hit.target)->dents;
    return 1;
  }

  mutable std::atomic<std::size_t> crate_steps = 0;
};

template <typename Range = Estate>
class EstateMatch : public BasicRangeMatch<Range> {
 public:
  explicit EstateMatch(const ServerConfig& config = {}) : BasicRangeMatch<Range>(config) { this->step_s = 1.0 / 120; }
  ~EstateMatch() {
    EXPECT_EQ(this->server.validate().value_or(Error{}).message, "");
    for (const auto& player : this->players) EXPECT_EQ(player.client.validate().value_or(Error{}).message, "");
  }

  World& world() { return this->server.world(); }
  EntityId put(const Crate& crate, TypeId type = crate_type) { return world().spawn(type, &crate); }
  const Crate& crate(EntityId id) { return world().find(id)->template as<Crate>(); }
  /// On the ground, in a square about the origin.
  std::vector<EntityId> scatter(int count, double half_side_m) {
    std::vector<EntityId> ids;
    ids.reserve(count);
    while (count-- > 0) ids.push_back(put({.position = somewhere(half_side_m)}));
    return ids;
  }
  Vec3d somewhere(double half_side_m) {
    return {this->random.uniform(-half_side_m, half_side_m), this->random.uniform(-half_side_m, half_side_m), 0};
  }
  void move(EntityId pawn, Vec3d position) {
    world().template edit_as<Pawn>(pawn)->position = position;
    world().teleport(pawn);
  }
};

inline Vec3d position_of(const EntityView& entity) {
  return entity.type == pawn_type ? entity.as<Pawn>().position : entity.as<Crate>().position;
}

}  // namespace fairshot::testing
