#include <numbers>

#include "ballistics/atmosphere.hpp"
#include "ballistics/flight.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ballistics/flight_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Only operations that IEEE 754 rounds exactly are used here: no MulAdd, and no approximate reciprocals.
HWY_BEFORE_NAMESPACE();
namespace fairshot::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

struct FlightConstants {
  const DragCurve* curve;
  float drag_per_m;  ///< Times Cd and speed squared, the deceleration at sea level.
  Surroundings surroundings;
  float dt_s;
};

template <class D>
HWY_INLINE hn::Vec<D> load_narrowed(D d, const double* values) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::Set(d, static_cast<float>(*values));
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    const hn::Rebind<double, hn::Half<D>> wide;
    return hn::Combine(d, hn::DemoteTo(half, hn::LoadU(wide, values + hn::Lanes(half))),
                       hn::DemoteTo(half, hn::LoadU(wide, values)));
#endif
  }
}

template <class D>
HWY_INLINE void store_moved(D, const double* from, hn::Vec<D> distance, double* to) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    *to = *from + hn::GetLane(distance);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    const hn::Rebind<double, hn::Half<D>> wide;
    const std::size_t upper = hn::Lanes(half);
    hn::StoreU(hn::LoadU(wide, from) + hn::PromoteTo(wide, hn::LowerHalf(half, distance)), wide, to);
    hn::StoreU(hn::LoadU(wide, from + upper) + hn::PromoteTo(wide, hn::UpperHalf(half, distance)), wide, to + upper);
#endif
  }
}

template <class D>
HWY_INLINE hn::Vec<D> air_ratios(D d, const AirSeries& series, hn::Vec<D> u) {
  auto sum = hn::Set(d, series[0]);
#pragma GCC unroll 4
  for (std::size_t i = 1; i < series.size(); ++i) sum = sum * u + hn::Set(d, series[i]);
  return sum;
}

/// What every stage starts from.
template <class D>
struct Motion {
  HWY_INLINE Motion(D d, const FlightConstants& flight, const RoundBatch& rounds, std::size_t i)
      : half_dt((hn::Set(d, 1.0F) - hn::LoadU(d, rounds.start_fraction + i)) * hn::Set(d, flight.dt_s / 2)),
        half_fall(half_dt * hn::Set(d, gravity_mps2)),
        vx(hn::LoadU(d, rounds.velocity_x + i)),
        vy(hn::LoadU(d, rounds.velocity_y + i)),
        vz(hn::LoadU(d, rounds.velocity_z + i)),
        air_x(vx - hn::Set(d, flight.surroundings.wind_mps.x)),
        air_y(vy - hn::Set(d, flight.surroundings.wind_mps.y)),
        air_z(vz - hn::Set(d, flight.surroundings.wind_mps.z) - half_fall),
        z(load_narrowed(d, rounds.from_z + i)) {}

  hn::Vec<D> half_dt, half_fall, vx, vy, vz, air_x, air_y, air_z, z;
};

/// Finds each round's place on the drag curve, and the share of its speed that each unit of Cd takes in half a step.
template <class D>
HWY_INLINE void meet_air(D d, const Motion<D>& m, float drag_per_m, float* places, float* losses_per_cd) {
  const auto speed = hn::Sqrt(m.air_x * m.air_x + m.air_y * m.air_y + m.air_z * m.air_z);
  const auto altitude = hn::Min(hn::Max(m.z + m.vz * m.half_dt, hn::Set(d, lowest_air_m)), hn::Set(d, highest_air_m));
  const auto u = altitude * hn::Set(d, cooling_per_m);
  const auto cells =
      speed * air_ratios(d, mach_series, u) * hn::Set(d, DragCurve::cells_per_mach / sea_level_sound_mps);
  // Written as a choice, so that even a NaN stays inside the table.
  const auto last_cell = hn::Set(d, static_cast<float>(DragCurve::last_cell));
  hn::StoreU(hn::IfThenElse(cells < last_cell, cells, last_cell), d, places);
  hn::StoreU(air_ratios(d, density_series, u) * hn::Set(d, drag_per_m) * speed * m.half_dt, d, losses_per_cd);
}

/// The trapezoid rule, with drag taken at the middle of the step. The drag curve's slope gives the coefficient there,
/// which saves a second look-up.
template <class D>
HWY_INLINE hn::Vec<D> slowing_of(D d, const DragCurve& curve, hn::Vec<D> place, hn::Vec<D> loss_per_cd) {
  const auto one = hn::Set(d, 1.0F);
  const auto half = hn::Set(d, 0.5F);
  const auto cell = hn::ConvertTo(hn::RebindToSigned<D>(), place);
  const auto slope = hn::GatherIndex(d, curve.slope.data(), cell);
  const auto cd = hn::GatherIndex(d, curve.coefficient.data(), cell) + slope * (place - hn::ConvertTo(d, cell));
  const auto first_loss = hn::Min(loss_per_cd * cd, half);
  const auto middle_cd = hn::Max(cd - slope * place * first_loss, cd * half);
  const auto loss = hn::Min(loss_per_cd * middle_cd * (one - first_loss), one);
  return (loss + loss) / (one + loss);
}

template <class D>
HWY_INLINE void move(D d, const FlightConstants& flight, const RoundBatch& rounds, std::size_t i, hn::Vec<D> slowing) {
  const auto [half_dt, half_fall, vx, vy, vz, air_x, air_y, air_z, z] = Motion<D>(d, flight, rounds, i);
  const auto new_vx = vx - air_x * slowing;
  const auto new_vy = vy - air_y * slowing;
  const auto new_vz = vz - air_z * slowing - (half_fall + half_fall);
  hn::StoreU(new_vx, d, rounds.velocity_x + i);
  hn::StoreU(new_vy, d, rounds.velocity_y + i);
  hn::StoreU(new_vz, d, rounds.velocity_z + i);
  const auto rise = (vz + new_vz) * half_dt;
  store_moved(d, rounds.from_x + i, (vx + new_vx) * half_dt, rounds.to_x + i);
  store_moved(d, rounds.from_y + i, (vy + new_vy) * half_dt, rounds.to_y + i);
  store_moved(d, rounds.from_z + i, rise, rounds.to_z + i);

  const auto height = z - hn::Set(d, flight.surroundings.ground_z_m);
  const auto grounded = height + rise < hn::Zero(d);
  if (HWY_UNLIKELY(!hn::AllFalse(d, grounded))) {
    const auto reach = hn::IfThenElseZero(height > hn::Zero(d), height / hn::Neg(rise));
    hn::StoreU(hn::IfThenElse(grounded, reach, hn::LoadU(d, rounds.reach + i)), d, rounds.reach + i);
  }
}

/// Flies whole vectors from round `first` on, and returns where it stopped. One round's step is a long chain, so it
/// goes in three stages, each short enough for the processor to overlap many vectors.
template <class D>
HWY_INLINE std::size_t fly_vectors(D d, const FlightConstants& flight, const RoundBatch& rounds, std::size_t first) {
  constexpr std::size_t block = 256;
  const std::size_t lanes = hn::Lanes(d);
  float places[block], shares[block];
  while (const std::size_t count = std::min(block, (rounds.count - first) / lanes * lanes)) {
    for (std::size_t i = 0; i < count; i += lanes)
      meet_air(d, Motion<D>(d, flight, rounds, first + i), flight.drag_per_m, places + i, shares + i);
    for (std::size_t i = 0; i < count; i += lanes)
      hn::StoreU(slowing_of(d, *flight.curve, hn::LoadU(d, places + i), hn::LoadU(d, shares + i)), d, shares + i);
    for (std::size_t i = 0; i < count; i += lanes) move(d, flight, rounds, first + i, hn::LoadU(d, shares + i));
    first += count;
  }
  return first;
}

void fly_batch(const Drag& drag, const Surroundings& surroundings, float dt_s, const RoundBatch& batch) {
  constexpr float kgpm2_per_lbpin2 = 703.0696F;
  constexpr float standard_drag_per_m = sea_level_density_kgpm3 * std::numbers::pi_v<float> / 8 / kgpm2_per_lbpin2;
  // Copies, which the compiler knows that no store can change.
  const FlightConstants flight{&drag_curve(drag.model),
                               standard_drag_per_m * surroundings.air_density / drag.bc_lb_per_in2, surroundings, dt_s};
  const RoundBatch rounds = batch;
  std::size_t next = fly_vectors(hn::ScalableTag<float>(), flight, rounds, 0);
  next = fly_vectors(hn::CappedTag<float, 4>(), flight, rounds, next);
  fly_vectors(hn::CappedTag<float, 1>(), flight, rounds, next);
}

}  // namespace fairshot::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::sim {

HWY_EXPORT(fly_batch);

void fly(const Drag& drag, const Surroundings& surroundings, float dt_s, const RoundBatch& rounds) {
  HWY_DYNAMIC_DISPATCH(fly_batch)(drag, surroundings, dt_s, rounds);
}

Projectile flown(const Drag& drag, const Surroundings& surroundings, float dt_s, const Projectile& round) {
  const Vec3d& from = round.position;
  Vec3d to;
  Vec3f velocity = round.velocity_mps;
  const float start_fraction = 0;
  float reach = 1;
  fly(drag, surroundings, dt_s,
      {1, &from.x, &from.y, &from.z, &start_fraction, &velocity.x, &velocity.y, &velocity.z, &to.x, &to.y, &to.z,
       &reach});
  return {to, velocity};
}

}  // namespace fairshot::sim
#endif
