// Bullet with no rewinding of its world, which would be slower. A tick builds one tree of each vehicle's whole history,
// and a vehicle is posed for a shooter once, and only when a ray reaches it there.
#include <btBulletCollisionCommon.h>

#include <utility>

#include "bench/sweep/battle.hpp"

namespace fairshot::bench {
namespace {

btVector3 to_bullet(Vec3d v) { return {btScalar(v.x), btScalar(v.y), btScalar(v.z)}; }

btTransform to_bullet(const Pose& pose) {
  const Quat q = pose.orientation;
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(pose.position));
}

class BulletContender final : public Contender, btDbvt::ICollide {
 public:
  explicit BulletContender(const Battle& battle) : battle_(battle), objects_(battle.vehicles.size()) {
    for (const std::vector<Part>& parts : battle.hulls) {
      auto& hull = hulls_.emplace_back(std::make_unique<btCompoundShape>());
      for (const Part& part : parts) {
        hull->addChildShape(to_bullet(Pose{Vec3d(part.centre), part.orientation}),
                            shapes_.emplace_back(shape_of(part)).get());
      }
    }
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      objects_[i].setCollisionShape(hulls_[battle.vehicles[i].hull].get());
      objects_[i].setUserIndex(static_cast<int>(i));
    }
  }

  void judge_tick(std::vector<RoundHit>& hits) override {
    tree_.clear();
    posed_for_.assign(objects_.size(), nullptr);
    for (btCollisionObject& object : objects_) {
      const Vehicle& vehicle = battle_.vehicles[object.getUserIndex()];
      const btVector3 ends[] = {to_bullet(vehicle.position_at(0)), to_bullet(vehicle.position_at(1))};
      btDbvtVolume volume = btDbvtVolume::FromPoints(ends, 2);
      volume.Expand(btVector3(7, 7, 7));
      tree_.insert(volume, &object);
    }
    tree_.optimizeTopDown(8);
    for (const Shooter& shooter : battle_.shooters) {
      shooter_ = &shooter;
      for (std::size_t round = shooter.first_round; round < shooter.first_round + shooter.round_count; ++round) {
        const btVector3 ends[] = {to_bullet(battle_.from(round)), to_bullet(battle_.to(round))};
        result_ = {ends[0], ends[1]};
        tree_.collideTVNoStackAlloc(tree_.m_root, btDbvtVolume::FromPoints(ends, 2), stack_, *this);
        if (!result_.hasHit()) continue;
        hits.push_back({round, std::uint32_t(result_.m_collisionObject->getUserIndex()), result_.m_closestHitFraction});
      }
    }
  }

 private:
  static std::unique_ptr<btCollisionShape> shape_of(const Part& part) {
    if (part.shape == Shape::sphere) return std::make_unique<btSphereShape>(part.size_m.x);
    if (part.shape == Shape::capsule) return std::make_unique<btCapsuleShapeX>(part.size_m.y, 2 * part.size_m.x);
    auto box = std::make_unique<btBoxShape>(to_bullet(Vec3d(part.size_m)));
    box->setMargin(0);
    return box;
  }

  using ICollide::Process;
  void Process(const btDbvtNode* leaf) override {
    auto* object = static_cast<btCollisionObject*>(leaf->data);
    const int index = object->getUserIndex();
    if (std::exchange(posed_for_[index], shooter_) != shooter_) {
      object->setWorldTransform(to_bullet(battle_.vehicles[index].pose_at(shooter_->view_time)));
    }
    const btQuaternion unturned = btQuaternion::getIdentity();
    btCollisionWorld::rayTestSingle(btTransform(unturned, result_.m_rayFromWorld),
                                    btTransform(unturned, result_.m_rayToWorld), object, object->getCollisionShape(),
                                    object->getWorldTransform(), result_);
  }

  const Battle& battle_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btCompoundShape>> hulls_;
  std::vector<btCollisionObject> objects_;
  btDbvt tree_;
  btNodeStack stack_;
  const Shooter* shooter_ = nullptr;
  std::vector<const Shooter*> posed_for_;
  btCollisionWorld::ClosestRayResultCallback result_{{0, 0, 0}, {0, 0, 0}};
};

}  // namespace

std::unique_ptr<Contender> make_bullet(const Battle& battle) { return std::make_unique<BulletContender>(battle); }

}  // namespace fairshot::bench
