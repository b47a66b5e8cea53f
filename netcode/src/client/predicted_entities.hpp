#pragma once

#include "client/input_history.hpp"
#include "client/replicas.hpp"
#include "match/interactions.hpp"

namespace fairshot::detail {

/// Steps the client's predicted set. Where entities can interact, a correction to one replays them all together.
class PredictedEntities final : private KnownWorld {
 public:
  PredictedEntities(const MatchContext& context, Replicas& replicas, const InputHistory& inputs, ClientId client);
  virtual ~PredictedEntities() = default;

  /// Takes back the spawns up to `tick` that the server has not confirmed.
  void cancel_spawns_through(Tick tick);
  /// Reconciles the set and runs `tick`, whose rounds and effects it appends. Returns how many of the entities that the
  /// client controls had to be corrected.
  int step(Tick tick, Vector<FiredRound>& rounds, Vector<KeyedEffect>& effects);
  void set_clock_back(Tick tick);

  /// Of the states after the last step.
  Checksums checksums() const { return checksums_; }
  CorrectionLog& corrections() { return corrections_; }
  const CorrectionLog& corrections() const { return corrections_; }

 private:
  struct Found {
    EntityId id;
    float radius_m;
    Vec3d position;

    bool may_be_within(Vec3d centre, double distance_m) const {
      constexpr double rounding_room_m = 0.001;
      return is_within(position, centre, distance_m + radius_m + rounding_room_m);
    }
  };

  /// Brings every started prediction up to `tick`.
  void replay_through(Tick tick);
  void run(InteractingStep& step);
  Prediction* stepped(EntityId id, Tick tick) const;
  void spawn(const StepActions::Spawn& spawn, Tick tick);
  void list_near(EntityId reader, Tick tick, Vec3d centre, float radius_m, Vector<EntityId>& near) override;
  std::optional<EntityView> read(EntityId reader, EntityId id, Tick tick, void* scratch) override;

  const MatchContext& context_;
  Replicas& replicas_;
  const InputHistory& inputs_;
  ClientId client_;
  InputState controls_;
  Interactions interactions_;
  CorrectionLog corrections_;
  struct Search {
    Tick tick = -1;
    Vec3d centre;
    double radius_m = 0;
  } searched_;
  Vector<std::uint16_t> slots_;
  Vector<Found> found_;  ///< By that search.
  Vector<StepItem> items_;
  Vector<FiredRound> replayed_rounds_;
  Vector<KeyedEffect> replayed_effects_;
  Checksums checksums_;
};

}  // namespace fairshot::detail
