// The ICAO standard atmosphere, as polynomials in altitude that scalar and vector code share. They hold to 0.04% in
// the troposphere; above it the air stays as at its top.
#pragma once

#include <algorithm>
#include <array>

namespace fairshot::sim {

inline constexpr float gravity_mps2 = 9.80665F;
inline constexpr float sea_level_density_kgpm3 = 1.225F;
inline constexpr float sea_level_sound_mps = 340.294F;
inline constexpr float lowest_air_m = -1000, highest_air_m = 11000;

/// The share u of its sea-level temperature that the air loses with each metre.
inline constexpr float cooling_per_m = 0.0065F / 288.15F;

/// Coefficients in u, highest power first.
using AirSeries = std::array<float, 5>;
/// Density against sea level: (1 - u)^4.25588.
inline constexpr AirSeries density_series = {1.617F, -5.20982F, 6.92832F, -4.25588F, 1};
/// Mach number against that of the same speed at sea level: (1 - u)^-0.5.
inline constexpr AirSeries mach_series = {0.345F, 0.3125F, 0.375F, 0.5F, 1};

template <typename Number>
Number air_ratio(const AirSeries& series, Number altitude_m) {
  using std::clamp;
  const Number u = clamp(altitude_m, Number(lowest_air_m), Number(highest_air_m)) * cooling_per_m;
  return (((series[0] * u + series[1]) * u + series[2]) * u + series[3]) * u + series[4];
}

}  // namespace fairshot::sim
