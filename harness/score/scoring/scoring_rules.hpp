// What every part of the scorer needs to know about the match.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot::harness {

struct ScoringRules {
  ScoringRules(const Playable& played, const Settings& netcode_settings);

  Moment moment(Tick tick) const { return {tick, 1.0F / static_cast<float>(settings.tick_hz), Reason::judge}; }
  Tick ticks_in(double seconds) const { return std::llround(seconds * settings.tick_hz); }
  /// How many steps a round lasts, with the one that fires it.
  Tick lifetime_steps(RoundKindId kind) const;

  struct Type {
    RoleReader roles;
    std::size_t state_bytes = 0;
    double radius_m = 0;      ///< 0 without a hull.
    double half_width_m = 0;  ///< Of the hull at rest, along its own y. 0 without one.
    bool has_velocity = false;
    bool is_cover = false, is_spawned = false, is_shared = false, sleeps = false;
    float relevance_m = 0;
    double misplaced_m = 0;  ///< Neither a view's lag nor rounding explains a position that is this far out.
    std::uint32_t shield_layers = 0;
    std::uint32_t barrier_layers = 0;  ///< Parts on these stop every round and shelter from blasts.
    Vec3f middle;                      ///< The mean of its parts' centres at rest, on which rounds home.
    std::optional<std::size_t> parent_at, local_position_at;  ///< Offsets in the state.

    /// Nothing can hit it, and it is usually at rest, so it counts only in `starved` unless a client controls it.
    bool is_prop() const { return sleeps && radius_m == 0; }
    std::size_t state_words() const { return (state_bytes + 7) / 8; }
    EntityId parent(const void* state) const;
    Vec3d local_position(const void* state) const;
  };
  const Playable& game;
  const Description& description;
  Settings settings;
  std::vector<Type> types;
  std::vector<TypeId> sleeping_hulls;  ///< The types that sleep and can be hit.
  bool has_props = false;
  /// For how long after its spawn an entity's rounds are traced back to that moment. 0 if steps spawn nothing.
  Tick spawn_memory_ticks = 0;
  mutable std::vector<Part> scratch_parts;
};

}  // namespace fairshot::harness
