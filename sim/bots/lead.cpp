#include "bots/lead.hpp"

#include <algorithm>

#include "ballistics/atmosphere.hpp"

namespace fairshot::sim {
namespace {

constexpr int lead_passes = 4;
/// Keeps the answer finite for a target that no round can catch.
constexpr float longest_lead_s = 5;

}  // namespace

Lead straight_lead(Vec3d muzzle, float speed_mps, const Motion& target) {
  Vec3f path;
  float flight_s = 0;
  for (int pass = 0; pass < 2 * lead_passes; ++pass) {
    path = Vec3f(target.after(flight_s).position - muzzle);
    flight_s = std::min(length(path) / speed_mps, longest_lead_s);
  }
  return {normalised(path), flight_s};
}

Lead ballistic_lead(const Projectile& gun, float muzzle_speed_mps, const Drag& drag, const Surroundings& surroundings,
                    const Motion& target) {
  // With drag as the square of speed, a round that starts by losing a share k of its speed a second covers
  // ln(1 + k t) / k seconds' worth of its first velocity. One short step of real flight gives k.
  constexpr float probe_s = 0.1F;
  const Vec3f offset = Vec3f(target.position - gun.position);
  const Vec3f carried_mps = gun.velocity_mps - surroundings.wind_mps;
  const float first_mps = std::max(length(carried_mps + normalised(offset) * muzzle_speed_mps), 1.0F);
  const float later_mps =
      flown(drag, {.air_density = surroundings.air_density}, probe_s, {gun.position, {first_mps, 0, 0}}).velocity_mps.x;
  const float slowing = (first_mps / later_mps - 1) / probe_s;

  Vec3f launch_mps;
  float flight_s = std::clamp(length(offset) / muzzle_speed_mps, 0.001F, longest_lead_s);
  for (int pass = 0; pass < lead_passes; ++pass) {
    const float loss = slowing * flight_s;
    const float worth_s = flight_s * (6 + loss) / (6 + 4 * loss);  // Padé's form of that logarithm.
    const float drop_m = gravity_mps2 / 2 * flight_s * flight_s * (3 + loss) / (3 + 2 * loss);
    const Vec3f path =
        Vec3f(target.after(flight_s).position - gun.position) - surroundings.wind_mps * flight_s + Vec3f{0, 0, drop_m};
    launch_mps = path / worth_s - carried_mps;
    flight_s = std::clamp(flight_s * length(launch_mps) / muzzle_speed_mps, 0.001F, longest_lead_s);
  }
  return {normalised(launch_mps), flight_s};
}

}  // namespace fairshot::sim
