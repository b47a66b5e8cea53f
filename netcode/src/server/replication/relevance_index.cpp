#include "server/replication/relevance_index.hpp"

namespace fairshot::detail {

RelevanceIndex::RelevanceIndex(const MatchContext& context)
    : entries_(context.memory),
      grids_(context.memory),
      everywhere_(context.memory),
      notices_(context.memory, kept_notices) {
  grids_.reserve(context.types.size());
  for (const TypeInfo& type : context.types) grids_.emplace_back(type.type.relevance_m / 2.0, context.memory);
}

void RelevanceIndex::resize(std::size_t slot_count) {
  entries_.resize(slot_count);
  everywhere_.reserve(slot_count);
}

void RelevanceIndex::add(EntityId id, const TypeInfo& type, Vec3d position) {
  remove(id.slot);
  Entry& entry = entries_[id.slot] = {.anchor = position, .type = &type, .generation = id.generation};
  if (type.type.relevance_m > 0) {
    entry.handle = grids_[type.id].insert(id.slot, Box::around(position));
  } else {
    everywhere_.insert(id.slot);
  }
  notify(id.slot, position);
}

void RelevanceIndex::update(EntityId id, const TypeInfo& type, Vec3d position) {
  Entry& entry = entries_[id.slot];
  if (entry.generation != id.generation || entry.type != &type) return add(id, type, position);
  if (entry.handle != BoxGrid::none) grids_[type.id].move(entry.handle, Box::around(position));
  notify(id.slot, std::exchange(entry.anchor, position));
}

void RelevanceIndex::remove(std::uint16_t slot) {
  Entry& entry = entries_[slot];
  if (entry.type == nullptr) return;
  if (entry.handle != BoxGrid::none) grids_[entry.type->id].erase(entry.handle);
  everywhere_.erase(slot);
  notify(slot, entry.anchor);
  entry = {};
}

void RelevanceIndex::notify(std::uint16_t slot, Vec3d from) {
  const Entry& entry = entries_[slot];
  const double relevance_m = entry.type->type.relevance_m;
  constexpr double rounding_room = 1.001;
  const double leave_m = relevance_m > 0 ? RelevanceRange(relevance_m).leave_m * rounding_room : HUGE_VAL;
  notices_[notice_count_++] = {from, entry.anchor, static_cast<float>(leave_m), slot, entry.type->id};
}

}  // namespace fairshot::detail
