#pragma once

#include "server/world/entity.hpp"

namespace fairshot::detail {

/// A spatial index of where each entity has been in the ticks that are remembered, so that one index serves queries
/// about any of them. An entity has one box for its recent path and one for the path before that, which is dropped once
/// it is forgotten. A teleport starts a new box.
class PathIndex {
 public:
  explicit PathIndex(const MatchContext& context);

  /// For a new entity, of which its type now has `count`.
  void add(Entity& entity, Tick tick, std::size_t count);
  static bool covers(const Entity& entity, Tick tick, const void* state) {
    return tick >= entity.path.recent_since && entity.path.box.holds(entity.type->roles.position(state));
  }
  /// After its state of `tick` has changed.
  void note(Entity& entity, Tick tick) {
    const void* state = entity.states.at(tick).state;
    if (!covers(entity, tick, state)) extend(entity, tick, entity.type->roles.position(state));
  }
  /// Once a tick, for an entity that may move.
  void age(Entity& entity, Tick tick) {
    if (tick - entity.path.recent_since >= context_.timing.history) renew(entity, tick);
  }
  /// It has been where it is at `tick` for as long as is remembered.
  void tighten(Entity& entity, Tick tick);
  void remove(Entity& entity);

  // These fill `slots`, in order. `reach_m(type)` gives a distance, or nothing to leave a type out.
  /// At least all the entities that have been within their type's reach of a point.
  template <typename Reach>
  void list_near(Vec3d point, Vector<std::uint16_t>& slots, Reach reach_m) const {
    list([&](double radius_m, auto search) { search(Box::around(point, radius_m)); }, slots, reach_m);
  }
  /// The same for some segments.
  template <typename Reach>
  void list_along(const Segments& segments, Vector<std::uint16_t>& slots, Reach reach_m) const {
    list([&](double radius_m, auto search) { for_each_box_along(segments, radius_m, search); }, slots, reach_m);
  }

 private:
  template <typename Areas, typename Reach>
  void list(Areas for_each_area, Vector<std::uint16_t>& slots, Reach reach_m) const {
    slots.clear();
    for (const TypeInfo& type : context_.types) {
      const std::optional<double> radius_m = reach_m(type);
      if (!radius_m) continue;
      for_each_area(*radius_m, [&](const Box& area) {
        grids_[type.id].for_each_meeting(area, [&](std::uint16_t slot, const Box& /*box*/) { slots.push_back(slot); });
      });
    }
    sort_without_repeats(slots);
  }
  void extend(Entity& entity, Tick tick, Vec3d position);
  void renew(Entity& entity, Tick tick);
  void restart(Entity& entity, Tick tick);
  void join_earlier(Entity& entity, const Box& box);
  void drop_earlier(Entity& entity);

  const MatchContext& context_;
  Vector<BoxGrid> grids_;  ///< By type.
};

}  // namespace fairshot::detail
