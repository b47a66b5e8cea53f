// How well one client draws the entities of others: `view_error_p95_m` and `pop_p99_m`.
#pragma once

#include "harness/scoring/histogram.hpp"
#include "harness/scoring/scene.hpp"

namespace fairshot::harness {

class ViewMeter {
 public:
  explicit ViewMeter(const ScoringRules& rules) : rules_(rules) {}

  /// Keeps a drawn tick's poses until the truth about it is known.
  void remember(const Scene& drawn);
  /// Where the entity was drawn within a remembered step.
  std::optional<Pose> drawn_pose(EntityId id, Tick tick, float fraction) const;
  /// Adds the errors of the ticks up to `final_tick` that are also from `first` to `last`, and lets older ticks go.
  void compare(const SceneHistory& truth, Tick final_tick, Tick first, Tick last, ClientId viewer, Histogram& errors_m);

  /// Takes a frame that lies at `fraction` of `step`. `pops_m` is null outside the scored time.
  void add_frame(std::span<const Drawn> frame, const Scene& step, float fraction, ClientId viewer, Histogram* pops_m);

 private:
  struct DrawnPose {
    EntityId id;
    bool continuous;
    Pose pose;
  };
  struct DrawnTick {
    Tick tick = 0;
    bool compared = false;
    std::vector<DrawnPose> poses;
  };
  struct LastFrame {
    std::uint64_t frame = 0;
    EntityId id;
    std::uint8_t teleports = 0;
    Vec3d position;
    Vec3f velocity_mps;
  };

  const DrawnPose* find(EntityId id, Tick tick) const;

  const ScoringRules& rules_;
  std::vector<DrawnTick> ticks_, spare_;
  std::vector<LastFrame> last_by_slot_;
  std::uint64_t frames_ = 0;
  double last_shown_ticks_ = 0;
};

}  // namespace fairshot::harness
