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
  for (const Entity* entity : store_.interacting()) {
    const TypeInfo& type = *entity->type;
    if (views_.may_be_drawn_near(*entity, centre, radius_m + type.radius_m, tick, viewed_tick))
      near.push_back(entity->id);
  }
}

}  // namespace fairshot::detail
