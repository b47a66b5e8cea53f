#include "server/tick/neighbourhood.hpp"

namespace fairshot::detail {

void Neighbourhood::list_near(EntityId reader, Tick tick, Vec3d centre, float radius_m, Vector<EntityId>& near) {
  const Connection* viewer = viewer_of(reader, tick);
  const Judging judging = viewer != nullptr ? context_.policy.judging : Judging::present;
  // A view can still show an entity where it was before a jump or its removal.
  Tick viewed_tick = tick;
  if (judging != Judging::present) {
    const View& view = ViewRebuilder::view_at(*viewer, viewer->inputs().views().log(), tick);
    viewed_tick =
        judging == Judging::history ? tick - view.delay / subticks : context_.timing.tick_of(view.applied.newest());
  }
  for (const Entity* entity : store_.interacting()) {
    const TypeInfo& type = *entity->type;
    const double reach_m = radius_m + type.radius_m + (viewer != nullptr ? type.view_bound_m : 0);
    const auto is_near_at = [&](Tick then) {
      const Posed posed = store_.truth(*entity, then);
      if (posed.state == nullptr) return false;
      const Vec3d gap = type.roles.position(posed.state) - centre;
      return dot(gap, gap) <= reach_m * reach_m;
    };
    if (is_near_at(tick) || (viewed_tick < tick && is_near_at(viewed_tick))) near.push_back(entity->id);
  }
}

}  // namespace fairshot::detail
