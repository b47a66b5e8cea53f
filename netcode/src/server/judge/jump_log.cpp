#include "server/judge/jump_log.hpp"

namespace fairshot::detail {

TargetBound JumpLog::Jump::bound_at(Tick later) const {
  const Vec3d half_path = stride_m * (static_cast<double>(later - tick + 1) / 2);
  const TypeInfo& type = *entity->type;
  return {from + half_path, from + half_path,
          type.radius_m + type.view_bound_m + static_cast<float>(length(half_path))};
}

void JumpLog::update(const EntityStore& store) {
  const Tick tick = store.tick();
  // An older view is too old to be judged. A slot is not used again so soon, either.
  std::erase_if(jumps_, [&](const Jump& jump) { return jump.tick < tick - context_.timing.tick_hz; });
  motions_.resize(store.slots().size());
  for (const TypeInfo& type : context_.types) {
    if (!type.type.hull.empty()) store.for_each_active(type, [&](const Entity& entity) { follow(entity, tick); });
  }
}

void JumpLog::follow(const Entity& entity, Tick tick) {
  const TypeInfo& type = *entity.type;
  Motion& motion = motions_[entity.id.slot];
  if (!entity.is_live()) {
    motion.could_be_hit = false;
    return;
  }
  const void* state = entity.states.at(tick).state;
  const Vec3d position = type.roles.position(state), stride_m = position - motion.position;
  const Vec3d surprise_m = stride_m - motion.stride_m;
  const double least_m = std::max(type.view_bound_m, type.radius_m);
  const bool jumps = motion.could_be_hit && !motion.has_jumped && dot(surprise_m, surprise_m) > least_m * least_m;
  if (jumps) jumps_.push_back({&entity, tick, motion.position, motion.stride_m});
  const Vec3d next_stride_m = motion.could_be_hit ? stride_m : Vec3d(type.roles.velocity(state) * context_.timing.dt_s);
  motion = {position, next_stride_m, type.roles.alive(state), jumps};
}

}  // namespace fairshot::detail
