// What each policy draws and judges. Nothing else in the library looks at `Settings::policy`.
#pragma once

#include "fairshot/settings.hpp"

namespace fairshot::detail {

/// How a client draws the entities that it does not predict.
enum class Drawing : std::uint8_t {
  interpolated,  ///< In the past, behind the connection's interpolation delay.
  extrapolated,  ///< In the present.
  per_entity,    ///< Extrapolated, or with the delay that suits its type and both players' links.
};

/// What the server judges a client's rounds against.
enum class Judging : std::uint8_t {
  present,  ///< The true poses of the round's own tick.
  history,  ///< The true poses at the time that the client drew.
  view,     ///< What the client drew, computed again and kept within bounds of the truth.
};

struct PolicyRow {
  Drawing drawing;
  Judging judging;
};

inline constexpr std::array<PolicyRow, policy_names.size()> policy_table = {{
    {Drawing::interpolated, Judging::present},  // none
    {Drawing::interpolated, Judging::history},  // rewind
    {Drawing::extrapolated, Judging::present},  // extrapolate
    {Drawing::per_entity, Judging::view},       // reconstruct
}};

constexpr PolicyRow policy_of(const Settings& settings) {
  return policy_table[static_cast<std::size_t>(settings.policy)];
}

/// Whether `rewind_cap_ms` limits the interpolation delay, so that a long link extrapolates the rest.
constexpr bool caps_delay(const Settings& settings) {
  return policy_of(settings).judging == Judging::history && settings.rewind_cap_ms > 0;
}

}  // namespace fairshot::detail
