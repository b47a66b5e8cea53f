#pragma once

#include "fairshot/history.hpp"
#include "history/target_scene.hpp"

namespace fairshot::detail {

/// The bodies that a `History` has recorded. As on a server, each has a slot with a `PoseHistory`, and the slot of a
/// body that has gone is given to the next new one. So memory follows the fullest tick, however many bodies come and
/// go.
class BodyStore {
 public:
  struct Target {
    BodyId id;
    std::uint32_t slot;
  };
  /// The bodies of one step, in order of id. Their bounds are kept, because every query reads all of them.
  struct Step {
    explicit Step(Memory memory) : targets(memory), bounds(memory), parts(memory) {}

    Vector<Target> targets;
    Vector<TargetBound> bounds;
    Vector<Part> parts;  ///< Of the articulated bodies, whose states point here.
  };

  BodyStore(std::size_t ticks, Memory memory);

  /// The parts must be valid.
  HullId add_hull(std::span<const Part> parts);
  std::size_t hull_count() const { return hulls_.size(); }

  /// The bodies must be valid and in order of id. The tick must be the first, be held, or follow the newest.
  void record(Tick tick, std::span<const Body* const> bodies);
  void clear() { first_ = 0, newest_ = furthest_ = -1; }
  bool empty() const { return newest_ < first_; }
  /// The ring has one step more than can be asked about, which is what the oldest moves from.
  Tick oldest() const { return std::max(first_, furthest_ - static_cast<Tick>(steps_.size()) + 2); }
  Tick newest() const { return newest_; }
  bool holds(Tick tick) const { return tick >= oldest() && tick <= newest_; }

  const Step& step(Tick tick) const {
    assert(holds(tick));
    return steps_[place(tick)];
  }
  /// The target must be one of that step's.
  Pose pose(const Target& target, Instant when) const { return motion(target, when.tick).pose(when.fraction); }
  MovingHull hull(const Target& target, Tick tick) const;

 private:
  struct State {
    Pose pose;
    std::span<const Part> parts;  ///< Empty for a rigid body.
    HullId hull;
    bool parts_move;  ///< They are the same parts as a tick before.
  };
  struct StateReader {
    static const State& of(const void* state) { return *static_cast<const State*>(state); }
    static const Pose& pose(const void* state) { return of(state).pose; }
    static const Vec3d& position(const void* state) { return of(state).pose.position; }
  };
  struct RigidHull {
    Vector<Part> parts;
    float radius_m;
  };
  static constexpr std::uint32_t no_slot = ~std::uint32_t{0};
  static constexpr StateReader reader{};

  std::size_t place(Tick tick) const { return static_cast<std::size_t>(tick - first_) % steps_.size(); }
  StepMotion<StateReader> motion(const Target& target, Tick tick) const {
    return {reader, slots_[target.slot].at(tick - 1), slots_[target.slot].at(tick)};
  }
  void keep_slots(std::span<const Target> earlier, std::span<const Body* const> bodies, Step& step);
  std::uint32_t free_slot(std::uint32_t from);
  TargetBound record_body(const Body& body, PoseHistory& history, bool moves, Vector<Part>& parts) const;

  Vector<RigidHull> hulls_;
  Vector<PoseHistory> slots_;
  Vector<std::uint8_t> slot_is_kept_;  ///< In the tick that is being recorded.
  Vector<Step> steps_;
  Tick first_ = 0, newest_ = -1;
  Tick furthest_ = -1;  ///< The newest tick that the ring ever had, which decides what it has overwritten.
};

}  // namespace fairshot::detail
