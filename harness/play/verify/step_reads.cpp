#include "play/verify/step_reads.hpp"

#include <algorithm>
#include <map>

namespace fairshot::harness {
namespace {

double distance_to_read_m(const Description& description, const ReadEntity& entity, Vec3d from) {
  return length(RoleReader(description.types[entity.view.type]).position(entity.state.data()) - from);
}

}  // namespace

void StepReads::add(const Description& description, const StepQuery& query, std::span<const EntityView> found) {
  std::vector<ReadEntity>& kept = reads_.emplace_back(query, std::vector<ReadEntity>()).second;
  for (const EntityView& view : found) kept.push_back({view, copy_state(description.types[view.type], view.state)});
}

std::vector<ReadEntity> StepReads::answer(const Description& description, const StepQuery& query) const {
  std::map<std::uint32_t, const ReadEntity*> by_slot;
  for (const auto& [asked, found] : reads_) {
    if (asked == query) return found;
    for (const ReadEntity& entity : found) by_slot.emplace(entity.view.id.slot, &entity);
  }
  std::vector<ReadEntity> found;
  for (const auto& [slot, entity] : by_slot) {
    const EntityType& type = description.types[entity->view.type];
    float radius_m = type.articulated_radius_m;
    for (const Part& part : type.hull) radius_m = std::max(radius_m, length(part.centre) + part.radius_m());
    if (query.sought ? query.sought == entity->view.id
                     : distance_to_read_m(description, *entity, query.centre) <= query.radius_m + radius_m) {
      found.push_back(*entity);
    }
  }
  return found;
}

bool StepReads::forget_beyond(const Description& description, Vec3d centre, float reach_m) {
  std::size_t forgotten = 0;
  for (auto& [asked, found] : reads_) {
    forgotten += std::erase_if(
        found, [&](const ReadEntity& entity) { return distance_to_read_m(description, entity, centre) > reach_m; });
  }
  return forgotten != 0;
}

}  // namespace fairshot::harness
