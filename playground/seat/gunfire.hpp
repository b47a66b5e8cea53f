// Muzzle flashes, tracers and impacts, as far as a client can know them.
#pragma once

#include "protocol/frame_message.hpp"
#include "seat/shown_game.hpp"

namespace fairshot::playground {

struct Flash {
  EntityId shooter;
  int kind = -1;  ///< -1 if the client was told only that something was fired.
  bool is_own = false;
  Vec3d from;
  std::optional<Vec3d> to;  ///< Absent for a round that is drawn in flight, or that does not fly.
  bool meets_level = false;
};

/// Of the rounds that the client fired, or heard of, in its last update.
std::vector<Flash> flashes_of(const ShownGame& shown, Client& client);

const Drawn* find_drawn(std::span<const Drawn> frame, EntityId id);

void add_impact(Vec3d point, int kind, float radius_m, bool is_on_body, FrameMessage& frame);
void add_flashes(const ShownGame& shown, std::span<const Flash> flashes, FrameMessage& frame);

/// Shows rounds in flight, and an impact where one ends on the level or bursts.
class RoundsInFlight {
 public:
  void add(const ShownGame& shown, std::span<const DrawnRound> rounds, EntityId self, double dt_s, FrameMessage& frame);

 private:
  std::vector<DrawnRound> last_;  ///< In order of their keys.
};

}  // namespace fairshot::playground
