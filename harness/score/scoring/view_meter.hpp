// How well one client draws the entities of others: `view_error_p95_m` and `pop_p99_m`.
#pragma once

#include "score/scoring/picture_meter.hpp"

namespace fairshot::harness {

class ViewMeter {
 public:
  ViewMeter(const ScoringRules& rules, const Truth& truth)
      : rules_(rules), truth_(truth.scenes), picture_(rules, truth) {}

  /// Keeps a drawn tick's poses until the truth about it is known. The result lasts until the next call.
  DrawnTick& remember(const Scene& drawn, ClientId viewer);
  /// The client will draw the ticks from `tick` on again. Each tick is judged once, as it was last drawn.
  void abandon_from(Tick tick);
  /// Null unless the tick is remembered, and showed the entity alive.
  const DrawnPose* find(EntityId id, Tick tick) const;
  /// Where the entity was drawn within a remembered step.
  std::optional<Pose> drawn_pose(EntityId id, Tick tick, float fraction) const;
  /// The client was corrected `count` times since it showed `tick`.
  void add_corrections(Tick tick, std::uint64_t count);
  /// Judges the ticks from `first` to `last` about which enough is final, and lets older ticks go.
  void compare(Tick final_tick, Tick first, Tick last, ClientId viewer, Tally& tally);
  /// Whether `final_tick` is far enough on to judge `tick`.
  bool can_compare(Tick tick, Tick final_tick) const { return tick <= final_tick - picture_.look_ahead(); }

  /// Takes a frame that lies at `fraction` of `step`. `pops_m` is null outside the scored time.
  void add_frame(std::span<const Drawn> frame, const Scene& step, float fraction, ClientId viewer, Histogram* pops_m);

 private:
  struct LastFrame {
    std::uint64_t frame = 0;
    EntityId id;
    std::uint8_t teleports = 0;
    Vec3d position;
    Vec3f velocity_mps;
  };

  const ScoringRules& rules_;
  const SceneHistory& truth_;
  PictureMeter picture_;
  std::vector<std::unique_ptr<DrawnTick>> ticks_, spare_;  ///< By pointer, since all move down at every tick.
  SlotMap<LastFrame> last_by_slot_;
  Tick compared_through_ = std::numeric_limits<Tick>::min();
  std::uint64_t abandoned_corrections_ = 0;  ///< They go to the next tick that is drawn.
  std::uint64_t frames_ = 0;
  double last_shown_ticks_ = 0;
};

}  // namespace fairshot::harness
