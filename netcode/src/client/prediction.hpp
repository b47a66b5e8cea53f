#pragma once

#include "client/fading_offset.hpp"
#include "client/input_history.hpp"

namespace fairshot::detail {

/// Client-side prediction and reconciliation of one entity.
class Prediction {
 public:
  Prediction(const MatchContext& context, EntityId id, const TypeInfo& type);

  /// The server's state of a tick, as `ExactFields` packs it. It takes effect at the next step.
  void confirm(Tick tick, std::uint8_t teleports, const std::byte* packed);
  /// Runs `live.tick`, after a replay if the server disagreed. Returns whether it did.
  bool step(Step& live, const InputHistory& inputs);
  /// Makes the newest state that of another tick, and forgets those before it.
  void move_to(Tick tick);

  /// False until the clock has passed the server's first state.
  bool started() const { return tick_ >= 0; }
  std::uint8_t teleports() const { return teleports_; }
  /// Of the newest state.
  std::uint32_t checksum() const { return type_.exact.checksum(id_, teleports_, states_.at_tick(tick_)); }
  /// The newest state, with what is left of its corrections.
  void draw(void* state) const;

 private:
  void run(Step& step, const InputHistory& inputs);
  void catch_up(Tick tick, const InputHistory& inputs);
  bool reconcile(Tick tick, const InputHistory& inputs);

  const MatchContext& context_;
  EntityId id_;
  const TypeInfo& type_;
  StateArray states_;
  Tick tick_ = -1, oldest_ = 0;
  std::uint8_t teleports_ = 0;
  InputState controls_;

  StateArray confirmed_;
  std::optional<Tick> confirmed_tick_;
  std::uint8_t confirmed_teleports_ = 0;

  FadingOffset correction_;
};

}  // namespace fairshot::detail
