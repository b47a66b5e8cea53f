#include "physics.hpp"

#include <btBulletDynamicsCommon.h>

#include <map>

namespace warehouse {

using namespace fairshot;

namespace {

constexpr float robot_kg = 120, crate_kg = 15;
/// Bullet's collision groups. A robot meets the hall in `step_robot` instead.
enum Group : int { hall_group = 1, crate_group = 2, robot_group = 4 };

template <typename T>
btVector3 to_bullet(Vec3<T> v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}
Vec3f from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

btTransform placed(const btVector3& centre, Quat turn = {}) {
  return btTransform(btQuaternion(turn.x, turn.y, turn.z, turn.w), centre);
}

}  // namespace

std::vector<Slab> hall_slabs() {
  constexpr float out_m = hall_half_m + 1, middle_m = hall_height_m / 2;
  std::vector<Slab> slabs;
  for (const float side : {-1.0F, 1.0F}) {
    slabs.push_back({{0, 0, middle_m + side * (middle_m + 1)}, {out_m, out_m, 1}});
    slabs.push_back({{side * out_m, 0, middle_m}, {1, out_m, middle_m}});
    slabs.push_back({{0, side * out_m, middle_m}, {out_m, 1, middle_m}});
  }
  for (const Vec3d& pillar : pillars) {
    slabs.push_back({Vec3f(pillar) + up * middle_m, {pillar_half_m, pillar_half_m, middle_m}});
  }
  return slabs;
}

struct Physics::Scene {
  Scene() {
    dynamics.setGravity({0, 0, -9.81F});
    for (const Slab& slab : hall_slabs()) {
      btBoxShape& shape = *slab_shapes.emplace_back(std::make_unique<btBoxShape>(to_bullet(slab.half_size_m)));
      btRigidBody& body = *slabs.emplace_back(std::make_unique<btRigidBody>(0, nullptr, &shape));
      body.setWorldTransform(placed(to_bullet(slab.centre)));
      body.setFriction(1);
      dynamics.addRigidBody(&body, hall_group, btBroadphaseProxy::AllFilter);
    }
  }

  btRigidBody& body_of(const EntityView& entity) {
    std::unique_ptr<btRigidBody>& body = bodies[entity.id];
    if (body) return *body;
    if (entity.type == robot_type) {
      body = std::make_unique<btRigidBody>(robot_kg, nullptr, &robot_shape);
      body->setLinearFactor({1, 1, 0});
      body->setActivationState(DISABLE_DEACTIVATION);
      dynamics.addRigidBody(body.get(), robot_group, crate_group | robot_group);
    } else {
      btVector3 inertia;
      crate_shape.calculateLocalInertia(crate_kg, inertia);
      body = std::make_unique<btRigidBody>(crate_kg, nullptr, &crate_shape, inertia);
      const auto& crate = entity.as<Crate>();
      body->setCenterOfMassTransform(placed(to_bullet(crate.position), crate.orientation));
      body->setSleepingThresholds(0.05F, 0.05F);
      dynamics.addRigidBody(body.get(), crate_group, hall_group | crate_group | robot_group);
    }
    return *body;
  }

  // The world comes last, because it must be destroyed before what it holds.
  btCapsuleShapeZ robot_shape{robot_radius_m, robot_height_m - 2 * robot_radius_m};
  btBoxShape crate_shape{btVector3(crate_half_m, crate_half_m, crate_half_m)};
  std::vector<std::unique_ptr<btBoxShape>> slab_shapes;
  std::vector<std::unique_ptr<btRigidBody>> slabs;
  std::map<EntityId, std::unique_ptr<btRigidBody>> bodies;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
};

Physics::Physics() : scene_(std::make_unique<Scene>()) {}
Physics::~Physics() = default;

float Physics::cast(Vec3d from, Vec3d to) const {
  if (to_bullet(from) == to_bullet(to)) return 1;
  btCollisionWorld::ClosestRayResultCallback nearest(to_bullet(from), to_bullet(to));
  const btTransform start = placed(to_bullet(from)), end = placed(to_bullet(to));
  // Not the world's rayTest. Its result depends on the order of the broadphase, which crates change on the server.
  for (const auto& slab : scene_->slabs) {
    btScalar share = 1;
    btVector3 low, high, normal;
    slab->getAabb(low, high);
    if (!btRayAabb(start.getOrigin(), end.getOrigin(), low, high, share, normal)) continue;
    btCollisionWorld::rayTestSingle(start, end, slab.get(), slab->getCollisionShape(), slab->getWorldTransform(),
                                    nearest);
  }
  return nearest.m_closestHitFraction;
}

void Physics::step(World& world) {
  const float dt_s = world.moment().dt_s;
  const auto is_solid = [](const EntityView& entity) { return entity.type != robot_type || entity.as<Robot>().alive; };
  std::erase_if(scene_->bodies, [&](const auto& entry) {
    const std::optional<EntityView> entity = world.find(entry.first);
    if (entity && is_solid(*entity)) return false;
    scene_->dynamics.removeRigidBody(entry.second.get());
    return true;
  });

  // A robot has been stepped already, and a late input may have moved it. Bullet takes it through that step again.
  const auto start_of_step = [&](const Robot& robot) {
    return to_bullet(robot.position) + to_bullet(up * (robot_height_m / 2) - robot.velocity_mps * dt_s);
  };
  for (const EntityView& entity : world.entities()) {
    if (!is_solid(entity)) continue;
    btRigidBody& body = scene_->body_of(entity);
    if (entity.type != robot_type) continue;
    body.setCenterOfMassTransform(placed(start_of_step(entity.as<Robot>())));
    body.setLinearVelocity(to_bullet(entity.as<Robot>().velocity_mps));
  }
  scene_->dynamics.stepSimulation(dt_s, 0);

  for (const auto& [id, body] : scene_->bodies) {
    const EntityView entity = *world.find(id);
    const Vec3f centre = from_bullet(body->getCenterOfMassPosition()), speed = from_bullet(body->getLinearVelocity());
    if (entity.type == crate_type) {
      const btQuaternion turn = body->getOrientation();
      const Quat orientation{turn.x(), turn.y(), turn.z(), turn.w()};
      *world.edit_as<Crate>(id) = {Vec3d(centre), orientation, speed,
                                   rotate(inverse(orientation), from_bullet(body->getAngularVelocity()))};
    } else if (length(speed - entity.as<Robot>().velocity_mps) > 1e-3F) {
      // Only a robot that met something is written back, so that its owner's prediction is exact in the open.
      Robot& robot = *world.edit_as<Robot>(id);
      robot.position = {centre.x, centre.y, 0};
      robot.velocity_mps = {speed.x, speed.y, 0};
    }
  }
}

void Physics::knock(EntityId crate, Vec3f point, Vec3f impulse_ns) {
  const auto found = scene_->bodies.find(crate);
  if (found == scene_->bodies.end()) return;
  btRigidBody& body = *found->second;
  body.activate();
  body.applyImpulse(to_bullet(impulse_ns), body.getWorldTransform().getBasis() * to_bullet(point));
}

}  // namespace warehouse
