// What a state is expected to do between a baseline and now. A server learns it for each type as the match goes on.
#pragma once

#include "snapshots/state_layout.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

/// A prediction and a term's gain have this many bits below a lane's step.
inline constexpr int prediction_bits = 8, gain_fraction_bits = 40;

struct StateModel {
  /// How a group says that it is as expected.
  enum class Presence : std::uint8_t {
    rare,     ///< It shares a flag with the other rare ones, and is expected to stay the same.
    flagged,  ///< With a flag of its own.
    always,   ///< It does not, and is always coded.
  };
  /// Adds `gain * signal * elapsed^power` to a prediction.
  struct Term {
    /// Of the gain, which is all that is sent.
    static constexpr int significant_bits = 10;

    std::int64_t gain() const { return std::int64_t{mantissa} << shift; }

    std::int16_t mantissa = 0;
    std::uint8_t shift = 0, signal = 0, power = 0;
  };
  struct LaneModel {
    Presence presence = Presence::flagged;  ///< Of the group that it is the first of.
    std::uint8_t order = 0;                 ///< Of the Golomb code for its difference from the prediction.
    std::uint8_t first_term = 0, term_count = 0;
  };
  static constexpr int max_power = 2, max_terms_a_lane = 7, max_terms = 112;
  static constexpr std::uint8_t no_axis = 3;
  static constexpr Tick max_elapsed = 255;

  /// What serves until a model has been learned: a body keeps its velocity and its spin, and all else stays the same.
  static StateModel plain(const StateLayout& layout);
  /// For a state without a baseline, whose numbers may be anywhere in their ranges.
  static StateModel whole(const StateLayout& layout);
  /// Fails `in` for what `write` could not have written.
  static StateModel read(BitReader& in, const StateLayout& layout);
  void write(BitWriter& out, const StateLayout& layout) const;
  static constexpr std::size_t max_bytes = 4 + 2 * max_sent_numbers + 4 * max_terms;

  /// Lanes get their terms one after another. It does nothing if there is no room.
  void add_term(std::size_t lane, const Term& term);
  /// Call this after a group has become rare, or has stopped being so.
  void list_groups(const StateLayout& layout);

  std::array<LaneModel, max_sent_numbers> lanes{};
  bool flags_motion = true;           ///< Whether one flag can say that nothing has moved.
  std::uint8_t loose_axis = no_axis;  ///< The body's own, along which its velocity is much the hardest to predict.
  /// Terms take the elapsed ticks to be within those that they were fitted to.
  std::uint8_t least_elapsed = 0, most_elapsed = 0;
  std::uint8_t usual_elapsed = 8;  ///< The orders of real numbers are for so many, and rise by one at twice that.
  std::uint8_t term_count = 0;
  std::array<Term, max_terms> terms{};

  // What `list_groups` works out.
  std::uint8_t rare_lane_count = 0, common_group_count = 0;
  std::array<std::uint8_t, max_sent_numbers> rare_lanes{};
  std::array<std::uint8_t, max_sent_numbers> common_groups{};  ///< Places in `StateLayout::groups`.
};

}  // namespace fairshot::detail
