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
      poser_(context),
      query_hits_(context.memory) {
  for (const TypeInfo& type : context.types) {
    if (!type.type.hull.empty()) rehearse(sweeper(), type);
  }
}

std::optional<MovingHull> HitScene::hull_of(std::uint32_t target) {
  const Posed from = posed(target, step_ - 1);
  return poser_.hull(*list_.targets[target].type, step_, from, posed(target, step_));
}

std::optional<MovingHull> HitScene::target_hull(std::uint32_t target) {
  return std::ranges::find(passed_, target_id(target)) == passed_.end() ? hull_of(target) : std::nullopt;
}

std::optional<Contact> HitScene::first_contact(const Ray& line, float fraction, bool is_instant, EntityId shooter,
                                               std::span<const EntityId> passed) {
  const auto& [from, to, radius_m, layers] = line;
  passed_ = passed;
  if (is_instant) focus(segment_of(line), radius_m);
  const std::span<const Contact> contacts =
      is_instant ? cast_at_targets(line, fraction, list_.bounds, shooter)
                 : sweep({1, &from.x, &from.y, &from.z, &to.x, &to.y, &to.z, &fraction}, layers, shooter);
  passed_ = {};
  if (contacts.empty()) return std::nullopt;
  Contact first = contacts.front();
  if (!is_instant) first.fraction = (first.fraction - fraction) / (1 - fraction);
  return first;
}

std::optional<Vec3d> HitScene::centre_of(EntityId entity) {
  focus_on(entity);
  const auto found = std::ranges::find(list_.targets, entity, &Target::id);
  if (found == list_.targets.end()) return std::nullopt;
  const TypeInfo& type = *found->type;
  const void* state = posed(static_cast<std::uint32_t>(found - list_.targets.begin()), step_).state;
  if (state == nullptr || !type.roles.alive(state)) return std::nullopt;
  return type.roles.pose(state).to_world(type.centre);
}

std::span<const Contact> HitScene::sweep(const Segments& segments, std::uint32_t layers, EntityId ignored) {
  focus(segments, 0);
  return sweep_targets(segments, list_.bounds, layers, ignored);
}

std::span<const Contact> HitScene::cast(const Ray& ray, float fraction, EntityId ignored) {
  focus(segment_of(ray), ray.radius_m);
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
