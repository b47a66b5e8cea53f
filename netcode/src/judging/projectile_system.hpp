#pragma once

#include "fairshot/client.hpp"
#include "judging/hit_scene.hpp"
#include "judging/projectile_batch.hpp"
#include "judging/traced_rounds.hpp"

namespace fairshot::detail {

/// The rounds that fly against one scene: one client's, on either side. The same code predicts hits and awards them.
class ProjectileSystem {
 public:
  explicit ProjectileSystem(const MatchContext& context);

  /// It leaves the muzzle when its own step is flown.
  void queue(const FiredRound& round) { queued_.push_back(round); }
  /// Flies a round through step `tick`, meeting only the static world. One from a later step waits for it.
  void add_in_flight(const FiredRound& round, Tick tick);
  /// The server has reported a hit by this round. It is removed unless it may have gone on.
  void note_hit(const Key& round);
  /// A shield turns out to have stopped a round that had flown on through its victim.
  void note_shielded(const Key& round) { traced_.remove(round); }
  void clear();
  bool idle() const { return queued_.empty() && batch_count_ == 0 && traced_.empty(); }

  void advance(Tick tick, HitScene& scene, ImpactListener& listener);
  /// Appends the rounds at a fraction of the last step.
  void draw(float fraction, Vector<DrawnRound>& drawn) const;

 private:
  ProjectileBatch& batch_for(EntityId shooter, RoundKindId kind);
  void strike_at_once(const FiredRound& round, HitScene& scene, ImpactListener& listener);
  void land(ProjectileBatch& batch, HitScene& scene, ImpactListener& listener);

  const MatchContext& context_;
  Vector<FiredRound> queued_;
  Vector<ProjectileBatch> batches_;  ///< Those past `batch_count_` are empty, and kept for their memory.
  std::size_t batch_count_ = 0;
  ProjectileBatch catching_up_;
  Vector<std::uint32_t> spent_;
  TracedRounds traced_;
};

}  // namespace fairshot::detail
