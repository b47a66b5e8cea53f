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
    : TargetScene(context.memory),
      context_(context),
      list_(context.memory),
      parts_from_(context.memory),
      parts_to_(context.memory),
      query_hits_(context.memory) {
  for (const TypeInfo& type : context.types) {
    if (!type.type.hull.empty()) rehearse(sweeper(), type);
    parts_from_.reserve(type.type.hull.size());
    parts_to_.reserve(type.type.hull.size());
  }
}

std::optional<MovingHull> HitScene::moving_hull(const TypeInfo& type, Posed from, Posed to) {
  if (to.state == nullptr || !type.roles.alive(to.state)) return std::nullopt;
  const StepMotion motion(type.roles, from, to);
  if (type.type.articulated_radius_m == 0) return motion.hull(type.type.hull, type.type.hull);
  const auto pose_parts = [&](Vector<Part>& parts, Tick tick, const void* state) {
    parts.assign(type.type.hull.begin(), type.type.hull.end());
    context_.game.pose_hull(type.id, context_.moment(tick, Reason::judge), state, parts);
  };
  pose_parts(parts_from_, motion.from() == motion.to() ? step_ : step_ - 1, motion.from());
  pose_parts(parts_to_, step_, motion.to());
  return motion.hull(parts_from_, parts_to_);
}

std::optional<MovingHull> HitScene::target_hull(std::uint32_t target) {
  const Posed from = posed(target, step_ - 1);
  return moving_hull(*list_.targets[target].type, from, posed(target, step_));
}

std::span<const Contact> HitScene::sweep(const Segments& segments, std::uint32_t layers, EntityId ignored) {
  return sweep_targets(segments, list_.bounds, layers, ignored);
}

std::span<const Contact> HitScene::cast(const Ray& ray, float fraction, EntityId ignored) {
  std::span<const Contact> contacts = cast_at_targets(ray, fraction, list_.bounds, ignored);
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
  const StepMotion motion(roles, posed(contact.target, step_ - 1), to);
  hit.target = list_.targets[contact.target].id;
  hit.part_id = contact.part_id;
  hit.point_in_part = contact.point_in_part;
  hit.tick = step_;
  hit.fraction = fraction;
  hit.target_pose = motion.pose(fraction);
}

}  // namespace fairshot::detail
