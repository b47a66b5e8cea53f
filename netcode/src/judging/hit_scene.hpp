#pragma once

#include "history/target_scene.hpp"
#include "judging/projectile_batch.hpp"

namespace fairshot::detail {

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
  /// Valid until the next `select`.
  virtual Posed posed(std::uint32_t target, Tick tick) = 0;
  /// False lets a round pass through the target that it touched, and all its other parts.
  virtual bool allows(const Hit& /*hit*/, const Contact& /*contact*/, Vec3d /*muzzle*/) { return true; }
  /// For `ProjectileBatch::fly`, where rounds are never drawn.
  virtual FlownStep* shared_step() { return nullptr; }

  std::span<const Contact> sweep(const Segments& segments, std::uint32_t layers, EntityId ignored);
  /// Nearest first, up to the static world.
  std::span<const Contact> cast(const Ray& ray, float fraction, EntityId ignored);
  std::span<const QueryHit> query(const Ray& ray, float fraction, EntityId ignored);
  /// Fills in what the scene knows of a hit: the target, its part, its pose and the step.
  void describe(const Contact& contact, float fraction, Hit& hit);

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
  /// Nothing if the target cannot be hit. The spans are valid until the next call.
  std::optional<MovingHull> moving_hull(const TypeInfo& type, Posed from, Posed to);

  const MatchContext& context_;
  Tick step_ = -1;
  TargetList list_;

 private:
  EntityId target_id(std::uint32_t target) const final { return list_.targets[target].id; }
  std::optional<MovingHull> target_hull(std::uint32_t target) final;

  Vector<Part> parts_from_, parts_to_;
  Vector<QueryHit> query_hits_;
};

}  // namespace fairshot::detail
