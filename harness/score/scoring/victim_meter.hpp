// What one client's screen shows of those who hit it: `unseen_hits` and `felt_behind_cover`.
#pragma once

#include "score/scoring/drawn_tick.hpp"
#include "score/scoring/round_record.hpp"
#include "score/scoring/scene.hpp"

namespace fairshot::harness {

class VictimMeter {
 public:
  explicit VictimMeter(const ScoringRules& rules) : rules_(rules) {}

  /// Fills in where the client looked from and whom it had in sight. `drawn` holds the living entities of `step`.
  void look(const Scene& step, ClientId client, DrawnTick& drawn);
  /// A frame at `fraction` of `step`, with the hits that it reports.
  void add_frame(const Scene& step, float fraction, double now_s, std::span<const HitEvent> hits);

  /// The client's clock went back to `tick`. What it saw in later ticks, it saw before this one.
  void abandon_from(Tick tick);

  /// Follows a registered hit on this client. It writes to
  /// `round.victim`, so the round must stay until that is no longer `watched`.
  void watch(RoundRecord& round);
  /// Stops waiting for the client to hear of hits up to `tick`.
  void give_up_through(Tick tick);
  /// The client has left, so nothing more will be known.
  void close();
  bool is_closed() const { return closed_; }

 private:
  struct Watch {
    RoundRecord* round;
    std::optional<double> learned_s;
  };
  struct Sighted {
    EntityId id;
    Tick tick = 0;
  };

  bool saw_since(EntityId id, Tick tick) const;
  void note_sighted(EntityId id, Tick tick);
  void look_for_shooters(const Scene& step);
  void learn(RoundRecord& round, const Scene& step, float fraction) const;

  const ScoringRules& rules_;
  std::optional<Vec3d> eye_;  ///< It stays where it was when the client has no entity.
  std::vector<Sighted> sighted_by_slot_;
  std::vector<Watch> watches_;
  std::vector<EntityId> looked_for_;
  bool closed_ = false;
};

}  // namespace fairshot::harness
