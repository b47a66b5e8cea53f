#include "judging/scene.hpp"

namespace fairshot::detail {
namespace {

/// A target that has just appeared or jumped stands still at its new pose, so nothing is hit on the way there.
Scene::Posed start_of_step(Scene::Posed from, Scene::Posed to) {
  return from.state != nullptr && from.teleports == to.teleports ? from : to;
}

}  // namespace

Scene::Scene(const Rules& rules)
    : rules_(rules),
      targets_(rules.memory),
      sweeper_(rules.memory),
      bounds_(rules.memory),
      parts_from_(rules.memory),
      parts_to_(rules.memory),
      query_hits_(rules.memory) {}

void Scene::add_target(const Target& target, Posed from, Posed to, float allowance_m) {
  const TypeRules& type = *target.type;
  if (to.state == nullptr || type.type.hull.empty()) return;
  targets_.push_back(target);
  bounds_.push_back(
      {type.roles.position(start_of_step(from, to).state), type.roles.position(to.state), type.radius_m + allowance_m});
}

std::optional<MovingHull> Scene::moving_hull(const TypeRules& type, Posed from, Posed to) {
  if (to.state == nullptr || !type.roles.alive(to.state)) return std::nullopt;
  from = start_of_step(from, to);
  MovingHull moving{type.roles.pose(from.state), type.roles.pose(to.state), type.type.hull, type.type.hull};
  if (type.type.articulated_radius_m > 0) {
    const auto pose_parts = [&](Vector<Part>& parts, Tick tick, const void* state) {
      parts.assign(type.type.hull.begin(), type.type.hull.end());
      rules_.game.pose_hull(type.id, rules_.moment(tick, Reason::judge), state, parts);
      return std::span<const Part>(parts);
    };
    moving.parts_from = pose_parts(parts_from_, from.state == to.state ? step_ : step_ - 1, from.state);
    moving.parts_to = pose_parts(parts_to_, step_, to.state);
  }
  return moving;
}

std::optional<MovingHull> Scene::hull(std::uint32_t target) {
  if (targets_[target].id == ignored_) return std::nullopt;
  const Posed from = posed(target, step_ - 1);
  return moving_hull(*targets_[target].type, from, posed(target, step_));
}

std::span<const Contact> Scene::sweep(const Segments& segments, std::uint32_t layers, EntityId ignored) {
  ignored_ = ignored;
  return sweeper_.sweep(segments, bounds_, *this, layers);
}

std::span<const Contact> Scene::cast(const Ray& ray, float fraction, EntityId ignored) {
  ignored_ = ignored;
  std::span<const Contact> contacts = sweeper_.cast(ray, fraction, bounds_, *this);
  if (contacts.empty() || ray.from == ray.to) return contacts;
  const float reach = rules_.game.cast_world(ray.from, ray.to);
  while (!contacts.empty() && contacts.back().fraction > reach) contacts = contacts.first(contacts.size() - 1);
  return contacts;
}

std::span<const QueryHit> Scene::query(const Ray& ray, float fraction, EntityId ignored) {
  query_hits_.clear();
  for (const Contact& contact : cast(ray, fraction, ignored)) {
    query_hits_.push_back({targets_[contact.target].id, contact.part_id, contact.fraction, contact.point_in_part});
  }
  return query_hits_;
}

void Scene::describe(const Contact& contact, float fraction, Hit& hit) {
  const RoleReader& roles = targets_[contact.target].type->roles;
  const Posed to = posed(contact.target, step_);
  const Posed from = start_of_step(posed(contact.target, step_ - 1), to);
  hit.target = targets_[contact.target].id;
  hit.part_id = contact.part_id;
  hit.point_in_part = contact.point_in_part;
  hit.tick = step_;
  hit.fraction = fraction;
  hit.target_pose = lerp(roles.pose(from.state), roles.pose(to.state), fraction);
}

}  // namespace fairshot::detail
