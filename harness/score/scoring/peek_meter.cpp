#include "score/scoring/peek_meter.hpp"

#include <algorithm>

#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

constexpr float still_below_mps = 0.01F;

void count_lead(double lead_s, std::uint64_t& count, std::uint64_t& ahead_us, std::uint64_t& behind_us) {
  ++count;
  (lead_s > 0 ? ahead_us : behind_us) += static_cast<std::uint64_t>(std::llround(std::abs(lead_s) * 1e6));
}

}  // namespace

void PeekMeter::add_frame(ClientId client, const Scene& step, float fraction, double match_s, Tally* tally) {
  if (client == no_client) return;
  if (client >= viewers_.size()) viewers_.resize(client + 1);
  const std::span<const Mover> movers = step.movers();
  const auto own = std::ranges::find_if(movers, [&](const Mover& mover) {
    return mover.owner == client && mover.hittable && mover.continuous && rules_.types[mover.type].has_velocity &&
           !rules_.types[mover.type].is_spawned;
  });
  const Viewer now =
      own == movers.end() ? Viewer{} : Viewer{own->id, length(own->velocity_to_mps) < still_below_mps, tally};
  const Viewer before = std::exchange(viewers_[client], now);
  still_count_ = still_count_ + now.still - before.still;
  if (before.entity != now.entity || (before.still && !now.still)) {
    for (auto& [seats, pair] : pairs_) {
      if (seats.first == client || (seats.second == client && before.entity != now.entity)) pair = {};
    }
  }
  // With nobody standing still, as among aircraft, no line is cast.
  if (!now.entity || still_count_ == 0) return;

  const Outlook outlook{rules_, step, fraction, eye_of(step, *own, fraction), own->id};
  for (std::size_t seat = 0; seat < viewers_.size(); ++seat) {
    const auto other = static_cast<ClientId>(seat);
    if (other == client || !(now.still || viewers_[other].still)) continue;
    const Mover* drawn = step.find_at_end(viewers_[other].entity);
    const bool clear = drawn != nullptr && drawn->hittable && outlook.reaches_eye(*drawn);
    if (now.still) add_sight(client, other, true, clear, match_s);
    if (viewers_[other].still) add_sight(other, client, false, clear, match_s);
  }
}

void PeekMeter::add_sight(ClientId holder, ClientId peeker, bool by_holder, bool clear, double match_s) {
  Pair& pair = pairs_[{holder, peeker}];
  Side& side = by_holder ? pair.holder : pair.peeker;
  side.hidden = !clear;
  if (pair.holder.hidden && pair.peeker.hidden) pair = {{.hidden = true}, {.hidden = true}, true};
  if (!clear || !pair.armed || side.sighted_s) return;
  side.sighted_s = match_s;
  if (!by_holder && viewers_[peeker].still) pair.armed = false;
  if (!pair.armed || !pair.holder.sighted_s || !pair.peeker.sighted_s) return;
  pair.peeked = true;
  if (Tally* tally = viewers_[peeker].tally) {
    count_lead(*pair.holder.sighted_s - *pair.peeker.sighted_s, tally->peeks, tally->peek_ahead_us,
               tally->peek_behind_us);
  }
}

void PeekMeter::add_hit(const Hit& hit, double match_s) {
  if (still_count_ == 0) return;
  const auto struck = std::ranges::find(viewers_, hit.target, &Viewer::entity);
  if (struck == viewers_.end()) return;
  const auto victim = static_cast<ClientId>(struck - viewers_.begin());
  for (const bool by_holder : {true, false}) {
    const auto found = pairs_.find(by_holder ? std::pair(hit.client, victim) : std::pair(victim, hit.client));
    if (found == pairs_.end()) continue;
    Pair& pair = found->second;
    Side& side = by_holder ? pair.holder : pair.peeker;
    if (!side.sighted_s || side.hit_s) continue;
    side.hit_s = match_s;
    Tally* tally = viewers_[found->first.second].tally;
    if (tally == nullptr || !pair.peeked || !pair.holder.hit_s || !pair.peeker.hit_s) continue;
    count_lead(*pair.holder.hit_s - *pair.peeker.hit_s, tally->peek_trades, tally->peek_hit_ahead_us,
               tally->peek_hit_behind_us);
  }
}

}  // namespace fairshot::harness
