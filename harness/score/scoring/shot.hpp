// The scorer's verdict on one round.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace fairshot::harness {

/// Why a contested round was unfair. Each has exactly one cause.
enum class Cause : std::uint8_t {
  input_lost,
  not_fired,
  server_only,
  muzzle_mismatch,
  late_round,
  shooter_dead,
  target_dead,
  view_guessed,
  clamped,
  victim_covered,
  view_error,
  graze,
  repeated,
  unseen_shooter,
  behind_cover,
  ghost_too_far,
  victim_defended,
  through_defence,
  shield_mismatch,
  unmatched,
  unexplained,
};

struct CauseText {
  std::string_view name, explanation;
};

/// In the order of `Cause`.
inline constexpr std::array<CauseText, static_cast<std::size_t>(Cause::unexplained) + 1> cause_texts = {{
    {"input_lost", "the input that fired the round did not reach the server in time"},
    {"not_fired", "the server applied the input, but its weapon did not fire"},
    {"server_only", "the server fired a round that the client did not"},
    {"muzzle_mismatch", "the server's round left from another place, or in another direction"},
    {"late_round", "the server refused a round that came too late to be fair to its victim"},
    {"shooter_dead", "the shooter was already dead on the server"},
    {"target_dead", "the target was already dead, gone or elsewhere on the server"},
    {"view_guessed", "the server never learned what the client drew at the impact"},
    {"clamped", "the view was too old or too far from the truth, so the server moved it"},
    {"victim_covered", "the server spared a victim who had truly reached cover"},
    {"view_error", "the server judged a pose other than the one drawn"},
    {"graze", "both sides had the same round and pose to 0.2 mm, and the round skimmed an edge"},
    {"repeated", "one side fired or registered the round more than once"},
    {"unseen_shooter", "the victim's screen never showed the shooter, which had a clear line or was never sent"},
    {"behind_cover", "both sides agree on a hit, but the victim was truly behind cover"},
    {"ghost_too_far", "both sides agree on a hit, but it lay further from the victim than is fair"},
    {"victim_defended", "the server spared a victim whose shield was truly up, though the shooter saw it down"},
    {"through_defence", "both sides agree on a hit, but the victim's shield was truly in the way"},
    {"shield_mismatch", "both sides agree on the victim, but only one has the round strike its shield"},
    {"unmatched", "only one side's log has the round"},
    {"unexplained", "the two sides disagree, and nothing that was recorded says why"},
}};

/// What a round struck first, in one of the three worlds. Every member is empty for a miss.
struct ShotStrike {
  std::string_view target, part;
  std::string_view outcome;  ///< Penetration, ricochet, kill: the game gives the meanings.
};

/// One row of shots.csv: a round, or one victim of a round that can have several. Its text is borrowed, and lives only
/// as long as the call that passes it.
struct ShotRow {
  std::uint64_t seed = 0;
  std::string_view shooter;  ///< The entity's id.
  std::uint64_t round = 0;
  std::int64_t fire_tick = 0;
  int client = 0;  ///< A place in `SeedTally::clients`.
  std::string_view group, weapon;

  bool client_fired = true, server_fired = true;
  ShotStrike seen, registered, truth;
  std::optional<double> ghost_m;       ///< For a registered hit.
  std::optional<bool> behind_cover;    ///< For a registered hit.
  std::optional<bool> victim_covered;  ///< For a contested round: the seen or registered victim was truly covered.
  std::optional<double> confirm_ms;    ///< For an agreed hit.
  double fair_distance_m = 1;
  std::optional<Cause> cause;          ///< For an unfair round.
  std::optional<bool> overkill;        ///< Absent if nobody checked.
  std::optional<bool> unseen_shooter;  ///< For a registered hit on a player, with a clear line or by an unsent shooter.
  std::optional<bool> felt_behind_cover;  ///< For a registered hit of which its victim learned.
  std::optional<bool> through_defence;    ///< For a registered hit on a type that has a shield.
  bool several_victims = false;           ///< The round has a row for each of its victims.
  bool is_further_victim = false;         ///< An earlier row has counted the round.
  bool on_scenery = false;                ///< The target is cover that nobody controls.

  // Only a row from another engine's logs has these otherwise.
  bool truth_known = true, ghosts_known = true;
  std::optional<bool> unmatched;  ///< Only one side logged it.

  bool is_overkill() const { return registered.target.empty() && !seen.target.empty() && overkill == true; }
  /// A shot that both sides put into a door is a miss, as one into a wall is. Counting it would reward bad aim.
  bool stopped_by_scenery() const { return on_scenery && agrees(); }
  bool contested() const {
    return (!registered.target.empty() || !seen.target.empty()) && !is_overkill() && !stopped_by_scenery();
  }
  bool agrees() const { return seen.target == registered.target; }
  /// What makes an agreed hit unfair to its victim, if anything.
  std::optional<Cause> victim_cause() const {
    if (unseen_shooter == true) return Cause::unseen_shooter;
    if (behind_cover == true) return Cause::behind_cover;
    if (through_defence == true) return Cause::through_defence;
    if (ghost_m > fair_distance_m) return Cause::ghost_too_far;
    return std::nullopt;
  }
};

}  // namespace fairshot::harness
