#pragma once

#include "fairshot/client.hpp"
#include "judging/sight_lines.hpp"

namespace fairshot::detail {

/// Chooses which snapshots a client applies. A second client, which sends nothing, applies them all. Before each round
/// the first keeps its old view if that is the better one to shoot at, and if the server would still allow the hit.
class ViewPicker {
 public:
  ViewPicker(const Game& game, double longest_hold_s);

  void receive(Client& client, Bytes packet, double now_s);
  /// After each update of the client, from its first.
  void update(double now_s) { informed_.update(now_s, nullptr); }
  /// After each tick of a playing client.
  void choose(const Rules& rules, const Client& client, double now_s);

 private:
  bool old_view_is_better(const Rules& rules, const Client& client);

  Client informed_;
  double longest_hold_s_;
  std::optional<SightLines> sight_;
  Shot last_shot_;
  double fired_s_ = -std::numeric_limits<double>::infinity(), applied_s_ = 0;
  bool holding_ = false;
  std::vector<std::vector<std::byte>> held_;
};

}  // namespace fairshot::detail
