#pragma once

#include "description/checksum.hpp"
#include "server/connection/input_queue.hpp"
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

/// The entities that one client simulates ahead, and is sent exactly when its predictions are wrong: those that it
/// controls, and the shared bodies near them.
class PredictedSet {
 public:
  PredictedSet(const InputQueue& inputs, Memory memory)
      : inputs_(inputs),
        controlled_(memory),
        shared_(memory),
        shared_ids_(memory),
        near_(memory),
        bodies_(memory),
        candidates_(memory) {}

  void clear_controlled(Tick tick) {
    if (!controlled_.empty()) controlling_tick_ = tick;
    controlled_.clear();
  }
  void add_controlled(const Entity& entity) { controlled_.push_back(&entity); }
  bool has_controlled_since(Tick tick) const {
    return !controlled_.empty() || (controlling_tick_ && *controlling_tick_ >= tick);
  }
  /// Chooses the nearest of the bodies that `is_visible` allows. False if there were more than a client predicts.
  bool choose_shared(const EntityStore& store, const std::function<bool(EntityId)>& is_visible);

  std::span<const Entity* const> controlled() const { return controlled_; }
  /// As last chosen.
  std::span<const Entity* const> shared() const { return shared_; }
  bool shares(EntityId id) const { return std::ranges::find(shared_ids_, id) != shared_ids_.end(); }

  /// The newest tick through which all that the client's inputs did has been given out. After a handover, its steps
  /// wait for the old controller's.
  Tick final_tick() const;
  /// The tick of the state that reconciles the client's prediction of a member.
  Tick confirmed_tick(const EntityStore& store, const Entity& entity) const;
  /// What the client's checksums show of its prediction of each part of the set. Others disturb a shared
  /// body all the time, and that must not have the client's own entities sent too.
  PredictionError controlled_error(const EntityStore& store) const;
  PredictionError shared_error(const EntityStore& store) const;

 private:
  template <typename Sum>
  PredictionError error_of(const EntityStore& store, std::span<const Entity* const> entities,
                           Sum Checksums::*claim) const;

  const InputQueue& inputs_;
  Vector<const Entity*> controlled_, shared_;
  std::optional<Tick> controlling_tick_;
  Vector<EntityId> shared_ids_;  ///< They outlast the snapshot.
  Vector<std::uint16_t> near_, bodies_;
  Vector<std::pair<double, const Entity*>> candidates_;
};

}  // namespace fairshot::detail
