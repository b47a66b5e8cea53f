// Embree on one thread. Each hull's tree is built once. A tick rebuilds only the small tree of instances, which all
// shooters share: motion blur gives each ray its shooter's view.
#include <embree3/rtcore.h>

#include <algorithm>

#include "bench/sweep/battle.hpp"

namespace fairshot::bench {
namespace {

class EmbreeContender final : public Contender {
 public:
  EmbreeContender(const Battle& battle, EmbreeQuery query) : battle_(battle), query_(query) {
    for (const std::vector<Part>& parts : battle.hulls) hulls_.push_back(build_hull(parts));
    for (const Vehicle& vehicle : battle.vehicles) {
      RTCGeometry instance = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE);
      rtcSetGeometryInstancedScene(instance, hulls_[vehicle.hull]);
      rtcSetGeometryTimeStepCount(instance, 2);
      attach(world_, instance);
    }
  }
  ~EmbreeContender() override {
    rtcReleaseScene(world_);
    for (RTCScene hull : hulls_) rtcReleaseScene(hull);
    rtcReleaseDevice(device_);
  }

  void judge_tick(std::vector<RoundHit>& hits) override {
    pose_vehicles();
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (const Shooter& shooter : battle_.shooters) {
      if (query_ == EmbreeQuery::packet) {
        trace_packets(shooter, context, hits);
      } else {
        trace_rays(shooter, context, hits);
      }
    }
  }

 private:
  static void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
  }

  template <typename T>
  static void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T>& items) {
    void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size());
    std::copy(items.begin(), items.end(), static_cast<T*>(buffer));
  }

  RTCGeometry part_geometry(const Part& part) const {
    const auto place = [&](Vec3f local) { return part.centre + rotate(part.orientation, local); };
    const auto ball = [](Vec3f at, float radius_m) { return std::array{at.x, at.y, at.z, radius_m}; };
    const Vec3f size = part.size_m;
    RTCGeometry geometry = nullptr;
    if (part.shape == Shape::box) {
      geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_QUAD);
      std::vector<Vec3f> corners(8);
      for (int i = 0; i < 8; ++i) {
        corners[i] = place({i & 1 ? size.x : -size.x, i & 2 ? size.y : -size.y, i & 4 ? size.z : -size.z});
      }
      fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, corners);
      fill<std::array<unsigned, 4>>(
          geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT4,
          {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}});
    } else if (part.shape == Shape::sphere) {
      geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_SPHERE_POINT);
      fill<std::array<float, 4>>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, {ball(part.centre, size.x)});
    } else {
      geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
      fill<std::array<float, 4>>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4,
                                 {ball(place({-size.x, 0, 0}), size.y), ball(place({size.x, 0, 0}), size.y)});
      fill<unsigned>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, {0});
    }
    return geometry;
  }

  RTCScene build_hull(const std::vector<Part>& parts) const {
    RTCScene hull = rtcNewScene(device_);
    rtcSetSceneBuildQuality(hull, RTC_BUILD_QUALITY_HIGH);
    for (const Part& part : parts) attach(hull, part_geometry(part));
    rtcCommitScene(hull);
    return hull;
  }

  void pose_vehicles() {
    for (unsigned i = 0; i < battle_.vehicles.size(); ++i) {
      RTCGeometry instance = rtcGetGeometry(world_, i);
      for (const unsigned key : {0, 1}) {
        const auto [position, turn] = battle_.vehicles[i].pose_at(static_cast<float>(key));
        RTCQuaternionDecomposition transform;
        rtcInitQuaternionDecomposition(&transform);
        rtcQuaternionDecompositionSetQuaternion(&transform, turn.w, turn.x, turn.y, turn.z);
        rtcQuaternionDecompositionSetTranslation(&transform, position.x, position.y, position.z);
        rtcSetGeometryTransformQuaternion(instance, key, &transform);
      }
      rtcCommitGeometry(instance);
    }
    rtcCommitScene(world_);
  }

  void trace_rays(const Shooter& shooter, RTCIntersectContext& context, std::vector<RoundHit>& hits) {
    rays_.resize(shooter.round_count);
    for (std::size_t i = 0; i < rays_.size(); ++i) {
      const std::size_t round = shooter.first_round + i;
      const Vec3f from(battle_.from(round)), along(battle_.to(round) - battle_.from(round));
      rays_[i].ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, shooter.view_time, 1, ~0U, 0, 0};
      rays_[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
      if (query_ == EmbreeQuery::single) rtcIntersect1(world_, &context, &rays_[i]);
    }
    if (query_ == EmbreeQuery::stream) {
      context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
      rtcIntersect1M(world_, &context, rays_.data(), rays_.size(), sizeof(RTCRayHit));
    }
    for (std::size_t i = 0; i < rays_.size(); ++i) {
      if (rays_[i].hit.geomID == RTC_INVALID_GEOMETRY_ID) continue;
      hits.push_back({shooter.first_round + i, rays_[i].hit.instID[0], rays_[i].ray.tfar});
    }
  }

  void trace_packets(const Shooter& shooter, RTCIntersectContext& context, std::vector<RoundHit>& hits) const {
    constexpr std::size_t width = 8;
    const std::size_t end = shooter.first_round + shooter.round_count;
    RTCRayHit8 packet{};
    RTCRay8& ray = packet.ray;
    std::fill_n(ray.time, width, shooter.view_time);
    std::fill_n(ray.mask, width, ~0U);
    for (std::size_t first = shooter.first_round; first < end; first += width) {
      const std::size_t count = std::min(width, end - first);
      alignas(32) int valid[width] = {};
      for (std::size_t i = 0; i < count; ++i) {
        const Vec3f from(battle_.from(first + i)), along(battle_.to(first + i) - battle_.from(first + i));
        ray.org_x[i] = from.x, ray.org_y[i] = from.y, ray.org_z[i] = from.z;
        ray.dir_x[i] = along.x, ray.dir_y[i] = along.y, ray.dir_z[i] = along.z;
        ray.tfar[i] = 1;
        packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        valid[i] = -1;
      }
      rtcIntersect8(valid, world_, &context, &packet);
      for (std::size_t i = 0; i < count; ++i) {
        if (packet.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
        hits.push_back({first + i, packet.hit.instID[0][i], ray.tfar[i]});
      }
    }
  }

  const Battle& battle_;
  EmbreeQuery query_;
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene world_ = rtcNewScene(device_);
  std::vector<RTCScene> hulls_;
  std::vector<RTCRayHit> rays_;
};

}  // namespace

std::unique_ptr<Contender> make_embree(const Battle& battle, EmbreeQuery query) {
  return std::make_unique<EmbreeContender>(battle, query);
}

}  // namespace fairshot::bench
