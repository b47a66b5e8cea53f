#include "server/tick/neighbourhood.hpp"

namespace fairshot::detail {

void Neighbourhood::list_near(EntityId reader, Tick tick, Vec3d centre, float radius_m, Vector<EntityId>& near) {
  const Connection* viewer = viewer_of(reader, tick);
  const Judging judging = viewer != nullptr ? context_.policy.judging : Judging::present;
  Tick viewed_tick = tick;
  if (judging != Judging::present) {
    const View& view = ViewRebuilder::view_at(*viewer, viewer->inputs().views().log(), tick);
    viewed_tick =
        judging == Judging::history ? tick - view.delay / subticks : context_.timing.tick_of(view.applied.newest());
  }
  views_.start_query();
  store_.paths().list_near(centre, candidates_, [&](const TypeInfo& type) {
    return type.interacts() && type.roles.has_position()
               ? std::optional<double>(radius_m + type.radius_m + (viewer != nullptr ? type.view_bound_m : 0))
               : std::nullopt;
  });
  for (const std::uint16_t slot : candidates_) {
    const Entity* entity = store_.slots()[slot];
    const TypeInfo& type = *entity->type;
    if (viewer == nullptr || views_.may_be_drawn_near(*entity, centre, radius_m + type.radius_m, tick, viewed_tick))
      near.push_back(entity->id);
  }
}

// Only a change within its reach wakes an entity, so one that depends on more cannot sleep.
void Neighbourhood::note_reading(EntityId reader, bool is_by_distance) {
  Entity* entity = store_.find(reader);
  if (entity != nullptr && !(is_by_distance && entity->type->type.reach_m > 0)) entity->awake_through = store_.tick();
}

}  // namespace fairshot::detail
