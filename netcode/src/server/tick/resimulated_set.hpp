#pragma once

#include "server/connection/connections.hpp"

namespace fairshot::detail {

/// The entities of one resimulation: those whose inputs came late, and the shared bodies that they turn out to touch.
/// The bodies that one client's inputs draw in form a group, which is bounded.
class ResimulatedSet {
 public:
  struct Member {
    Entity* entity;
    Tick first_tick;
    ClientId cause;  ///< Whose late inputs it is run for.
  };

  ResimulatedSet(const MatchContext& context, EntityStore& store, const Connections& connections);

  void clear();
  /// Does nothing for a member.
  void add(Entity& entity, Tick first_tick, ClientId cause);
  /// Adds a shared body from the step after `tick`, unless its group is full. Returns whether its later steps
  /// are run again.
  bool add_body(Entity& body, Tick tick, ClientId cause);
  /// Adds the shared bodies that `entity` reaches at tick `at`, from the step after `tick`.
  void add_bodies_near(const Entity& entity, const void* state, Tick at, Tick tick, ClientId cause);
  /// Whether all its steps after `tick` are run again.
  bool runs_after(const Entity& entity, Tick tick) const { return first_tick_of(entity) <= tick + 1; }
  /// `max_tick` when it is empty.
  Tick first_tick() const { return first_tick_; }

  /// The members that have a step at `tick`, in order of type and slot. Call it before those steps.
  std::span<const Member> start_tick(Tick tick);
  /// After them. A member that is not as it was before draws in the bodies that it reaches, or reached.
  void finish_tick(Tick tick);

 private:
  Tick first_tick_of(const Entity& entity) const {
    return entity.id.slot < first_ticks_.size() ? first_ticks_[entity.id.slot] : max_tick;
  }
  bool contains(const Entity& entity) const { return first_tick_of(entity) != max_tick; }

  const MatchContext& context_;
  EntityStore& store_;
  const Connections& connections_;
  Vector<Member> members_, stepped_;
  Vector<Tick> first_ticks_;  ///< By slot.
  bool is_sorted_ = true;
  Tick first_tick_ = max_tick;
  StateArray former_states_;  ///< Of `stepped_`.
  Vector<ClientId> body_causes_;
  Vector<std::uint16_t> near_;
};

}  // namespace fairshot::detail
