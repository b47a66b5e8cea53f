#pragma once

#include "server/world/entity_store.hpp"

namespace fairshot::detail {

/// Where entities were before they jumped further than their view bound, by a teleport, an edit, a step or a late
/// input. Clients go on drawing them there for a while, and a round that is refused there must be counted.
class JumpLog {
 public:
  struct Jump {
    const Entity* entity;
    Tick tick;
    Vec3d from, stride_m;  ///< Its position at the tick before, and how far it then moved in a tick.

    /// Holds what a client that has not heard of the jump can draw at a later tick.
    TargetBound bound_at(Tick later) const;
  };

  explicit JumpLog(const MatchContext& context)
      : context_(context), motions_(context.memory), jumps_(with_room<Jump>(16, context.memory)) {}

  /// Once a tick, before its rounds are judged.
  void update(const EntityStore& store);
  std::span<const Jump> recent() const { return jumps_; }

 private:
  struct Motion {
    Vec3d position, stride_m;
    bool could_be_hit = false;
    bool has_jumped = false;
  };

  void follow(const Entity& entity, Tick tick);

  const MatchContext& context_;
  Vector<Motion> motions_;  ///< By slot, at the last update.
  Vector<Jump> jumps_;
};

}  // namespace fairshot::detail
