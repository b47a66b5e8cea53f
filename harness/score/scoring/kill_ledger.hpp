// Which round killed whom, as far as hits and true states show.
#pragma once

#include "score/scoring/round_record.hpp"
#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// A round killed its target if it was the last to hit it in the tick in which it died, vanished or was moved by
/// the server, as to respawn.
class KillLedger {
 public:
  /// The server applied `hit` at `server_tick`, which is later than the impact if the round was late.
  void add(const Hit& hit, EntityId author, Tick server_tick);
  /// Each final step in turn, with the one before it, if there is one. `chose_to_jump` tells a jump that the entity's
  /// own step made, such as a blink, which ends no life.
  void finalise(const Scene& step, const Scene* before, const std::function<bool(const Mover&)>& chose_to_jump);

  /// Once this tick is final, so is the effect of every hit so far.
  Tick settled_at() const { return settled_at_; }
  /// Whether an earlier round of the same author had ended the life that `round` was seen to hit.
  bool is_overkill(const RoundRecord& round, const SceneHistory& truth) const;

 private:
  struct Blow {
    Key round;
    EntityId author, target;
    Tick impact_tick = 0, applied_tick = 0;
    float fraction = 0;
    std::uint8_t teleports = 0;  ///< Of a target that it killed, in that life.
  };

  std::vector<Blow> unsettled_;  ///< In the order in which they were applied.
  SlotMap<Blow> last_kill_by_slot_;
  Tick settled_at_ = std::numeric_limits<Tick>::min();
};

}  // namespace fairshot::harness
