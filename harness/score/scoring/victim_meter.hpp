// What one client's screen shows of those who hit it: `unseen_hits` and `felt_behind_cover`.
#pragma once

#include "score/scoring/drawn_tick.hpp"
#include "score/scoring/interest.hpp"
#include "score/scoring/round_record.hpp"

namespace fairshot::harness {

class VictimMeter {
 public:
  VictimMeter(const ScoringRules& rules, const Interest& interest) : rules_(rules), interest_(interest) {}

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
  /// The newest ticks at which an entity with a hull was drawn, and was drawn in sight.
  struct Sighted {
    EntityId id;
    Tick drawn = std::numeric_limits<Tick>::min(), in_sight = std::numeric_limits<Tick>::min();
  };

  Sighted sighted(EntityId id) const;
  void note_drawn(EntityId id, Tick tick, bool in_sight);
  /// Adds what the screen has shown of the round's shooter since `tick` to what its victim knows.
  void recall_shooter(RoundRecord& round, Tick tick) const;
  void look_for_shooters(const Scene& step);
  void learn(RoundRecord& round, const Scene& step, float fraction) const;

  const ScoringRules& rules_;
  const Interest& interest_;
  ClientId client_ = no_client;
  std::optional<Vec3d> eye_;  ///< It stays where it was when the client has no entity.
  SlotMap<Sighted> sighted_by_slot_;
  std::vector<Watch> watches_;
  std::vector<EntityId> looked_for_;
  bool closed_ = false;
};

}  // namespace fairshot::harness
