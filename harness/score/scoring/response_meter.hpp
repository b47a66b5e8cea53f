// How soon one client's screen answers its player: `response_p95_ms`.
#pragma once

#include "score/scoring/frame_report.hpp"
#include "score/scoring/histogram.hpp"
#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// An answer is a round or an effect that names the tick of a press, or the two entities of a touch. So is a spawn, a
/// jump or a change of parent that the press made, and a shared body that gives way to the touch.
class ResponseMeter {
 public:
  explicit ResponseMeter(const ScoringRules& rules) : rules_(rules) {}

  /// Each step that the client runs, before the frame that shows it.
  void add_drawn(const Scene& step, ClientId client);
  /// Each final step.
  void add_true(const Scene& step, ClientId client);
  /// `step` is the newest that the client has run. Outside the scored time nothing new is timed.
  void add_frame(const FrameReport& report, const Scene& step, bool scored, Histogram& responses_ms);
  /// The client will play the ticks from `tick` on again, and what they give then answers nothing from before.
  void abandon_from(Tick tick);

 private:
  struct Stimulus {
    double at_s = 0;
    Tick first = 0, last = 0;  ///< The ticks that an answer may name.
    EntityId touched;          ///< None for a press.
    bool answered = false;
    /// For a shared body that was run into: the way to it, and its speed along that way before.
    Vec3f away;
    float away_mps = 0;
  };
  struct TimedChange {
    Change change;
    Tick tick = 0;
    std::optional<double> at_s;  ///< Of the first frame after it was noted.
  };

  void add_touches(const FrameReport& report, const Scene& step, bool scored);
  void answer_changes(double now_s, Histogram& responses_ms);
  void answer_pushes(const Scene& step, double now_s, Histogram& responses_ms);
  void answer(Tick tick, EntityId other, double now_s, Histogram& responses_ms);

  const ScoringRules& rules_;
  std::vector<Stimulus> stimuli_;
  std::vector<TimedChange> shown_changes_, true_changes_;
  std::optional<Tick> last_tick_;
};

}  // namespace fairshot::harness
