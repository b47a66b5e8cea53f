// How fair a live match is to each player. Whatever has `reported` or `seen` in its name is the client's own word. It
// can be false, so the server only counts it, and never acts on it.
#pragma once

#include <array>

#include "fairshot/basics.hpp"

namespace fairshot {

/// Why the server's verdict on a round differs from what its shooter reported.
enum class Disagreement : std::uint8_t {
  none,
  input_lost,       ///< The input that fired the round did not arrive in time.
  not_fired,        ///< The input was applied, but the weapon did not fire.
  late_round,       ///< The round failed a check on its shooter.
  shooter_dead,     ///< The shooter was already dead.
  target_dead,      ///< The target was already dead, removed or teleported.
  victim_covered,   ///< The victim had reached cover.
  victim_defended,  ///< The victim's shield was up.
  view_guessed,     ///< The server never learned what the client drew at the impact.
  clamped,          ///< The view was too old or too far from the truth.
  unexplained,      ///< The server knows of no reason. The two sides' rounds or poses differed, or the report is false.
};
inline constexpr std::array<std::string_view, 11> disagreement_names = {
    "none",           "input_lost",      "not_fired",    "late_round", "shooter_dead", "target_dead",
    "victim_covered", "victim_defended", "view_guessed", "clamped",    "unexplained"};

/// A round that the server awarded or refused a hit, or that its shooter reported as a hit. A round that can have
/// several victims makes one for each.
struct ContestedHit {
  Key round;
  RoundKindId kind = 0;
  ClientId client = no_client;
  Tick tick = 0;              ///< The step of the impact.
  EntityId registered;        ///< The target that the server awarded, if any.
  EntityId refused;           ///< A target that the round touched in the shooter's view, and that the server spared.
  EntityId seen;              ///< The target that the client says that it saw hit, if any.
  std::uint16_t part_id = 0;  ///< This and the next three are about the registered hit.
  std::uint8_t outcome = 0;
  bool behind_cover = false;
  float ghost_m = 0;             ///< From the point hit to the same point on the victim's true pose.
  bool reported = false;         ///< If false, no report came, and `seen` and `cause` say nothing.
  bool overkill = false;         ///< It was seen to hit a target that the same client had already killed.
  bool on_scenery = false;       ///< The registered target is cover that nobody controls.
  bool several_victims = false;  ///< Its kind of round can hit several targets.
  Disagreement cause = Disagreement::none;
};

/// Hits that the server found in a shooter's view, and did not award.
struct Refusals {
  std::uint64_t distance = 0;  ///< The point hit was further from the truth than the view bound.
  std::uint64_t cover = 0;     ///< The victim had reached cover.
  std::uint64_t dead = 0;      ///< The victim had died since.
  std::uint64_t unseen = 0;    ///< The shooter could not have hit from where the victim was shown it.
  std::uint64_t late = 0;      ///< It came too late. This also counts whole rounds, which were never flown.
  std::uint64_t defence = 0;   ///< The victim's shield was up.
};

/// What one client says of its own hits, compared with the server's verdicts.
struct ReportedHits {
  std::uint64_t contested = 0;  ///< Seen or registered, without overkill and agreed hits on scenery.
  std::uint64_t agreed = 0;     ///< Divide by `contested` for the agreement.
  std::uint64_t overkill = 0;
  std::uint64_t unreported = 0;  ///< Registered hits about which no report came. They are not in `contested`.
  std::array<std::uint64_t, 11> disagreements{};  ///< By `Disagreement`.
};

/// What may show that a player cheats.
struct CheatEvidence {
  std::uint64_t violations = 0;     ///< The sum of its `Violations`. An honest client has none.
  std::uint64_t false_reports = 0;  ///< Reports of hits that were malformed or impossible. An honest client has none.
  /// Inputs that took effect over 100 ms late, and the rounds that those fired. A bad link makes the same share of both
  /// late. A lag switch makes a far greater share of the rounds late.
  std::uint64_t held_inputs = 0, held_rounds = 0;
};

/// Totals for one seat as a shooter, since its client was added.
struct PlayerFairness {
  std::uint64_t rounds = 0, hits = 0;
  std::uint64_t hits_behind_cover = 0;
  float ghost_mean_m = 0, ghost_p95_m = 0, ghost_max_m = 0;  ///< Of its hits. The percentile is accurate to 5%.
  Refusals refusals;
  ReportedHits reported;
  CheatEvidence evidence;
};

}  // namespace fairshot
