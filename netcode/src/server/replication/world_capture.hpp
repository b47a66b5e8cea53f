#pragma once

#include "server/connection/connections.hpp"
#include "server/replication/relevance_index.hpp"
#include "server/tick/workers.hpp"

namespace fairshot::detail {

/// What all clients' snapshots of one number share: each entity's state as it is sent, and what its priority depends
/// on. A capture takes time only for the active entities.
class WorldCapture {
 public:
  /// One slot, laid out for the loop that ranks it for each client.
  struct Captured {
    Vec3f position, forward;
    float near_m = 1;  ///< Within this distance it is as near as can be.
    float claim = 0;   ///< The type's priority, scaled.
    /// Changes with the entity and its controller. It is `no_key` unless the entity is live, has a position, is
    /// changing, and is neither a shared body nor attached.
    std::uint32_t key = no_key;
    EntityId parent;
    SnapshotNumber rest_since = -1;  ///< The snapshot from which it has been sent as at rest, or -1.
  };
  static constexpr std::uint32_t no_key = UINT32_MAX;

  WorldCapture(const MatchContext& context, EntityStore& store, const Connections& connections, const Workers& workers);

  /// A second call for one number adds only the entities that are new, since clients may have the others as baselines.
  void capture(SnapshotNumber number);
  SnapshotNumber number() const { return number_; }
  /// Differs between any two captures.
  std::uint32_t serial() const { return serial_; }
  std::span<const Captured> slots() const { return slots_; }
  const RelevanceIndex& relevance() const { return relevance_; }
  /// The greatest that a type has.
  float greatest_claim() const { return greatest_claim_; }
  std::size_t active_count() const { return active_count_; }

 private:
  struct Lapse {
    EntityId id;
    SnapshotNumber number;
  };

  /// Returns whether the relevance index must hear of it. Jobs may call it for different entities that do not sleep.
  bool capture(Entity& entity);
  void index(const Entity& entity);
  /// Returns whether the clients that have it at rest must hear of it.
  bool add_state(Entity& entity, Posed now, Captured& captured);
  void shrink_lapsed();

  const MatchContext& context_;
  EntityStore& store_;
  const Connections& connections_;
  const Workers& workers_;
  float greatest_claim_;
  double claim_scale_;
  SnapshotNumber number_ = -1;
  bool is_repeat_ = false;
  std::uint32_t serial_ = 0;
  std::size_t active_count_ = 0;
  Vector<Captured> slots_;
  Vector<Entity*> listed_;
  Vector<Vector<const Entity*>> to_index_;  ///< By share.
  RelevanceIndex relevance_;
  SlidingArray<Lapse> lapses_;  ///< Of sleepers whose earlier states a client may still use. Oldest first.
};

}  // namespace fairshot::detail
