// Entities, made ready for the page.
#pragma once

#include "protocol/frame_message.hpp"
#include "seat/cast.hpp"

namespace fairshot::playground {

/// Whose screen it is, and when.
struct Viewer {
  const ShownGame& shown;
  const Cast& cast;
  ClientId seat = no_client;
  Moment moment;
};

using NameTags = std::map<EntityId, std::string>;

/// Adds each entity that has a position, and returns the names of those that have one.
NameTags add_bodies(const Viewer& viewer, std::span<const Drawn> entities, FrameBodies& bodies);

/// The entity's hitboxes as they are posed.
std::vector<Part> posed_hull(const Viewer& viewer, const EntityView& entity);

}  // namespace fairshot::playground
