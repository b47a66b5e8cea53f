#pragma once

#include "inputs/input_run.hpp"
#include "inputs/input_state.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// A client's recent inputs: to send until they are acknowledged, and to replay after a correction.
class InputHistory {
 public:
  explicit InputHistory(const MatchContext& context);

  /// The player's input in one frame, with the fraction of the frame that was on screen.
  void sample(const void* controls, float seen_fraction);
  /// Makes what was sampled the input of `tick`.
  void commit(Tick tick, const ViewClaim& view);
  /// Sets `controls` as the server will have them at `tick`: its input, or a guess if it had none.
  void recall(Tick tick, InputState& controls) const;

  /// The clock has gone back, so the inputs that were made are void.
  void start_timeline();

  void acknowledge(const SnapshotPacket& packet) {
    if (packet.timeline == timeline_) acknowledged_ = std::max(acknowledged_, packet.newest_input);
  }
  /// Fills in the inputs that are still worth sending. Valid until the next call. `checksums` are those of the
  /// predictions after the newest.
  void write(InputPacket& packet, Checksums checksums);

 private:
  struct Made {
    Tick tick = -1;
    int copies = 0;
  };

  const MatchContext& context_;
  InputCodec codec_;
  InputState sampled_;  ///< Only its held controls count.
  Amounts pending_{};   ///< What no tick has taken yet.
  Amounts after_press_{};
  bool has_press_ = false;
  WireInput latest_;
  Ring<Made> made_;
  /// Before each input that was made lies the one that its presses and sums count from.
  InputRing inputs_;
  Tick newest_ = -1, run_start_ = 0, acknowledged_ = -1;
  std::uint16_t timeline_ = 0;
  std::array<std::byte, max_payload_bytes + input_run_slack_bytes> buffer_{};
};

}  // namespace fairshot::detail
