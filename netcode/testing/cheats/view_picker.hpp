#pragma once

#include "fairshot/client.hpp"
#include "inputs/input_codec.hpp"
#include "judging/sight_lines.hpp"

namespace fairshot::detail {

/// Chooses the view that each input claims, while the player sees the newest. When a target turns, the aim goes on the
/// old way for a reaction time, so the old view is claimed for as long as the rounds fit it better.
class ViewPicker {
 public:
  ViewPicker(const Game& game, double longest_hold_s);

  /// Each packet that the client gets.
  void receive(Bytes packet) { held_.emplace_back(packet.begin(), packet.end()); }
  /// After each update of the client, from its first. `context` is null until it plays.
  void update(const MatchContext* context, const Client& client, double now_s);
  /// What to claim in place of `honest`. Asked again about a tick, it gives the same.
  ViewClaim claim(Tick tick, const ViewClaim& honest);

 private:
  bool old_view_is_better(const MatchContext& context, const Client& client);

  Client claimed_;  ///< Is given only the snapshots that are claimed, and sends nothing.
  double longest_hold_s_;
  std::optional<SightLines> sight_;
  Shot last_shot_;
  double fired_s_ = -std::numeric_limits<double>::infinity(), applied_s_ = 0;
  bool holding_ = false;
  std::vector<std::vector<std::byte>> held_;
  Ring<ViewClaim> claims_;
  Tick claimed_tick_ = -1;
};

}  // namespace fairshot::detail
