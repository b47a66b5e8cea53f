#include "play/recording/tracer.hpp"

namespace fairshot::harness {
namespace {

void append_knot(std::vector<float>& knots, double ticks, Vec3d from_origin, Vec3f velocity_mps) {
  const Vec3f way(from_origin);
  knots.insert(knots.end(),
               {static_cast<float>(ticks), way.x, way.y, way.z, velocity_mps.x, velocity_mps.y, velocity_mps.z});
}

}  // namespace

std::vector<float> tracer_knots(std::span<const Waypoint> path, const Hit* hit) {
  std::vector<float> knots;
  const auto add_knot = [&](const Waypoint& at) {
    append_knot(knots, at.ticks - path.front().ticks, at.point - path.front().point, at.velocity_mps);
  };
  constexpr double rounding = 1e-3;
  const double hit_ticks = hit != nullptr ? static_cast<double>(hit->tick - 1) + hit->fraction : 0;
  const auto is_hit_on = [&](const Waypoint& from, const Waypoint& to) {
    return hit != nullptr && hit->strike == StrikeKind::direct && hit_ticks <= to.ticks + rounding &&
           within_sphere(from.point - hit->point, to.point - hit->point, rounding);
  };
  std::size_t last = 0;
  add_knot(path.front());
  while (last + 1 < path.size() && !is_hit_on(path[last], path[last + 1])) add_knot(path[++last]);
  if (hit != nullptr) {
    const bool is_instant = path.back().ticks == path.front().ticks;
    add_knot({is_instant ? path.front().ticks : std::max(hit_ticks, path[last].ticks), hit->point, hit->velocity_mps});
  } else if (last == 0) {
    add_knot(path.front());
  }
  return knots;
}

std::vector<float> tracer_knots(const RecordedMatch& match, const Key& key, const Shot& shot, const Hit* hit,
                                Tick stride) {
  std::vector<float> knots;
  const auto add_knot = [&](double ticks, Vec3d point, Vec3f velocity_mps) {
    append_knot(knots, ticks, point - shot.origin, velocity_mps);
  };
  const RoundKind& kind = match.description.rounds[shot.kind];
  if (kind.is_instant()) {
    const Vec3d far = shot.origin + normalised(Vec3d(shot.velocity_mps)) * double{kind.instant_range_m};
    add_knot(0, shot.origin, {});
    add_knot(0, hit != nullptr ? hit->point : lerp(shot.origin, far, double{match.game->cast_world(shot.origin, far)}),
             {});
    return knots;
  }

  Vec3d from = shot.origin, to;
  Vec3f velocity = shot.velocity_mps;
  float start = shot.fraction, reach = 1;
  const RoundBatch batch{1,           &from.x,     &from.y, &from.z, &start, &velocity.x,
                         &velocity.y, &velocity.z, &to.x,   &to.y,   &to.z,  &reach};
  const float dt_s = 1.0F / static_cast<float>(match.spec.settings.tick_hz);
  const Tick steps = hit != nullptr ? hit->tick - key.tick : match.ticks_in(kind.lifetime_s);
  add_knot(0, from, velocity);
  for (Tick step = 1; step <= steps; ++step, from = to, start = 0) {
    match.game->fly_rounds(shot.kind, {key.tick + step - 1, dt_s, Reason::judge}, batch);
    const double ticks = static_cast<double>(step) - shot.fraction;
    if (reach < 1) {
      add_knot(ticks - (1 - reach) * (1 - start), lerp(from, to, double{reach}), velocity);
      return knots;
    }
    if (step % stride == 0 || (step == steps && hit == nullptr)) add_knot(ticks, to, velocity);
  }
  if (hit != nullptr)
    add_knot(static_cast<double>(steps) + hit->fraction - shot.fraction, hit->point, hit->velocity_mps);
  return knots;
}

}  // namespace fairshot::harness
