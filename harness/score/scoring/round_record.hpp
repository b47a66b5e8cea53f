// All that the scorer gathers about one round, and how it finds the cause of a disagreement.
#pragma once

#include <list>
#include <memory_resource>
#include <set>

#include "fairshot/server.hpp"
#include "score/scoring/impact.hpp"
#include "score/scoring/shot.hpp"
#include "score/scoring/spawns.hpp"

namespace fairshot::harness {

struct Firing;
struct Outlook;

/// A hit as the shooter saw it, or as the server registered it.
struct Strike {
  EntityId target;
  std::uint16_t part_id = 0;
  std::uint8_t outcome = 0;
  Tick tick = 0;
  float fraction = 0;
  Vec3f velocity_mps;
  Vec3d point, point_in_part;
  Pose target_pose;
  std::optional<Vec3d> from;  ///< As in `Impact`.
  bool is_direct = true;      ///< Not by a blast or a swing.

  // Known once `tick` is final.
  bool measured = false;
  bool covered = false;
  bool on_shield = false;
  bool on_scenery = false;       ///< The target is cover that nobody controls.
  std::optional<bool> defended;  ///< The victim's true shield was in the way. Absent if its type has none.
  bool target_ended = false;     ///< It was truly dead or gone, or had just jumped.
  bool shooter_ended = false;    ///< Truly dead or gone.
  std::optional<double> ghost_m;

  double ticks() const { return static_cast<double>(tick - 1) + fraction; }
  /// The lines along which cover would have stopped it, in `scene` at `at_fraction`.
  Outlook lines_of_fire(const ScoringRules& rules, const Firing& round, const Scene& scene, double at_fraction) const;
};

struct SeenStrike : Strike {
  double shown_s = 0;          ///< When the impact was on the screen.
  std::uint8_t teleports = 0;  ///< Of the target as drawn.
  Part part;
  Touch touch;
  double margin_m = 0;  ///< As in `Impact`.
};

struct RegisteredStrike : Strike {
  /// How far the point hit lay from the same point of the pose that the client drew. Absent if it drew none.
  std::optional<double> off_view_m;
  bool fired_in_sight = false;  ///< The line between the two was truly clear at the firing.
  bool shooter_has_hull = false;
  std::optional<std::uint8_t> true_teleports;  ///< Of the target that it met.
};

/// What the screen of a registered hit's victim showed. What is absent is not known.
struct VictimView {
  bool watched = false;  ///< More may yet be learned.
  std::optional<bool> saw_shooter;
  /// The screen drew the shooter, in sight or not, or else the game chose to hide it.
  std::optional<bool> knew_shooter;
  std::optional<bool> felt_covered;
  std::uint8_t teleports_on_learning = 0;

  void end_watch() {
    watched = false;
    saw_shooter = saw_shooter.has_value();
    knew_shooter = knew_shooter.has_value();
  }
};

/// What all the victims of a round have in common.
struct Firing {
  Key key;
  RoundKindId kind = 0;
  bool repeated = false;
  bool abandoned = false;      ///< The client fired it in ticks that it gave up when its clock went back.
  bool shooter_ended = false;  ///< The author was truly dead or gone at its tick.
  /// Above 0 if another round has its key, as the client played that tick more than once. The server's round is the
  /// other.
  std::uint32_t duplicate = 0;
  Author author;
  std::optional<Shot> client_shot, server_shot;

  /// `Key::number`, made unique among one shooter's rounds.
  std::uint64_t number() const { return key.number() + (std::uint64_t{duplicate} << 40); }
};

/// A round, or one victim of a round that can have several. It becomes one row.
struct RoundRecord : Firing {
  EntityId only_target;  ///< Set if the record is about that one victim.
  EntityId true_target;
  std::optional<double> confirmed_s;
  std::optional<SeenStrike> seen;
  std::optional<RegisteredStrike> registered;
  VictimView victim;
  std::optional<Tick> overkill_known_at;  ///< While that waits for a tick to be final.
  bool overkill = false;

  bool is_measured() const {
    return (!seen || seen->measured) && (!registered || registered->measured) && !overkill_known_at;
  }
  bool agreed_hit() const { return seen && registered && seen->target == registered->target; }
  /// There must be a strike. If the two sides differ, this is where they parted.
  bool seen_first() const { return seen && (!registered || seen->ticks() <= registered->ticks()); }
  const Strike& first_strike() const { return seen_first() ? static_cast<const Strike&>(*seen) : *registered; }
};

/// A round that has no verdict yet.
struct OpenRound : RoundRecord {
  explicit OpenRound(std::pmr::memory_resource* memory) : victims(memory), seen_path(memory) {}

  /// The record that takes what happens to `target`: this one, unless the round can have several victims.
  RoundRecord& record_for(EntityId target);
  /// Call it after changing the `Firing`.
  void tell_victims();

  bool has_several_victims = false;
  bool seen_flying = false;
  bool truth_launched = false, truth_flying = false;
  std::pmr::list<RoundRecord> victims;
  std::pmr::vector<Waypoint> seen_path;  ///< Empty for a plain round.
};

/// What the server owned up to about one client. It explains a disagreement, and never excuses one.
class ServerNotes {
 public:
  explicit ServerNotes(std::pmr::memory_resource* memory) : guessed_(memory), clamps_(memory) {}

  void add_guessed(Tick tick) { guessed_.insert(tick); }
  void add(const Clamp& clamp) { clamps_.emplace(clamp.tick, clamp.target, clamp.cause); }
  void forget_before(Tick tick);

  bool guessed(Tick tick) const { return guessed_.contains(tick); }
  bool refused_as_late(const Key& round) const {
    return clamps_.contains({round.tick, round.entity, Clamp::Cause::late});
  }
  /// At either end of the strike's step, or at the tick that fired a ray back into it.
  bool clamped(const Strike& strike, Clamp::Cause cause) const;

 private:
  std::pmr::set<Tick> guessed_;
  std::pmr::set<std::tuple<Tick, EntityId, Clamp::Cause>> clamps_;
};

/// How far apart the two sides' rounds had drifted by the strike. Both must have fired.
double drift_m(const RoundRecord& round, const Strike& strike, int tick_hz, bool is_instant);

/// Why the seen and registered targets of a round differ.
Cause cause_of_disagreement(const RoundRecord& round, const ServerNotes& notes, const Settings& settings,
                            bool is_instant);

}  // namespace fairshot::harness
