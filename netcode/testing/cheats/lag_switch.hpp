#pragma once

#include "fairshot/client.hpp"
#include "judging/sight_lines.hpp"

namespace fairshot::detail {

/// Decides when to cut a client's uplink: before the input that takes it out of cover leaves, and as it opens fire.
class TimedLagSwitch {
 public:
  explicit TimedLagSwitch(double hold_s) : hold_s_(hold_s) {}

  /// For each packet of a playing client.
  bool is_cut(const MatchContext& context, const Client& client, double now_s);

 private:
  /// Whether its controls, held for half of a cut, show it to a player who cannot see it now.
  bool is_leaving_cover(const MatchContext& context, const Client& client, const EntityView& own);

  double hold_s_;
  double fired_s_ = -std::numeric_limits<double>::infinity();
  std::optional<double> cut_since_s_;
  std::optional<SightLines> sight_;
  std::vector<Vec3d> blind_eyes_;
};

}  // namespace fairshot::detail
