#include "seat/bodies.hpp"

namespace fairshot::playground {

std::vector<Part> posed_hull(const Viewer& viewer, const EntityView& entity) {
  const EntityType& type = viewer.shown.description.types[entity.type];
  std::vector<Part> parts = type.hull;
  if (type.articulated_radius_m > 0) viewer.shown.game->pose_hull(entity.type, viewer.moment, entity.state, parts);
  return parts;
}

NameTags add_bodies(const Viewer& viewer, std::span<const Drawn> entities, FrameBodies& bodies) {
  const ShownGame& shown = viewer.shown;
  const Drawn* own = shown.body_of(viewer.seat, entities);
  const int own_team = own != nullptr ? viewer.cast.badge(shown, *own, true).team : 0;
  NameTags names;
  for (const Drawn& entity : entities) {
    const RoleReader& roles = shown.roles[entity.type];
    if (!roles.has_position()) continue;
    const bool is_owned = entity.owner != no_client;
    EntityBadge badge = viewer.cast.badge(shown, entity, is_owned && shown.body_of(entity.owner, entities) == &entity);
    FrameBody body{.drawn = entity,
                   .player = viewer.cast.occupant(entity.owner).player,
                   .model = badge.model,
                   .eye = shown.eye(entity)};
    if (roles.alive(entity.state)) body.flags |= FrameBody::alive;
    if (entity.teleported) body.flags |= FrameBody::teleported;
    if (shown.scenery.looks[entity.type].eye) body.flags |= FrameBody::has_eye;
    if ((is_owned && entity.owner == viewer.seat) || (own_team != 0 && badge.team == own_team)) {
      body.flags |= FrameBody::friendly;
    }
    if (!shown.turns(entity.type)) {
      const Vec3f ahead = rotate(body.eye.orientation, Vec3f{1, 0, 0});
      body.heading_rad = std::atan2(ahead.y, ahead.x);
    }
    const EntityType& type = shown.description.types[entity.type];
    std::vector<Part> posed;
    if (type.articulated_radius_m > 0) {
      body.posed = posed = posed_hull(viewer, entity);
      body.rest = type.hull;
    }
    bodies.add(body);
    if (!badge.name.empty()) names[entity.id] = std::move(badge.name);
  }
  return names;
}

}  // namespace fairshot::playground
