#include "damage/strike.hpp"

#include <algorithm>

#include "damage/wreckage.hpp"

namespace fairshot::sim {
namespace {

/// A round on its way through a vehicle.
class Penetrator {
 public:
  Penetrator(const Round& round, float speed_mps, std::uint64_t key, Wreckage& wreckage)
      : round_(round), key_(key), wreckage_(wreckage), penetration_mm_(round.penetration_mm(speed_mps)) {
    const float speed_share = speed_mps / round.muzzle_speed_mps;
    damage_ = round.kinetic_damage * speed_share * speed_share;
  }

  StrikeOutcome run(Line line) {
    for (int ricochets = 0; ricochets <= most_ricochets; ++ricochets) {
      const std::optional<Line> next = follow(line);
      if (!next) break;
      line = *next;
    }
    return outcome_;
  }

 private:
  using Event = TraceStep::Event;
  static constexpr int most_ricochets = 3;
  static constexpr float overmatch_calibres = 6;
  static constexpr float kept_after_ricochet = 0.5F;
  static constexpr float least_kept_after_overmatch = 0.1F;
  /// Keeps what starts at a surface on the right side of it.
  static constexpr double clearance_m = 1e-3;
  static constexpr double unarmed = std::numeric_limits<double>::infinity();

  /// Steps 1 to 3.
  Event meet(const Obstacle& obstacle, float angle_rad) const {
    // The hair keeps a plate of exactly a sixth of the calibre from being decided by rounding.
    if (1000.001F * round_.calibre_m >= overmatch_calibres * obstacle.thickness_mm) return Event::overmatched;
    const Warhead& warhead = round_.warhead;
    if (angle_rad > warhead.ricochet_from_rad && warhead.ricochet_chance > 0) {
      const float by_angle = std::min(
          1.0F, (angle_rad - warhead.ricochet_from_rad) / (warhead.ricochet_full_rad - warhead.ricochet_from_rad));
      const float by_hardness = std::min(1.0F, obstacle.material->hardness / warhead.hardness);
      if (Random({key_, Random::key("ricochet"), met_}).chance(warhead.ricochet_chance * by_angle * by_hardness)) {
        return Event::ricocheted;
      }
    }
    return penetration_mm_ > obstacle.resistance_mm ? Event::penetrated : Event::stopped;
  }

  /// One straight stretch. After a ricochet, it returns the next.
  std::optional<Line> follow(const Line& line) {
    // Copied, because spall makes its own queries.
    std::array<Interior::Crossing, Interior::max_crossings> copy;
    const auto found = wreckage_.interior().crossings(line);
    const std::span crossings(copy.begin(), std::copy(found.begin(), found.end(), copy.begin()));

    double last_m = 0;
    for (const Interior::Crossing& crossing : crossings) {
      if (crossing.distance_m > fuse_m_) break;
      const Obstacle obstacle = wreckage_.interior().obstacle(line, crossing);
      const auto angle_rad = static_cast<float>(std::acos(std::min(1.0, -dot(obstacle.normal, line.direction))));
      ++met_;
      const Event event = meet(obstacle, angle_rad);
      wreckage_.note({event, Vec3f(line.at(obstacle.distance_m)), obstacle.name, obstacle.material->name,
                      obstacle.thickness_mm, angle_rad, obstacle.resistance_mm, penetration_mm_});
      if (event == Event::ricocheted) return glance_off(line, obstacle);
      if (event == Event::stopped) {
        stop_in(line, obstacle);
        return {};
      }
      pass_through(line, obstacle, event == Event::overmatched);
      last_m = obstacle.distance_m + obstacle.depth_m;
    }
    end_at(line, fuse_m_ == unarmed ? last_m + 1 : fuse_m_, fuse_m_ != unarmed);
    return {};
  }

  Line glance_off(const Line& line, const Obstacle& obstacle) {
    if (outcome_ != StrikeOutcome::penetrated) outcome_ = StrikeOutcome::ricochet;
    const double distance_m = obstacle.distance_m - clearance_m;
    end_at(line, distance_m, false);
    fuse_m_ -= distance_m;
    keep(kept_after_ricochet);
    return {line.at(distance_m), line.direction - obstacle.normal * (2 * dot(obstacle.normal, line.direction)),
            line.length_m};
  }

  /// A plate that holds takes no harm, and a charge bursts before it. A solid takes the round in.
  void stop_in(const Line& line, const Obstacle& obstacle) {
    if (outcome_ != StrikeOutcome::penetrated && outcome_ != StrikeOutcome::ricochet) outcome_ = StrikeOutcome::stopped;
    double distance_m = obstacle.distance_m - clearance_m;
    if (obstacle.solid && obstacle.module != no_module) {
      wreckage_.harm(obstacle.module, damage_, round_.warhead.fire_chance);
      if (penetration_mm_ > 0) distance_m += obstacle.depth_m * penetration_mm_ / obstacle.resistance_mm;
    }
    end_at(line, std::min(distance_m, fuse_m_), true);
  }

  /// Steps 4 and 5.
  void pass_through(const Line& line, const Obstacle& obstacle, bool overmatched) {
    if (obstacle.leads_inside) outcome_ = StrikeOutcome::penetrated;
    if (outcome_ == StrikeOutcome::none) outcome_ = StrikeOutcome::external;
    wreckage_.harm(obstacle.module, damage_, round_.warhead.fire_chance);
    const float kept = penetration_mm_ > obstacle.resistance_mm ? 1 - obstacle.resistance_mm / penetration_mm_ : 0;
    keep(overmatched ? std::max(kept, least_kept_after_overmatch) : kept);
    wreckage_.spall(round_, obstacle, line.at(obstacle.distance_m + obstacle.depth_m + clearance_m), line.direction,
                    met_);

    const std::optional<Charge>& charge = round_.warhead.charge;
    if (!charge || fuse_m_ != unarmed || obstacle.resistance_mm < charge->arming_mm) return;
    fuse_m_ = obstacle.distance_m + charge->delay_m;
    wreckage_.note({.event = Event::fuse_armed, .point = Vec3f(line.at(obstacle.distance_m))});
  }

  void keep(float share_of_energy) {
    penetration_mm_ *= share_of_energy;
    damage_ *= share_of_energy;
  }

  /// Step 6, if it `bursts` and has a charge.
  void end_at(const Line& line, double distance_m, bool bursts) {
    wreckage_.note(TraceLine::Of::round, line.from, line.at(distance_m));
    if (bursts && round_.warhead.charge) wreckage_.burst(*round_.warhead.charge, line.at(distance_m));
  }

  const Round& round_;
  std::uint64_t key_;
  Wreckage& wreckage_;
  float penetration_mm_, damage_;
  double fuse_m_ = unarmed;  ///< Where on the present line it fires.
  std::uint64_t met_ = 0;
  StrikeOutcome outcome_ = StrikeOutcome::none;
};

}  // namespace

Impact impact_of(const Hit& hit, Vec3f velocity_mps) {
  return {hit.target_pose.to_local(hit.point),
          rotate(inverse(hit.target_pose.orientation), hit.velocity_mps - velocity_mps)};
}

std::uint64_t damage_key(const Key& round) { return Random({round.entity.value(), round.number()}).next(); }

StrikeResult strike(const Victim& victim, const Round& round, const Impact& impact, std::uint64_t key, Trace* trace) {
  constexpr double longest_path_m = 1000;
  Wreckage wreckage(victim, key, trace);
  const float speed_mps = length(impact.velocity_mps);
  if (!(speed_mps > 0) || !std::isfinite(speed_mps + length(impact.point))) return {};
  // A round that is already inside, as from a muzzle pushed into the victim, must still get past the armour.
  const Vec3d point(impact.point), direction = normalised(Vec3d(impact.velocity_mps));
  double back_m = 0.01;
  while (back_m < longest_path_m && wreckage.interior().within_a_part(point - direction * back_m)) back_m *= 1.5;
  return wreckage.result(
      Penetrator(round, speed_mps, key, wreckage).run({point - direction * back_m, direction, longest_path_m}));
}

StrikeResult burst_near(const Victim& victim, const Pose& pose, const Round& round, Vec3d point, std::uint64_t key,
                        const CastWorld& cast_world, Trace* trace) {
  const auto cast_in_victims_frame = [&](Vec3d from, Vec3d to) {
    return cast_world ? cast_world(pose.to_world(Vec3f(from)), pose.to_world(Vec3f(to))) : 1;
  };
  Wreckage wreckage(victim, key, trace, cast_in_victims_frame);
  if (round.warhead.charge) wreckage.burst(*round.warhead.charge, Vec3d(pose.to_local(point)));
  return wreckage.result(StrikeOutcome::none);
}

float burst_reach_m(const Round& round) {
  const std::optional<Charge>& charge = round.warhead.charge;
  return charge ? std::max(charge->blast.radius_m, charge->fragments.radius_m) : 0;
}

}  // namespace fairshot::sim
