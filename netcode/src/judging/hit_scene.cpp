#include "judging/hit_scene.hpp"

namespace fairshot::detail {

namespace {

/// A sweeper takes its memory when a round first comes near a hull, which may be minutes into a match.
void rehearse(Sweeper& sweeper, const TypeInfo& type) {
  struct AtRest final : HullSource {
    std::optional<MovingHull> hull(std::uint32_t /*target*/) override { return MovingHull{{}, {}, parts, parts}; }
    std::span<const Part> parts;
  } source;
  source.parts = type.type.hull;
  const double middle = 0;
  const float start_fraction = 0;
  const TargetBound bound{.radius_m = type.radius_m};
  sweeper.sweep({1, &middle, &middle, &middle, &middle, &middle, &middle, &start_fraction}, {&bound, 1}, source);
}

}  // namespace

HitScene::HitScene(const MatchContext& context)
    : context_(context),
      list_(context.memory),
      sweeper_(context.memory),
      parts_from_(context.memory),
      parts_to_(context.memory),
      query_hits_(context.memory) {
  for (const TypeInfo& type : context.types) {
    if (!type.type.hull.empty()) rehearse(sweeper_, type);
    parts_from_.reserve(type.type.hull.size());
    parts_to_.reserve(type.type.hull.size());
  }
}

std::optional<MovingHull> HitScene::moving_hull(const TypeInfo& type, Posed from, Posed to) {
  if (to.state == nullptr || !type.roles.alive(to.state)) return std::nullopt;
  from = start_of_step(from, to);
  MovingHull moving{type.roles.pose(from.state), type.roles.pose(to.state), type.type.hull, type.type.hull};
  if (type.type.articulated_radius_m > 0) {
    const auto pose_parts = [&](Vector<Part>& parts, Tick tick, const void* state) {
      parts.assign(type.type.hull.begin(), type.type.hull.end());
      context_.game.pose_hull(type.id, context_.moment(tick, Reason::judge), state, parts);
      return std::span<const Part>(parts);
    };
    moving.parts_from = pose_parts(parts_from_, from.state == to.state ? step_ : step_ - 1, from.state);
    moving.parts_to = pose_parts(parts_to_, step_, to.state);
  }
  return moving;
}

std::optional<MovingHull> HitScene::hull(std::uint32_t target) {
  if (list_.targets[target].id == ignored_) return std::nullopt;
  const Posed from = posed(target, step_ - 1);
  return moving_hull(*list_.targets[target].type, from, posed(target, step_));
}

std::span<const Contact> HitScene::sweep(const Segments& segments, std::uint32_t layers, EntityId ignored) {
  ignored_ = ignored;
  return sweeper_.sweep(segments, list_.bounds, *this, layers);
}

std::span<const Contact> HitScene::cast(const Ray& ray, float fraction, EntityId ignored) {
  ignored_ = ignored;
  std::span<const Contact> contacts = sweeper_.cast(ray, fraction, list_.bounds, *this);
  if (contacts.empty() || ray.from == ray.to) return contacts;
  const float reach = context_.game.cast_world(ray.from, ray.to);
  while (!contacts.empty() && contacts.back().fraction > reach) contacts = contacts.first(contacts.size() - 1);
  return contacts;
}

std::span<const QueryHit> HitScene::query(const Ray& ray, float fraction, EntityId ignored) {
  query_hits_.clear();
  for (const Contact& contact : cast(ray, fraction, ignored)) {
    query_hits_.push_back({list_.targets[contact.target].id, contact.part_id, contact.fraction, contact.point_in_part});
  }
  return query_hits_;
}

void HitScene::describe(const Contact& contact, float fraction, Hit& hit) {
  const RoleReader& roles = list_.targets[contact.target].type->roles;
  const Posed to = posed(contact.target, step_);
  const Posed from = start_of_step(posed(contact.target, step_ - 1), to);
  hit.target = list_.targets[contact.target].id;
  hit.part_id = contact.part_id;
  hit.point_in_part = contact.point_in_part;
  hit.tick = step_;
  hit.fraction = fraction;
  hit.target_pose = lerp(roles.pose(from.state), roles.pose(to.state), fraction);
}

}  // namespace fairshot::detail
