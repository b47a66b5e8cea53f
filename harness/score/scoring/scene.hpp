// One world's recent steps, as a client drew them or as they truly were.
#pragma once

#include <memory>
#include <vector>

#include "score/scoring/sleepers.hpp"
#include "score/scoring/slot_map.hpp"

namespace fairshot::harness {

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
  Scene(const ScoringRules& rules, const Sleepers& sleepers) : rules_(rules), sleepers_(sleepers) {}

  /// Copies the states, and refers to those of `before`, the scene of the tick before, if there is one. `struck` are
  /// the targets of this step's hits: one that such a hit killed, removed or moved was still there to be hit.
  void fill(Tick tick, std::span<const EntityView> entities, const Scene* before, std::span<const EntityId> struck);

  Tick tick() const { return tick_; }
  /// These two leave out the sleepers of a true scene.
  std::span<const Mover> movers() const { return movers_; }
  std::span<const Mover> movers_at_end() const { return movers().first(present_); }
  std::span<const Change> changes() const { return changes_; }
  /// The entity as rounds met it in this step, or null.
  const Mover* find(EntityId id) const;
  /// The entity as it was at the step's end, or null.
  const Mover* find_at_end(EntityId id) const {
    const std::uint16_t* place = place_of_slot_.find(id.slot);
    if (place != nullptr && *place < present_ && movers_[*place].id == id) return &movers_[*place];
    return sleepers_.find(id, tick_);
  }
  /// Calls `visit` with each hittable entity whose hull may enter the box in this step, and with some others that are
  /// hittable, in no set order.
  void for_each_target_near(const Box& box, const auto& visit) const {
    const auto if_hittable = [&](const Mover& mover) {
      if (mover.hittable) visit(mover);
    };
    for_each_awake_near(box, if_hittable);
    for (const TypeId type : rules_.sleeping_hulls) for_each_sleeper_near(type, box, if_hittable);
  }
  /// Likewise with the entities that are cover, hittable or not.
  void for_each_cover_near(const Box& box, const auto& visit) const {
    for (const std::uint32_t place : covers_) visit(movers_[place]);
    for (const TypeId type : rules_.sleeping_hulls) {
      if (rules_.types[type].is_cover) for_each_sleeper_near(type, box, visit);
    }
  }
  /// Likewise with all those of one type that were there at the step's end.
  void for_each_near(TypeId type, const Box& box, const auto& visit) const {
    for_each_awake_near(box, [&](const Mover& mover) {
      if (mover.type == type && &mover < movers_.data() + present_) visit(mover);
    });
    if (rules_.types[type].sleeps) for_each_sleeper_near(type, box, visit);
  }
  bool may_have_cover() const { return !covers_.empty() || !rules_.sleeping_hulls.empty(); }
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
  /// Where a mover's hull starts along x, and its place in `movers_`.
  using Edge = std::pair<double, std::uint32_t>;

  void for_each_awake_near(const Box& box, const auto& visit) const {
    // Sorting pays only in a large scene that is searched often.
    constexpr std::size_t few_movers = 32, few_searches = 16;
    if (movers_.size() <= few_movers || ++searches_ <= few_searches) {
      for (const Mover& mover : movers_) visit(mover);
      return;
    }
    for (const auto& [low_x, place] : edges_near(box)) visit(movers_[place]);
  }
  void for_each_sleeper_near(TypeId type, const Box& box, const auto& visit) const {
    sleepers_.for_each_near(type, box.widened(rules_.types[type].radius_m), tick_, visit);
  }
  std::span<const Edge> edges_near(const Box& box) const;
  void note_changes(const Mover& mover, const Mover* earlier);
  void keep_struck(const Mover& earlier);

  const ScoringRules& rules_;
  const Sleepers& sleepers_;
  Tick tick_ = 0;
  std::vector<Mover> movers_;
  std::size_t present_ = 0;               ///< Movers from here on are those that a hit ended.
  SlotMap<std::uint16_t> place_of_slot_;  ///< It may still hold slots of the ticks that this scene held before.
  std::vector<std::uint32_t> covers_;
  std::vector<Change> changes_;
  std::vector<std::uint64_t> states_;

  // Hulls are posed only when a round comes near, and then once.
  mutable std::vector<Part> posed_parts_;
  mutable std::vector<std::pair<const Mover*, std::size_t>> posed_at_;

  mutable std::size_t searches_ = 0;
  mutable std::vector<Edge> edges_;  ///< In order, once they are needed.
  mutable double widest_m_ = 0;
};

class SceneHistory {
 public:
  explicit SceneHistory(const ScoringRules& rules) : rules_(rules), sleepers_(rules) {}
  SceneHistory(const SceneHistory&) = delete;
  SceneHistory& operator=(const SceneHistory&) = delete;

  /// Ticks must rise, and may have gaps.
  const Scene& add(Tick tick, std::span<const EntityView> entities, std::span<const EntityId> struck = {});
  /// For the tick after the newest. An entity of a type that sleeps is as it was, unless it is `awake` or `removed`.
  const Scene& add_changes(Tick tick, std::span<const EntityView> awake, std::span<const EntityId> removed,
                           std::span<const EntityId> struck);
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
  Sleepers sleepers_;
  Tick oldest_ = std::numeric_limits<Tick>::min();
  std::vector<std::unique_ptr<Scene>> scenes_, spare_;
};

}  // namespace fairshot::harness
