#pragma once

#include "server/connection/input_queue.hpp"
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

/// The entities that one client simulates ahead, and is sent exactly when its predictions are wrong.
class PredictedSet {
 public:
  PredictedSet(const InputQueue& inputs, Memory memory) : inputs_(inputs), entities_(memory) {}

  void clear() { entities_.clear(); }
  /// In slot order.
  void add(const Entity& entity) { entities_.push_back(&entity); }
  std::span<const Entity* const> entities() const { return entities_; }

  /// The tick of the state that reconciles the client's prediction of a member.
  Tick confirmed_tick(const EntityStore& store, const Entity& entity) const;
  /// Whether the client's checksum shows that it has predicted every member rightly.
  bool is_reconciled(const EntityStore& store) const;

 private:
  const InputQueue& inputs_;
  Vector<const Entity*> entities_;
};

}  // namespace fairshot::detail
