#pragma once

#include "client/hit_reporter.hpp"
#include "judging/projectile_system.hpp"
#include "wire/events.hpp"

namespace fairshot::detail {

/// Matches what a client predicted with what the server reports, so that each hit and effect is shown once.
class PredictedEvents {
 public:
  PredictedEvents(Memory memory, HitReporter& reporter)
      : reporter_(reporter),
        hits_(with_room<HitEvent>(128, memory)),
        effects_(with_room<EffectEvent>(32, memory)),
        open_hits_(with_room<OpenHit>(256, memory)),
        open_effects_(with_room<EffectEvent>(32, memory)) {}

  void start_update() { hits_.clear(), effects_.clear(); }
  void predict(const Hit& hit, const MatchContext& context, const TypeInfo& victim, std::uint8_t teleports);
  void predict(const KeyedEffect& effect);
  /// `may_be_own` is false for a hit that is known to be by someone else.
  void confirm(HitEvent hit, bool may_be_own);
  void confirm(const KeyedEffect& effect);
  /// The server has reported all that happened through `tick`.
  void cancel_through(Tick tick);

  // Since the start of the update.
  std::span<const HitEvent> hits() const { return hits_; }
  std::span<const EffectEvent> effects() const { return effects_; }

  std::optional<Error> validate() const;

 private:
  struct OpenHit {
    Tick due_tick;  ///< The server has awarded it by then, if it ever does.
    bool is_only;   ///< Its round can hit nobody else.
    HitClaim seen;
  };

  void cancel(const HitClaim& seen);

  HitReporter& reporter_;
  Vector<HitEvent> hits_;
  Vector<EffectEvent> effects_;
  Vector<OpenHit> open_hits_;
  Vector<EffectEvent> open_effects_;
};

}  // namespace fairshot::detail
