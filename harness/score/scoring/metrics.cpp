// The one definition of each metric.
#include <algorithm>

#include "score/scoring/tally.hpp"

namespace fairshot::harness {
namespace {

using MetricValue = std::optional<double>;

MetricValue scaled_ratio(std::uint64_t above, std::uint64_t below, double scale = 1) {
  if (below == 0) return std::nullopt;
  return scale * static_cast<double>(above) / static_cast<double>(below);
}

template <auto above, auto below>
MetricValue shot_share(const Tally& tally) {
  return scaled_ratio(tally.shots.*above, tally.shots.*below);
}

/// Absent, and not 0, where nothing was checked.
MetricValue checked_count(std::uint64_t count, std::uint64_t checked) {
  return checked == 0 ? MetricValue() : static_cast<double>(count);
}

/// Only a played match has these, and a shot log does not.
template <auto count>
MetricValue seat_count(const Tally& tally) {
  return checked_count(tally.*count, tally.seats);
}

MetricValue score_of(const Tally& tally) {
  if (tally.shots.missing_ghosts != 0) return std::nullopt;
  return scaled_ratio(tally.shots.fair, tally.shots.contested, 100);
}

template <auto fair>
MetricValue rescored(const Tally& tally) {
  if (tally.shots.missing_ghosts != 0) return std::nullopt;
  return scaled_ratio(tally.shots.*fair, tally.shots.rescored, 100);
}

MetricValue hit_parity_of(const Tally& tally) {
  const MetricValue here = scaled_ratio(tally.shots.registered_hits, tally.shots.client_rounds);
  const MetricValue perfect = scaled_ratio(tally.perfect_link_hits, tally.perfect_link_rounds);
  if (!here || !perfect || *perfect == 0) return std::nullopt;
  return *here / *perfect;
}

template <auto count, auto ahead_us, auto behind_us>
MetricValue mean_lead_ms(const Tally& tally) {
  if (tally.*count == 0) return std::nullopt;
  return *scaled_ratio(tally.*ahead_us, tally.*count, 1e-3) - *scaled_ratio(tally.*behind_us, tally.*count, 1e-3);
}

const Histogram& histogram_in(const Tally& tally, Histogram Tally::*member) { return tally.*member; }
const Histogram& histogram_in(const Tally& tally, Histogram ShotTally::*member) { return tally.shots.*member; }

template <auto member, int percent>
constexpr Metric percentile(std::string_view name, std::string_view unit, int decimals, std::string_view explanation) {
  return {name,
          unit,
          Better::lower,
          decimals,
          explanation,
          [](const Tally& tally) { return histogram_in(tally, member).percentile(percent / 100.0); },
          [](const Tally& tally) -> const Histogram& { return histogram_in(tally, member); },
          percent / 100.0};
}

constexpr double kbps_per_byte_per_us = 8000, us_per_min = 60e6;

constexpr auto all_metrics = std::to_array<Metric>({
    {"score", "points", Better::higher, 2,
     "Of 100 contested rounds, how many were registered as the shooter saw them, within the fair distance of the "
     "victim's true pose, not behind cover, and from a shooter that the victim could see.",
     score_of},
    {"score_quarter", "points", Better::higher, 2, "The score at a quarter of the fair distance.",
     rescored<&ShotTally::fair_at_quarter>},
    {"score_half", "points", Better::higher, 2, "The score at half of the fair distance.",
     rescored<&ShotTally::fair_at_half>},
    {"score_double", "points", Better::higher, 2, "The score at twice the fair distance.",
     rescored<&ShotTally::fair_at_double>},
    {"agreement", "share", Better::higher, 4,
     "Contested rounds whose registered target is the one struck on the shooter's screen.",
     shot_share<&ShotTally::agreed, &ShotTally::contested>},
    {"true_agreement", "share", Better::higher, 4,
     "Rounds whose registered target is the one struck among true poses, of those where either names a target: the "
     "victim's side.",
     shot_share<&ShotTally::true_agreed, &ShotTally::true_contested>},
    percentile<&ShotTally::ghost_m, 95>(
        "ghost_p95_m", "m", 3,
        "How far the point hit lay from the same point on the victim's true pose. 95th percentile of registered hits."),
    {"behind_cover", "share", Better::lower, 4, "Registered hits on a victim who was truly behind cover.",
     shot_share<&ShotTally::behind_cover, &ShotTally::cover_checked>},
    {"through_defence", "share", Better::lower, 4,
     "Of the registered hits on those who can raise a shield, the ones that a true shield should have stopped.",
     shot_share<&ShotTally::through_defence, &ShotTally::defence_checked>},
    {"felt_behind_cover", "share", Better::lower, 4,
     "Hits of which the victim learned while, on its own screen, all of it was in cover from the muzzle.",
     shot_share<&ShotTally::felt_behind_cover, &ShotTally::felt_hits>},
    {"unseen_hits", "share", Better::lower, 4,
     "Hits whose shooter had a clear line but was never drawn in the victim's line of sight, or was never sent to the "
     "victim.",
     shot_share<&ShotTally::unseen_hits, &ShotTally::sight_checked>},
    {"uncovered_agreement", "share", Better::higher, 4,
     "Agreement over the contested rounds whose victim was not truly behind cover.",
     shot_share<&ShotTally::uncovered_agreed, &ShotTally::uncovered_contested>},
    {"part_agreement", "share", Better::higher, 4, "Agreed hits that were registered on the part that was seen hit.",
     shot_share<&ShotTally::parts_agreed, &ShotTally::parts_compared>},
    {"outcome_agreement", "share", Better::higher, 4,
     "Agreed hits whose outcome (penetration, ricochet, kill) is the one that the seen hit would have had.",
     shot_share<&ShotTally::outcomes_agreed, &ShotTally::outcomes_compared>},
    {"hit_parity", "ratio", Better::higher, 3,
     "Registered hits per round that the clients fired, against the same with every link perfect.", hit_parity_of},
    {"inputs_applied", "share", Better::higher, 4, "Inputs that, in the end, took effect at their own tick.",
     [](const Tally& tally) { return scaled_ratio(tally.applied_inputs, tally.inputs); }},
    percentile<&ShotTally::confirm_ms, 95>(
        "confirm_p95_ms", "ms", 0,
        "From the impact on the shooter's screen to its confirmation there. 95th percentile of agreed hits."),
    percentile<&Tally::response_ms, 95>(
        "response_p95_ms", "ms", 0,
        "From a press or a touch to its first effect on that player's screen. 95th percentile."),
    percentile<&Tally::view_error_m, 95>(
        "view_error_p95_m", "m", 3,
        "How far others were drawn from their true position at the same tick. 95th percentile."),
    percentile<&Tally::pop_m, 99>(
        "pop_p99_m", "m", 3,
        "The jump of others in one frame that their drawn velocity does not explain. 99th percentile."),
    {"off_path", "share", Better::lower, 4,
     "Ticks at which another's entity was drawn more than half its width from anywhere that it had truly been.",
     [](const Tally& tally) { return scaled_ratio(tally.off_path_poses, tally.drawn_poses); }},
    {"false_peeks_per_min", "1/min", Better::lower, 2,
     "How often each player was shown an entity in its line of sight, when no part of it truly was.",
     [](const Tally& tally) { return scaled_ratio(tally.false_peeks, tally.viewed_us, us_per_min); }},
    {"starved", "share", Better::lower, 4,
     "Of the entities that a client should see, those that its screen had lacked, or shown out of date, for a second.",
     [](const Tally& tally) { return scaled_ratio(tally.starved_entities, tally.due_entities); }},
    {"corrections_per_min", "1/min", Better::lower, 1,
     "How often the server corrected each client's prediction of its own entities.",
     [](const Tally& tally) { return scaled_ratio(tally.correction_m.count(), tally.predicted_us, us_per_min); }},
    percentile<&Tally::correction_m, 95>(
        "correction_p95_m", "m", 3,
        "How far a client's own entity was from its true position when it was corrected. 95th percentile."),
    {"peek_advantage_ms", "ms", Better::neither, 0,
     "How much sooner a player who comes round cover draws one who stands still than that one draws it. The mean.",
     mean_lead_ms<&Tally::peeks, &Tally::peek_ahead_us, &Tally::peek_behind_us>},
    {"peek_hit_advantage_ms", "ms", Better::neither, 0,
     "How much sooner the server registers the peeker's first hit than the holder's. The mean, where both hit.",
     mean_lead_ms<&Tally::peek_trades, &Tally::peek_hit_ahead_us, &Tally::peek_hit_behind_us>},
    {"up_kbps", "kbit/s", Better::lower, 1, "What each client sent, with IP, UDP, ENet and sealing overhead.",
     [](const Tally& tally) { return scaled_ratio(tally.up_bytes, tally.played_us, kbps_per_byte_per_us); }},
    {"down_kbps", "kbit/s", Better::lower, 1, "What each client was sent, with IP, UDP, ENet and sealing overhead.",
     [](const Tally& tally) { return scaled_ratio(tally.down_bytes, tally.played_us, kbps_per_byte_per_us); }},
    {"message_kbps", "kbit/s", Better::higher, 1, "The messages that channels delivered to each client.",
     [](const Tally& tally) {
       return tally.message_bytes == 0 ? MetricValue()
                                       : scaled_ratio(tally.message_bytes, tally.played_us, kbps_per_byte_per_us);
     }},
    {"rounds", "count", Better::neither, 0, "Rounds that the client, the server or both fired.",
     [](const Tally& tally) { return MetricValue(static_cast<double>(tally.shots.rounds)); }},
    {"contested", "count", Better::neither, 0,
     "Rounds that were seen to hit, or registered as a hit, or both, once for each victim. Overkill is left out.",
     [](const Tally& tally) { return MetricValue(static_cast<double>(tally.shots.contested)); }},
    {"overkill", "count", Better::neither, 0,
     "Rounds seen to hit a target that an earlier round of the same shooter had already killed.",
     [](const Tally& tally) { return checked_count(tally.shots.overkill, tally.shots.overkill_checked); }},
    {"unmatched", "count", Better::lower, 0, "Rounds that are in only one side's log, and so are a miss on the other.",
     [](const Tally& tally) { return checked_count(tally.shots.unmatched, tally.shots.logged); }},
    {"hit_rate", "share", Better::neither, 4, "Registered hits per round that the clients fired.",
     shot_share<&ShotTally::registered_hits, &ShotTally::client_rounds>},
    {"disconnects", "count", Better::lower, 0, "Connections that dropped, or were never made.",
     seat_count<&Tally::disconnects>},
    {"violations", "count", Better::lower, 0, "What the server took for lies, over the whole match.",
     [](const Tally& tally) { return checked_count(tally.violations, tally.policed_seats); }},
    {"link_trouble", "count", Better::lower, 0,
     "What the server dropped or bounded that a bad link explains, over the whole match.",
     [](const Tally& tally) { return checked_count(tally.link_trouble, tally.policed_seats); }},
    {"kills", "count", Better::neither, 0, "As the game counts them.", seat_count<&Tally::kills>},
    {"deaths", "count", Better::neither, 0, "As the game counts them.", seat_count<&Tally::deaths>},
    {"kill_share", "share", Better::neither, 3,
     "The share of all kills that a group's or a client's side made. Without a team, each client is a side.",
     [](const Tally& tally) { return scaled_ratio(tally.side_kills, tally.match_kills); }},
    {"win_share", "share", Better::neither, 3,
     "Of the lethal matches that were not drawn, those that a client's side won on kills less deaths.",
     [](const Tally& tally) { return scaled_ratio(tally.wins, tally.wins + tally.losses); }},
});

}  // namespace

std::span<const Metric> metrics() { return all_metrics; }

const Metric* find_metric(std::string_view name) {
  const auto* found = std::ranges::find(all_metrics, name, &Metric::name);
  return found == all_metrics.end() ? nullptr : &*found;
}

}  // namespace fairshot::harness
