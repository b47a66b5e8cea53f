// One world's recent steps, as a client drew them or as they truly were.
#pragma once

#include <memory>
#include <vector>

#include "fairshot/playable.hpp"
#include "score/scoring/geometry.hpp"

namespace fairshot::harness {

/// What every part of the scorer needs to know about the match.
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
    bool is_cover = false, is_spawned = false, is_shared = false;
    std::uint32_t shield_layers = 0;
    std::uint32_t barrier_layers = 0;  ///< Parts on these stop every round and shelter from blasts.
    Vec3f middle;                      ///< The mean of its parts' centres at rest, on which rounds home.
    std::optional<std::size_t> parent_at, local_position_at;  ///< Offsets in the state.

    std::size_t state_words() const { return (state_bytes + 7) / 8; }
    EntityId parent(const void* state) const;
    Vec3d local_position(const void* state) const;
  };
  const Playable& game;
  const Description& description;
  Settings settings;
  std::vector<Type> types;
  /// For how long after its spawn an entity's rounds are traced back to that moment. 0 if steps spawn nothing.
  Tick spawn_memory_ticks = 0;
  mutable std::vector<Part> scratch_parts;
};

/// An entity over one step.
struct Mover {
  EntityId id;
  TypeId type = 0;
  std::uint8_t teleports = 0;
  ClientId owner = no_client;
  bool alive = true;        ///< At the step's end.
  bool hittable = true;     ///< During the step.
  bool continuous = false;  ///< False when it has just appeared or jumped, and so stands still at `to`.
  Pose from, to;
  Vec3f velocity_from_mps, velocity_to_mps;
  const void *state_from = nullptr, *state_to = nullptr;
};

/// Something sudden that happened in a step to an entity that a client controls.
struct Change {
  enum class Kind : std::uint8_t { spawn, jump, new_parent };

  Kind kind = Kind::spawn;
  EntityId id;
  ClientId owner = no_client;
  std::uint32_t value = 0;  ///< The count of teleports after a jump, or the new parent.
  friend bool operator==(const Change&, const Change&) = default;
};

/// Every entity over one step.
class Scene {
 public:
  explicit Scene(const ScoringRules& rules) : rules_(rules) {}

  /// Copies the states, and refers to those of `before`, the scene of the tick before, if there is one. `struck` are
  /// the targets of this step's hits: one that such a hit killed, removed or moved was still there to be hit.
  void fill(Tick tick, std::span<const EntityView> entities, const Scene* before, std::span<const EntityId> struck);

  Tick tick() const { return tick_; }
  std::span<const Mover> movers() const { return movers_; }
  std::span<const Mover> movers_at_end() const { return movers().first(present_); }
  /// The places in `movers` of the entities that are cover.
  std::span<const std::uint32_t> covers() const { return covers_; }
  std::span<const Change> changes() const { return changes_; }
  /// The entity as rounds met it in this step, or null.
  const Mover* find(EntityId id) const;
  /// The entity as it was at the step's end, or null.
  const Mover* find_at_end(EntityId id) const {
    if (id.slot >= place_of_slot_.size()) return nullptr;
    const std::size_t place = place_of_slot_[id.slot];
    return place < present_ && movers_[place].id == id ? &movers_[place] : nullptr;
  }
  /// Whether the entity was dead or gone at the step's end.
  bool has_ended(EntityId id) const {
    const Mover* mover = find_at_end(id);
    return mover == nullptr || !mover->alive;
  }
  /// Its spans last until the next call.
  HullMotion hull(const Mover& mover) const;
  /// As `first_touch`. It poses the hull only if the chord comes near.
  std::optional<Touch> touch(const Mover& mover, const Chord& chord, std::uint32_t layers,
                             std::uint32_t also_layers = all_layers) const {
    if (!within_bound(chord, mover.from.position, mover.to.position, rules_.types[mover.type].radius_m)) return {};
    return first_touch(chord, hull(mover), layers, also_layers);
  }
  bool blocks(const Mover& mover, const Chord& line, std::uint32_t layers, std::uint32_t barrier_layers) const {
    return mover.hittable && barrier_layers != 0 && touch(mover, line, layers, barrier_layers);
  }
  /// `eye_of` at the step's end, for much less work.
  Vec3d eye_at_end(const Mover& mover) const;

 private:
  void note_changes(const Mover& mover, const Mover* earlier);
  void keep_struck(const Mover& earlier);

  const ScoringRules& rules_;
  Tick tick_ = 0;
  std::vector<Mover> movers_;
  std::size_t present_ = 0;  ///< Movers from here on are those that a hit ended.
  std::vector<std::uint32_t> place_of_slot_, covers_;
  std::vector<Change> changes_;
  std::vector<std::uint64_t> states_;

  // Hulls are posed only when a round comes near, and then once.
  mutable std::vector<Part> posed_parts_;
  mutable std::vector<std::pair<const Mover*, std::size_t>> posed_at_;
};

class SceneHistory {
 public:
  explicit SceneHistory(const ScoringRules& rules) : rules_(rules) {}

  /// Ticks must rise, and may have gaps.
  const Scene& add(Tick tick, std::span<const EntityView> entities, std::span<const EntityId> struck = {});
  /// Null if that tick was skipped, forgotten or is yet to come.
  const Scene* at(Tick tick) const;
  /// There must be a scene.
  Tick newest_tick() const { return scenes_.back()->tick(); }
  const Scene* newest() const { return scenes_.empty() ? nullptr : scenes_.back().get(); }
  void forget_before(Tick tick);
  /// Forgets every scene, so that ticks may start again from any.
  void clear();

 private:
  const ScoringRules& rules_;
  Tick oldest_ = std::numeric_limits<Tick>::min();
  std::vector<std::unique_ptr<Scene>> scenes_, spare_;
};

}  // namespace fairshot::harness
