// Peeker's advantage: one player comes round cover on another who stands still, and each screen shows it at its own
// time.
#pragma once

#include "score/scoring/scene.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

/// Shared by all clients of a match. Its times are on one clock, the match's.
class PeekMeter {
 public:
  explicit PeekMeter(const ScoringRules& rules);

  /// A client shows `fraction` of `step`. Its peeks go to `tally`, which is null outside the scored time.
  void add_frame(ClientId client, const Scene& step, float fraction, double match_s, Tally* tally);
  /// The server has just awarded it.
  void add_hit(const Hit& hit, double match_s);

 private:
  /// What one of a pair has drawn, and done.
  struct Side {
    bool hidden = false;  ///< The other, in its latest frame.
    std::optional<double> sighted_s, hit_s;
  };
  struct Pair {
    Side holder, peeker;
    bool armed = false;  ///< Both have been hidden at once, so the next sightings are of one peek.
    bool peeked = false;
    std::pair<std::uint32_t, std::uint32_t> epochs;  ///< The holder's and the peeker's. With older ones, it is void.
  };
  struct Viewer {
    EntityId entity;
    bool still = false;
    Vec3d position;
    Tally* tally = nullptr;
    std::uint32_t holder_epoch = 0,
                  peeker_epoch = 0;  ///< Each counts the times that its peeks in that role began anew.
  };
  /// The rest of a viewer, which others do not read in every frame.
  struct Acquaintance {
    std::vector<ClientId> near;
    double renew_s = 0;
    SlotMap<Pair> pairs;  ///< In which it is the holder, by the peeker's seat.
  };

  std::span<const ClientId> seats_near(ClientId client, double match_s);
  std::pair<std::uint32_t, std::uint32_t> epochs_of(ClientId holder, ClientId peeker) const {
    return {viewers_[holder].holder_epoch, viewers_[peeker].peeker_epoch};
  }
  void add_sight(ClientId holder, ClientId peeker, bool by_holder, bool clear, double match_s);

  const ScoringRules& rules_;
  double range_m_ = 0;           ///< Players who are further apart are not sent to each other.
  std::vector<Viewer> viewers_;  ///< This and the next are by seat.
  std::vector<Acquaintance> acquaintances_;
  std::vector<ClientId> all_seats_;
  std::size_t still_count_ = 0;
};

}  // namespace fairshot::harness
