// Follows rounds that are not plain, one at a time: they bounce, home, burst, swing, or pass through walls and victims.
#pragma once

#include "score/scoring/areas.hpp"

namespace fairshot::harness {

class RoundPaths {
 public:
  RoundPaths(const ScoringRules& rules, const SceneHistory& scenes, const FlightEvents& events)
      : rules_(rules), scenes_(scenes), events_(events) {}

  /// These three are as in `Flights`.
  void launch(const Key& key, const Shot& shot, OpenRound& record);
  void fly_through(Tick tick);
  void drop_all();

 private:
  struct Round {
    OpenRound* record = nullptr;  ///< Null once it has ended.
    const RoundKind* kind = nullptr;
    Key key;
    Shot shot;
    Tick tick = 0;  ///< The step that it is in, at `fraction`.
    double fraction = 0;
    Vec3d position;
    Vec3d from;  ///< As `Hit::from`.
    Vec3f velocity_mps;
    double range_m = 0;  ///< What a ray has left.
    float wall_m = 0;
    int bounces_left = 0;
    bool resting = false;
    std::array<EntityId, 8> victims{};
    std::uint16_t hits = 0;
  };
  /// A straight piece of a path, as far as the wall if it meets one.
  struct Leg {
    Chord chord;
    Vec3d direction;
    bool meets_wall = false;
    Vec3f end_velocity_mps;   ///< Where the chord ends.
    Vec3f step_velocity_mps;  ///< At the end of the step, had nothing been in the way. A hit reports this one.
  };

  void run_step(Round& round);
  void steer(Round& round, const Scene& scene) const;
  Leg next_leg(const Round& round) const;
  void strike_along(Round& round, const Leg& leg, const Scene& scene);
  bool pass_or_bounce(Round& round, Vec3d direction) const;
  void strike_area(Round& round, const Area& area, std::size_t most_hits);
  void note_position(const Round& round) const;
  void end(Round& round, Vec3d burst_centre);

  const ScoringRules& rules_;
  const SceneHistory& scenes_;
  const FlightEvents& events_;
  std::vector<Round> rounds_;
  std::vector<Impact> impacts_;
};

}  // namespace fairshot::harness
