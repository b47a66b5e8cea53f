#include "server/world/path_index.hpp"

namespace fairshot::detail {
namespace {

constexpr double path_cell_m = 16;
/// A box that must grow takes in this much more of the entity's way, so that it need not grow at every tick.
constexpr float spare_travel_s = 0.2F;

Vec3d position_at(const Entity& entity, Tick tick) { return entity.type->roles.position(entity.states.at(tick).state); }

}  // namespace

PathIndex::PathIndex(const MatchContext& context) : context_(context), grids_(context.memory) {
  grids_.reserve(context.types.size());
  while (grids_.size() < context.types.size()) grids_.emplace_back(path_cell_m, context.memory);
}

void PathIndex::add(Entity& entity, Tick tick, std::size_t count) {
  BoxGrid& grid = grids_[entity.type->id];
  grid.reserve(2 * count);
  const Box box = Box::around(position_at(entity, tick));
  entity.path = {.recent_since = tick, .box = box, .recent = grid.insert(entity.id.slot, box)};
}

void PathIndex::extend(Entity& entity, Tick tick, Vec3d position) {
  Entity::Path& path = entity.path;
  if (!std::isfinite(dot(position, position))) return;
  if (tick < path.recent_since) return join_earlier(entity, Box::around(position));
  if (tick == entity.teleport_tick) {
    join_earlier(entity, path.box);
    return restart(entity, tick);
  }
  const Vec3d ahead(entity.type->roles.velocity(entity.states.at(tick).state) * spare_travel_s);
  path.box = path.box.joined(Box::between(position + ahead, position));
  grids_[entity.type->id].move(path.recent, path.box);
}

void PathIndex::renew(Entity& entity, Tick tick) {
  drop_earlier(entity);
  join_earlier(entity, entity.path.box);
  restart(entity, tick);
}

void PathIndex::tighten(Entity& entity, Tick tick) {
  drop_earlier(entity);
  restart(entity, tick);
}

void PathIndex::restart(Entity& entity, Tick tick) {
  entity.path.box = Box::around(position_at(entity, tick));
  entity.path.recent_since = tick;
  grids_[entity.type->id].move(entity.path.recent, entity.path.box);
}

void PathIndex::join_earlier(Entity& entity, const Box& box) {
  BoxGrid& grid = grids_[entity.type->id];
  BoxGrid::Handle& earlier = entity.path.earlier;
  if (earlier == BoxGrid::none) {
    earlier = grid.insert(entity.id.slot, box);
  } else {
    grid.move(earlier, grid.box(earlier).joined(box));
  }
}

void PathIndex::drop_earlier(Entity& entity) {
  if (entity.path.earlier != BoxGrid::none)
    grids_[entity.type->id].erase(std::exchange(entity.path.earlier, BoxGrid::none));
}

void PathIndex::remove(Entity& entity) {
  drop_earlier(entity);
  grids_[entity.type->id].erase(std::exchange(entity.path.recent, BoxGrid::none));
}

}  // namespace fairshot::detail
