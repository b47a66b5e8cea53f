// The members of a tally by name, so that merging and storing cannot leave one out.
#pragma once

#include "score/scoring/tally.hpp"

namespace fairshot::harness {

template <typename Owner, typename Value = std::uint64_t>
struct TallyField {
  std::string_view name;
  Value Owner::*member;
};

inline constexpr auto shot_count_fields = std::to_array<TallyField<ShotTally>>({
    {"rounds", &ShotTally::rounds},
    {"client_rounds", &ShotTally::client_rounds},
    {"server_rounds", &ShotTally::server_rounds},
    {"seen_hits", &ShotTally::seen_hits},
    {"registered_hits", &ShotTally::registered_hits},
    {"contested", &ShotTally::contested},
    {"agreed", &ShotTally::agreed},
    {"fair", &ShotTally::fair},
    {"rescored", &ShotTally::rescored},
    {"fair_at_quarter", &ShotTally::fair_at_quarter},
    {"fair_at_half", &ShotTally::fair_at_half},
    {"fair_at_double", &ShotTally::fair_at_double},
    {"overkill_checked", &ShotTally::overkill_checked},
    {"overkill", &ShotTally::overkill},
    {"sight_checked", &ShotTally::sight_checked},
    {"unseen_hits", &ShotTally::unseen_hits},
    {"felt_hits", &ShotTally::felt_hits},
    {"felt_behind_cover", &ShotTally::felt_behind_cover},
    {"defence_checked", &ShotTally::defence_checked},
    {"through_defence", &ShotTally::through_defence},
    {"true_contested", &ShotTally::true_contested},
    {"true_agreed", &ShotTally::true_agreed},
    {"uncovered_contested", &ShotTally::uncovered_contested},
    {"uncovered_agreed", &ShotTally::uncovered_agreed},
    {"cover_checked", &ShotTally::cover_checked},
    {"behind_cover", &ShotTally::behind_cover},
    {"parts_compared", &ShotTally::parts_compared},
    {"parts_agreed", &ShotTally::parts_agreed},
    {"outcomes_compared", &ShotTally::outcomes_compared},
    {"outcomes_agreed", &ShotTally::outcomes_agreed},
    {"logged", &ShotTally::logged},
    {"unmatched", &ShotTally::unmatched},
    {"missing_ghosts", &ShotTally::missing_ghosts},
});

inline constexpr auto shot_histogram_fields = std::to_array<TallyField<ShotTally, Histogram>>({
    {"ghost_m", &ShotTally::ghost_m},
    {"confirm_ms", &ShotTally::confirm_ms},
});

inline constexpr auto seat_count_fields = std::to_array<TallyField<Tally>>({
    {"seats", &Tally::seats},
    {"played_us", &Tally::played_us},
    {"inputs", &Tally::inputs},
    {"applied_inputs", &Tally::applied_inputs},
    {"up_bytes", &Tally::up_bytes},
    {"down_bytes", &Tally::down_bytes},
    {"message_bytes", &Tally::message_bytes},
    {"disconnects", &Tally::disconnects},
    {"kills", &Tally::kills},
    {"deaths", &Tally::deaths},
    {"side_kills", &Tally::side_kills},
    {"match_kills", &Tally::match_kills},
    {"policed_seats", &Tally::policed_seats},
    {"violations", &Tally::violations},
    {"link_trouble", &Tally::link_trouble},
    {"viewed_us", &Tally::viewed_us},
    {"drawn_poses", &Tally::drawn_poses},
    {"off_path_poses", &Tally::off_path_poses},
    {"false_peeks", &Tally::false_peeks},
    {"due_entities", &Tally::due_entities},
    {"starved_entities", &Tally::starved_entities},
    {"predicted_us", &Tally::predicted_us},
    {"wins", &Tally::wins},
    {"losses", &Tally::losses},
    {"draws", &Tally::draws},
    {"perfect_link_rounds", &Tally::perfect_link_rounds},
    {"perfect_link_hits", &Tally::perfect_link_hits},
    {"peeks", &Tally::peeks},
    {"peek_ahead_us", &Tally::peek_ahead_us},
    {"peek_behind_us", &Tally::peek_behind_us},
    {"peek_trades", &Tally::peek_trades},
    {"peek_hit_ahead_us", &Tally::peek_hit_ahead_us},
    {"peek_hit_behind_us", &Tally::peek_hit_behind_us},
});

inline constexpr auto correction_fields = std::to_array<TallyField<CorrectionTally>>({
    {"count", &CorrectionTally::count},
    {"total_size", &CorrectionTally::total_size},
    {"largest_size", &CorrectionTally::largest_size},
});

inline constexpr auto seat_histogram_fields = std::to_array<TallyField<Tally, Histogram>>({
    {"view_error_m", &Tally::view_error_m},
    {"pop_m", &Tally::pop_m},
    {"correction_m", &Tally::correction_m},
    {"response_ms", &Tally::response_ms},
});

}  // namespace fairshot::harness
