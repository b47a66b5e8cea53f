#pragma once

#include "fairshot/client.hpp"
#include "judging/area_strike.hpp"

namespace fairshot::detail {

/// The rounds whose kinds are not plain. Each is followed alone, one straight leg at a time, through its victims, walls
/// and bounces to its burst. Plain rounds fly in batches, which is much faster.
class TracedRounds {
 public:
  explicit TracedRounds(const MatchContext& context);

  bool empty() const { return flying_.empty() && drawn_legs_.empty(); }
  /// The scene must have selected the round's step, of which `fraction` is the instant.
  void strike_at_once(const FiredRound& fired, float fraction, HitScene& scene, ImpactListener& listener);
  /// It starts to fly in the next `advance`. Steps before that one meet only the static world.
  void add(const FiredRound& fired) { flying_.emplace_back(fired); }
  /// The scene must have selected `tick`.
  void advance(Tick tick, HitScene& scene, ImpactListener& listener);
  /// The server has reported a hit by this round. It is removed unless it may have gone on.
  void note_hit(const Key& round);
  void remove(const Key& round);
  void clear() { flying_.clear(), drawn_legs_.clear(); }
  void draw(float fraction, Vector<DrawnRound>& drawn) const;

 private:
  struct Round {
    explicit Round(const FiredRound& shot)
        : fired(shot),
          position(shot.origin),
          velocity_mps(shot.velocity_mps),
          tick(shot.key.tick),
          fraction(shot.fraction),
          from(shot.origin),
          approach{shot.origin} {}

    FiredRound fired;
    Vec3d position;
    Vec3f velocity_mps;
    Tick tick;       ///< The step that it flies next.
    float fraction;  ///< Of that step, at which it is at `position`.
    Vec3d from;      ///< For `Hit::from`.
    Approach approach;
    double range_m = 0;  ///< What is left of a ray's.
    float wall_m = 0;
    std::uint8_t bounces = 0, victim_count = 0, passed_count = 0;
    bool is_resting = false, has_ended = false;
    /// Its victims, and then those that it was not allowed to hit.
    std::array<EntityId, std::size_t{2} * max_round_victims> passed;
  };
  /// From the round's position to the end of its step or range, as if there were no walls.
  struct Leg {
    Vec3d from, to;
    Vec3f velocity_from, velocity_to;
    float fraction_from = 0, fraction_to = 1;
    float reach = 1;  ///< The share of it before a wall.

    Vec3d point(float share) const { return lerp(from, to, double{share}); }
    Vec3f velocity_mps(float share) const { return lerp(velocity_from, velocity_to, share); }
    float fraction(float share) const { return fraction_from + (fraction_to - fraction_from) * share; }
    Vec3d direction() const { return normalised(to - from); }
  };
  struct DrawnLeg {
    Key key;
    RoundKindId kind;
    Leg leg;
    float flown_share;
  };
  /// Without a listener, a round meets only the static world.
  struct Surroundings {
    HitScene& scene;
    ImpactListener* listener;
  };

  const RoundKind& kind_of(const Round& round) const { return context_.description.rounds[round.fired.kind]; }
  void fly_step(Round& round, const Surroundings& around);
  void steer(Round& round, HitScene& scene) const;
  Leg next_leg(const Round& round) const;
  void trace(Round& round, const Surroundings& around);
  /// Returns the share of the leg at which a victim ends the round, if one does.
  std::optional<float> hit_victims(Round& round, const Leg& leg, const Surroundings& around);
  /// Puts the round at the start of its next leg. False if the wall ends it.
  bool meet_wall(Round& round, const Leg& leg) const;
  static Hit hit_by(const Round& round);
  void end_on(Round& round, const Leg& leg, float share, const Surroundings& around);
  void end(Round& round, Vec3d centre, float fraction, const Surroundings& around);

  const MatchContext& context_;
  AreaStrike areas_;
  Vector<Round> flying_;
  Vector<DrawnLeg> drawn_legs_;  ///< Of the last step.
};

}  // namespace fairshot::detail
