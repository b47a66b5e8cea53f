#pragma once

#include "client/correction_log.hpp"
#include "client/fading_offset.hpp"

namespace fairshot::detail {

/// The predicted states of one entity, and their reconciliation with the server's.
class Prediction {
 public:
  explicit Prediction(const MatchContext& context);

  /// For another entity. It keeps its memory.
  void reset(EntityId id, const TypeInfo& type);
  EntityId id() const { return id_; }
  const TypeInfo& type() const { return *type_; }
  /// It is a shared body, which no input drives.
  bool is_shared() const { return is_shared_; }

  /// The server's state of a tick, as `ExactFields` packs it. It takes effect at the next tick.
  void confirm(Tick tick, std::uint8_t teleports, bool is_shared, const std::byte* packed);
  /// A predicted step has spawned it.
  void start(Tick tick, const void* state);
  /// The tick of a predicted spawn, until the server has confirmed it.
  std::optional<Tick> unconfirmed_spawn() const { return unconfirmed_spawn_; }

  /// Goes back to the server's state if that differs from the prediction, and is not after `tick`. Returns whether a
  /// prediction was wrong.
  bool reconcile(Tick tick, CorrectionLog& log);
  /// Goes back to `tick`, or as far as it can, to be stepped again with others.
  void roll_back(Tick tick);
  /// After the steps that follow either of those. What they changed on screen fades.
  void finish_replay();
  /// Makes the newest state that of another tick, and forgets those before it.
  void move_to(Tick tick);

  /// Starts the step after the newest, and gives the state to step.
  void* begin_step();
  void* newest_state() { return states_.state(tick_); }
  /// The newest state came from a step here, and not from the server.
  bool has_stepped() const { return has_stepped_; }
  void teleport();
  void remove() { removed_at_ = tick_; }
  void advance_fade() { fade_.advance(); }

  /// False until the clock has passed the server's first state.
  bool started() const { return tick_ >= 0; }
  bool is_removed() const { return removed_at_ != max_tick; }
  /// `max_tick` unless a predicted step has removed it.
  Tick removed_at() const { return removed_at_; }
  Tick tick() const { return tick_; }
  Posed at(Tick tick) const { return tick <= tick_ ? states_.at(tick) : Posed{}; }
  /// The newest state, with what is left of its corrections.
  Posed draw(void* state) const;

 private:
  void start_replay();

  const MatchContext& context_;
  EntityId id_;
  const TypeInfo* type_ = nullptr;
  bool is_shared_ = false, has_stepped_ = false;
  PoseHistory states_;
  Tick tick_ = -1, oldest_ = 0, removed_at_ = max_tick;
  std::optional<Tick> unconfirmed_spawn_;

  enum Kept : std::uint8_t { confirmed, before_replay, shown, kept_count };
  StateArray kept_;
  std::optional<Tick> confirmed_tick_;
  std::uint8_t confirmed_teleports_ = 0;
  std::optional<Tick> replayed_to_;  ///< The tick of `before_replay`, during a replay.
  std::uint8_t teleports_before_replay_ = 0;
  bool was_corrected_ = false;
  FadingOffset fade_;
};

}  // namespace fairshot::detail
