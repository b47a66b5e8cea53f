// The counters of `SeatStatistics` and `PlayerFairness`, by the names that logs and metrics give them.
#pragma once

#include <array>
#include <string_view>

#include "fairshot/fairness.hpp"
#include "fairshot/statistics.hpp"

namespace fairshot::operations {

template <typename Counts>
struct NamedCounter {
  std::string_view name;
  std::uint64_t Counts::*count;
  std::string_view help{};
};

inline constexpr auto seat_counters = std::to_array<NamedCounter<SeatStatistics>>({
    {"sent_packets", &SeatStatistics::packets_sent, "Game packets sent to players."},
    {"received_packets", &SeatStatistics::packets_received, "Game packets received from players."},
    {"sent_bytes", &SeatStatistics::bytes_sent, "Bytes of game packets sent, without headers and encryption."},
    {"received_bytes", &SeatStatistics::bytes_received,
     "Bytes of game packets received, without headers and encryption."},
    {"applied_inputs", &SeatStatistics::applied_inputs, "Inputs that took effect at their own tick."},
    {"late_inputs", &SeatStatistics::late_inputs, "Applied inputs that needed resimulation."},
    {"lost_inputs", &SeatStatistics::lost_inputs, "Ticks whose input never arrived in time."},
    {"guessed_inputs", &SeatStatistics::guessed_inputs, "Ticks that first ran without a player's input."},
    {"clamps", &SeatStatistics::clamps, "Times that a limit on lag compensation applied."},
    {"back_offs", &SeatStatistics::back_offs, "Times that congestion control began to limit a player's snapshots."},
});

inline constexpr auto violation_counters = std::to_array<NamedCounter<Violations>>({
    {"malformed_packets", &Violations::malformed_packets},
    {"foreign_packets", &Violations::foreign_packets},
    {"flood_packets", &Violations::flood_packets},
    {"early_inputs", &Violations::early_inputs},
    {"expired_inputs", &Violations::expired_inputs},
    {"out_of_range_inputs", &Violations::out_of_range_inputs},
    {"false_views", &Violations::false_views},
    {"stale_views", &Violations::stale_views},
    {"false_acks", &Violations::false_acks},
});

inline constexpr auto trouble_counters = std::to_array<NamedCounter<LinkTrouble>>({
    {"burst_packets", &LinkTrouble::burst_packets},
    {"early_inputs", &LinkTrouble::early_inputs},
    {"expired_inputs", &LinkTrouble::expired_inputs},
    {"stale_views", &LinkTrouble::stale_views},
});

inline constexpr auto shot_counters = std::to_array<NamedCounter<PlayerFairness>>({
    {"rounds", &PlayerFairness::rounds, "Rounds that players fired."},
    {"hits", &PlayerFairness::hits, "Hits that the server awarded to players."},
    {"hits_behind_cover", &PlayerFairness::hits_behind_cover, "Hits on a victim who had truly reached cover."},
});

inline constexpr auto refusal_counters = std::to_array<NamedCounter<Refusals>>({
    {"distance", &Refusals::distance},
    {"cover", &Refusals::cover},
    {"dead", &Refusals::dead},
    {"unseen", &Refusals::unseen},
    {"late", &Refusals::late},
    {"defence", &Refusals::defence},
});

inline constexpr auto reported_counters = std::to_array<NamedCounter<ReportedHits>>({
    {"reported_contested_hits", &ReportedHits::contested, "Hits that were seen or awarded, by the clients' own word."},
    {"reported_agreed_hits", &ReportedHits::agreed, "Hits that were both seen and awarded, by the clients' own word."},
    {"reported_overkill", &ReportedHits::overkill, "Hits on the shooter's own kill, by the clients' own word."},
    {"unreported_hits", &ReportedHits::unreported, "Awarded hits about which no report came."},
});

inline constexpr auto evidence_counters = std::to_array<NamedCounter<CheatEvidence>>({
    {"false_reports", &CheatEvidence::false_reports, "Reports of hits that were malformed or impossible."},
    {"held_inputs", &CheatEvidence::held_inputs, "Inputs that took effect over 100 ms late."},
    {"held_rounds", &CheatEvidence::held_rounds, "Rounds that those inputs fired."},
});

/// Some counts start again from 0 when a client does.
inline std::uint64_t increase(std::uint64_t now, std::uint64_t before) { return now >= before ? now - before : now; }

}  // namespace fairshot::operations
