// Whether one client is sent all that it should see: `starved`.
#pragma once

#include "score/scoring/tally.hpp"
#include "score/scoring/truth.hpp"

namespace fairshot::harness {

/// An entity is due to a client while it is within its relevance and the game does not hide it. It is starved once the
/// screen has lacked it, or has shown it frozen in a state that is no longer true, for a second.
class StarvationMeter {
 public:
  StarvationMeter(const ScoringRules& rules, const Truth& truth);

  /// Each tick that the client draws. `tally` is null outside the scored time.
  void add_tick(Tick tick, std::span<const EntityView> drawn, ClientId viewer, Tally* tally);

 private:
  /// What a screen shows of an entity.
  struct Shown {
    Vec3d position;
    bool alive = false;
    friend bool operator==(const Shown&, const Shown&) = default;
  };
  struct Lapse {
    EntityId id;
    Tick since = 0;  ///< The drawn tick at which it was first noticed.
    std::optional<Shown> shown;
  };

  bool is_starved(const Mover& real, std::span<const EntityView> drawn, Tick tick);

  const ScoringRules& rules_;
  const Truth& truth_;
  Tick period_, grace_;
  SlotMap<Lapse> lapses_, earlier_lapses_;  ///< Of this look, and of the one before.
};

}  // namespace fairshot::harness
