#pragma once

#include "support/range_match.hpp"

namespace fairshot::testing {

/// A match on the range that keeps the server's verdicts and saved files.
class WatchedRange : public RangeMatch {
 public:
  explicit WatchedRange(const ServerConfig& config = {}) : RangeMatch(config) {
    after_update = [this] { keep_records(); };
  }

  void keep_records() {
    contested.insert(contested.end(), server.contested().begin(), server.contested().end());
    std::size_t bytes = 0;
    for (const FlightPiece& piece : server.flight_pieces()) {
      unfinished.insert(unfinished.end(), piece.bytes.begin(), piece.bytes.end());
      if (piece.is_last) files.push_back(std::exchange(unfinished, {}));
      bytes += piece.bytes.size();
    }
    most_bytes_in_an_update = std::max(most_bytes_in_an_update, bytes);
  }

  /// Fires one beam at a point beside the target as it is drawn.
  void snap_shot(RangePlayer& shooter, EntityId target, Vec3d offset = {}) {
    shooter.aim_at(shooter.drawn(target)->pose.position + offset);
    shooter.input.weapon = beam;
    shooter.input.fire = 1;
    play(0.11);
  }

  /// The target stands at (40, 0, 0), and steps behind a wall just as it is shot. It is back after a second.
  void refuse_for_cover(RangePlayer& shooter, EntityId target) {
    game.wall = shooter.game.wall = Vec3d{38, 1, 0};
    server.world().edit_as<Pawn>(target)->position.y = 2.5;
    snap_shot(shooter, target);
    play(1);
    server.world().edit_as<Pawn>(target)->position.y = 0;
    play(1);
  }

  std::vector<ContestedHit> contested;
  std::vector<Packet> files;
  Packet unfinished;
  std::size_t most_bytes_in_an_update = 0;
};

}  // namespace fairshot::testing
