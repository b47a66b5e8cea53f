// The run of consecutive inputs that a packet carries. The newest comes first, and each older one is coded against the
// one after it, so the server stops reading where the copies that it already has begin.
#pragma once

#include "inputs/input_ring.hpp"

namespace fairshot::detail {

/// How one number changes over a run. Those that stay the same have none, and cost nothing for each input.
struct InputTrack {
  /// The numbers of an input are these two, and then the game's lanes.
  static constexpr int delay = 0, press_fraction = 1, first_lane = 2;

  std::uint8_t number;
  std::uint8_t order;  ///< Of its Golomb code.
  bool has_trend;      ///< Each step is expected to repeat the last, as when an aim sweeps. Otherwise none is expected.
  Lane expected_step;
};
using InputTracks = std::array<InputTrack, InputTrack::first_lane + max_input_lanes>;

/// What a writer's buffer needs past `max_bits`.
inline constexpr std::size_t input_run_slack_bytes = 1024;

/// Writes the inputs from `first` to `last`, or as many from `first` on as fit in `max_bits`, so that the server still
/// gets a run with no gap. Returns the last tick that was written, which is before `first` if there is no room at all.
Tick write_input_run(const MatchContext& context, const InputRing& inputs, Tick first, Tick last, std::size_t max_bits,
                     BitWriter& out);

/// Walks back through a run, from its newest input.
class InputRunReader {
 public:
  InputRunReader(const MatchContext& context, Bytes run, Tick first_tick);

  /// If the run is malformed, nothing else here means anything.
  bool failed() const { return in_.failed(); }
  Tick tick() const { return tick_; }
  const WireInput& input() const { return input_; }
  /// Moves to the tick before. False at the run's first tick, or if it has failed.
  bool step_back();

 private:
  void read_tracks();
  Lane& number(int index);

  const MatchContext& context_;
  BitReader in_;
  Tick first_tick_, tick_;
  WireInput input_;
  int track_count_ = -1;  ///< Until they are read, which most packets never need.
  bool containers_vary_ = false;
  InputTracks tracks_;
};

}  // namespace fairshot::detail
