#include "play/recording/true_cast.hpp"

namespace fairshot::harness {

TrueCast::Sleeper& TrueCast::in_slot(std::uint16_t slot) {
  if (slot >= by_slot_.size()) by_slot_.resize(slot + 1);
  return by_slot_[slot];
}

void TrueCast::keep_until(std::uint16_t slot, Tick tick) {
  Sleeper& sleeper = in_slot(slot);
  sleeper.wanted_until = std::max(sleeper.wanted_until, tick);
  if (!std::exchange(sleeper.is_listed, true)) listed_.push_back(slot);
}

void TrueCast::want(const EntityView& entity, Tick tick) {
  if (match_.description.types[entity.type].sleeps) keep_until(entity.id.slot, tick + match_.ticks_in(1));
}

std::span<const EntityView> TrueCast::at(Tick tick, const TickChanges& changes) {
  for (const EntityId id : changes.removed) {
    if (id.slot < by_slot_.size() && by_slot_[id.slot].entity.id == id) by_slot_[id.slot].entity.id = {};
  }
  cast_.clear();
  for (const EntityView& entity : changes.changed) {
    if (!match_.description.types[entity.type].sleeps) {
      cast_.push_back(entity);
      continue;
    }
    const RecordedMatch::Type& type = match_.types[entity.type];
    Sleeper& sleeper = in_slot(entity.id.slot);
    if (sleeper.entity.id != entity.id)
      sleeper.wanted_until = std::min(sleeper.wanted_until, tick + match_.ticks_in(1));
    sleeper.entity = entity;
    sleeper.state.resize((type.state_bytes + 7) / 8);
    sleeper.entity.state = std::memcpy(sleeper.state.data(), entity.state, type.state_bytes);
    if (entity.owner != no_client) keep_until(entity.id.slot, tick);
    if (!type.roles.has_position()) keep_until(entity.id.slot, std::numeric_limits<Tick>::max());
  }
  std::erase_if(listed_, [&](std::uint16_t slot) {
    Sleeper& sleeper = by_slot_[slot];
    sleeper.is_listed = sleeper.wanted_until >= tick;
    if (sleeper.is_listed && sleeper.entity.id) cast_.push_back(sleeper.entity);
    return !sleeper.is_listed;
  });
  return cast_;
}

}  // namespace fairshot::harness
