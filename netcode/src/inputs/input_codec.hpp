// One tick's input as whole numbers, and the way to it from a game's struct and back.
#pragma once

#include "match/context.hpp"

namespace fairshot::detail {

/// A press's place between two ticks is a whole number of these.
inline constexpr int press_fraction_steps = 64;
/// A view names this many snapshots, so a client drops one that arrives later than this many others.
inline constexpr int view_mask_bits = 32;
/// The most that a view's delay may change in a tick, in subticks. It keeps a liar from choosing a delay for each shot.
inline constexpr int max_delay_slew = 4;

/// What identifies the view on screen. It acknowledges those snapshots too.
struct ViewClaim {
  SnapshotNumber newest = 0;
  std::uint32_t mask = 1;  ///< Bit `i`: snapshot `newest - i` was applied. Bit 0 is always set.
  Lane delay = 0;          ///< In subticks.
};

struct WireInput {
  ViewClaim view;
  Lane press_fraction = 0;
  /// The lane of an action or a sum is its running total.
  std::array<Lane, max_input_lanes> lanes{};
};

/// For each of `MatchContext::input_counters`, in its steps.
using Amounts = std::array<double, max_input_lanes>;

class InputCodec {
 public:
  explicit InputCodec(const MatchContext& context) : context_(context) {}

  /// Quantises the held controls, and moves as much of `pending` as a tick takes to the totals that `input` has.
  void capture(const void* controls, Amounts& pending, WireInput& input) const;
  /// The game's struct for `input`, with the presses and sums since `previous`.
  void release(const WireInput& input, const WireInput& previous, void* controls) const;
  /// `input`, without the part of each sum that `release` had no room for. The next release then includes that.
  WireInput released(WireInput input, const WireInput& previous) const;

 private:
  const MatchContext& context_;
};

}  // namespace fairshot::detail
