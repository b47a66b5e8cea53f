#pragma once

#include <map>

#include "client/prediction.hpp"

namespace fairshot::detail {

/// The client's predicted set: the entities for which the server sends it exact states.
class PredictedEntities {
 public:
  explicit PredictedEntities(const MatchContext& context) : context_(context), by_slot_(context.memory) {}

  /// It stays where it is until it is dropped.
  Prediction& find_or_add(EntityId id, const TypeInfo& type) {
    return by_slot_.try_emplace(id.slot, context_, id, type).first->second;
  }
  void drop(std::uint16_t slot) { by_slot_.erase(slot); }
  std::size_t size() const { return by_slot_.size(); }

  /// Reconciles each entity and runs `live.tick`. Returns how many had to be corrected.
  int step(Step& live, const InputHistory& inputs) {
    int corrections = 0;
    checksum_ = 0;
    for (auto& [slot, prediction] : by_slot_) {
      corrections += prediction.step(live, inputs) ? 1 : 0;
      if (prediction.started()) checksum_ += prediction.checksum();
    }
    return corrections;
  }
  /// Of the states after the last step.
  std::uint32_t checksum() const { return checksum_; }

  void set_clock_back(Tick tick) {
    for (auto& [slot, prediction] : by_slot_) prediction.move_to(tick);
  }

 private:
  const MatchContext& context_;
  std::pmr::map<std::uint16_t, Prediction> by_slot_;
  std::uint32_t checksum_ = 0;
};

}  // namespace fairshot::detail
