#pragma once

#include "judging/hull_poser.hpp"
#include "judging/projectile_batch.hpp"
#include "spatial/box.hpp"

namespace fairshot::detail {

/// How a round came to a hit, for the checks on its shooter.
struct Approach {
  Vec3d muzzle;
  std::optional<Vec3d> first_stop{};  ///< Where it first bounced or burst, which is what its shooter aimed at.
};

/// The targets of one step, as one side believes them to stand. A client's scene is what it draws, and the server's
/// is what its policy judges.
class HitScene : private TargetScene<EntityId> {
 public:
  struct Target {
    EntityId id;
    const TypeInfo* type;
  };

  explicit HitScene(const MatchContext& context);
  virtual ~HitScene() = default;

  /// Makes step `tick` the one that the other calls are about.
  virtual void select(Tick tick) = 0;
  /// The broad phase, which the queries here run. It may leave only the targets within `radius_m` of the segments, and
  /// number them anew.
  virtual void focus(const Segments& segments, double radius_m) = 0;
  /// The same for one entity.
  virtual void focus_on(EntityId entity) = 0;
  /// Valid until the next `select`.
  virtual Posed posed(std::uint32_t target, Tick tick) = 0;
  /// False lets a round pass through the target that it touched, and all its other parts.
  virtual bool allows(const Hit& /*hit*/, const Contact& /*contact*/, const Approach& /*approach*/) { return true; }
  /// For `ProjectileBatch::fly`, where rounds are never drawn.
  virtual FlownStep* shared_step() { return nullptr; }

  std::span<const Contact> sweep(const Segments& segments, std::uint32_t layers, EntityId ignored);
  /// Nearest first, up to the static world.
  std::span<const Contact> cast(const Ray& ray, float fraction, EntityId ignored);
  std::span<const QueryHit> query(const Ray& ray, float fraction, EntityId ignored);
  /// Fills in what the scene knows of a hit: the target, its part, its pose and the step.
  void describe(const Contact& contact, float fraction, Hit& hit);
  /// The first contact of `line`, with no regard to the static world. A round flies it from `fraction` to the end of
  /// the step, unless it is instant. The contact's `fraction` is a share of the line.
  std::optional<Contact> first_contact(const Ray& line, float fraction, bool is_instant, EntityId shooter,
                                       std::span<const EntityId> passed);
  /// The middle of an entity's hull at the end of the step, if it can be hit.
  std::optional<Vec3d> centre_of(EntityId entity);

  std::span<const Target> targets() const { return list_.targets; }
  std::span<const TargetBound> bounds() const { return list_.bounds; }
  /// Nothing if the target cannot be hit. The spans are valid until the next call.
  std::optional<MovingHull> hull_of(std::uint32_t target);

 protected:
  struct TargetList {
    explicit TargetList(Memory memory) : targets(memory), bounds(memory) {}
    void clear() { targets.clear(), bounds.clear(); }

    Vector<Target> targets;
    Vector<TargetBound> bounds;
  };

  /// `allowance_m` is how far `posed` may put it from these states.
  void add_target(const Target& target, Posed from, Posed to, float allowance_m) {
    const TypeInfo& type = *target.type;
    if (to.state == nullptr || type.type.hull.empty()) return;
    list_.targets.push_back(target);
    list_.bounds.push_back(StepMotion(type.roles, from, to).bound(type.radius_m + allowance_m));
  }

  const MatchContext& context_;
  Tick step_ = -1;
  TargetList list_;

 private:
  EntityId target_id(std::uint32_t target) const final { return list_.targets[target].id; }
  std::optional<MovingHull> target_hull(std::uint32_t target) final;

  HullPoser poser_;
  std::span<const EntityId> passed_;  ///< Left out of `first_contact`.
  Vector<QueryHit> query_hits_;
};

}  // namespace fairshot::detail
