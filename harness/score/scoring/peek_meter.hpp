// Peeker's advantage: one player comes round cover on another who stands still, and each screen shows it at its own
// time.
#pragma once

#include <map>

#include "score/scoring/scene.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

/// Shared by all clients of a match. Its times are on one clock, the match's.
class PeekMeter {
 public:
  explicit PeekMeter(const ScoringRules& rules) : rules_(rules) {}

  /// A client shows `fraction` of `step`. Its peeks go to `tally`, which is null outside the scored time.
  void add_frame(ClientId client, const Scene& step, float fraction, double match_s, Tally* tally);
  /// The server has just awarded it.
  void add_hit(const Hit& hit, double match_s);

 private:
  struct Viewer {
    EntityId entity;
    bool still = false;
    Tally* tally = nullptr;
  };
  /// What one of a pair has drawn, and done.
  struct Side {
    bool hidden = false;  ///< The other, in its latest frame.
    std::optional<double> sighted_s, hit_s;
  };
  struct Pair {
    Side holder, peeker;
    bool armed = false;  ///< Both have been hidden at once, so the next sightings are of one peek.
    bool peeked = false;
  };

  void add_sight(ClientId holder, ClientId peeker, bool by_holder, bool clear, double match_s);

  const ScoringRules& rules_;
  std::vector<Viewer> viewers_;  ///< By seat.
  std::size_t still_count_ = 0;
  std::map<std::pair<ClientId, ClientId>, Pair> pairs_;  ///< By holder and peeker.
};

}  // namespace fairshot::harness
