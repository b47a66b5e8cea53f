#include "score/scoring/peek_meter.hpp"

#include <algorithm>

#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

constexpr float still_below_mps = 0.01F;

bool can_peek(const ScoringRules::Type& type) { return type.radius_m > 0 && type.has_velocity && !type.is_spawned; }

void count_lead(double lead_s, std::uint64_t& count, std::uint64_t& ahead_us, std::uint64_t& behind_us) {
  ++count;
  (lead_s > 0 ? ahead_us : behind_us) += static_cast<std::uint64_t>(std::llround(std::abs(lead_s) * 1e6));
}

}  // namespace

PeekMeter::PeekMeter(const ScoringRules& rules) : rules_(rules) {
  // A client keeps an entity for a little way past its relevance.
  constexpr double kept_share = 1.25;
  for (const ScoringRules::Type& type : rules.types) {
    if (can_peek(type)) range_m_ = std::max(range_m_, type.relevance_m > 0 ? kept_share * type.relevance_m : HUGE_VAL);
  }
}

std::span<const ClientId> PeekMeter::seats_near(ClientId client, double match_s) {
  constexpr double renewal_s = 0.25;
  if (std::isinf(range_m_)) return all_seats_;
  Acquaintance& own = acquaintances_[client];
  if (match_s < own.renew_s) return own.near;
  own.renew_s = match_s + renewal_s;
  own.near.clear();
  for (const ClientId other : all_seats_) {
    const Vec3d way = viewers_[other].position - viewers_[client].position;
    if (dot(way, way) <= range_m_ * range_m_) own.near.push_back(other);
  }
  return own.near;
}

void PeekMeter::add_frame(ClientId client, const Scene& step, float fraction, double match_s, Tally* tally) {
  if (client == no_client) return;
  while (client >= all_seats_.size()) all_seats_.push_back(static_cast<ClientId>(all_seats_.size()));
  viewers_.resize(all_seats_.size());
  acquaintances_.resize(all_seats_.size());
  const std::span<const Mover> movers = step.movers();
  const auto own = std::ranges::find_if(movers, [&](const Mover& mover) {
    return mover.owner == client && mover.hittable && mover.continuous && can_peek(rules_.types[mover.type]);
  });
  Viewer& now = viewers_[client];
  const Viewer before = now;
  const bool has_entity = own != movers.end();
  now.entity = has_entity ? own->id : EntityId{};
  now.still = has_entity && length(own->velocity_to_mps) < still_below_mps;
  now.tally = has_entity ? tally : nullptr;
  if (has_entity) now.position = own->to.position;
  if (before.entity != now.entity) ++now.peeker_epoch;
  if (before.entity != now.entity || (before.still && !now.still)) ++now.holder_epoch;
  still_count_ = still_count_ + now.still - before.still;
  // With nobody standing still, as among aircraft, no line is cast.
  if (!now.entity || still_count_ == 0) return;

  std::optional<Outlook> outlook;
  for (const ClientId other : seats_near(client, match_s)) {
    if (other == client || !(now.still || viewers_[other].still)) continue;
    if (!outlook) outlook.emplace(Outlook{rules_, step, fraction, eye_of(step, *own, fraction), own->id});
    const Mover* drawn = step.find_at_end(viewers_[other].entity);
    const bool clear = drawn != nullptr && drawn->hittable && outlook->reaches_eye(*drawn);
    if (now.still) add_sight(client, other, true, clear, match_s);
    if (viewers_[other].still) add_sight(other, client, false, clear, match_s);
  }
}

void PeekMeter::add_sight(ClientId holder, ClientId peeker, bool by_holder, bool clear, double match_s) {
  Pair& pair = acquaintances_[holder].pairs[peeker];
  if (pair.epochs != epochs_of(holder, peeker)) pair = {.epochs = epochs_of(holder, peeker)};
  Side& side = by_holder ? pair.holder : pair.peeker;
  side.hidden = !clear;
  if (pair.holder.hidden && pair.peeker.hidden) pair = {{.hidden = true}, {.hidden = true}, true, false, pair.epochs};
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
  if (struck == viewers_.end() || hit.client >= viewers_.size()) return;
  const auto victim = static_cast<ClientId>(struck - viewers_.begin());
  for (const bool by_holder : {true, false}) {
    const ClientId holder = by_holder ? hit.client : victim, peeker = by_holder ? victim : hit.client;
    Pair* found = acquaintances_[holder].pairs.find(peeker);
    if (found == nullptr || found->epochs != epochs_of(holder, peeker)) continue;
    Pair& pair = *found;
    Side& side = by_holder ? pair.holder : pair.peeker;
    if (!side.sighted_s || side.hit_s) continue;
    side.hit_s = match_s;
    Tally* tally = viewers_[peeker].tally;
    if (tally == nullptr || !pair.peeked || !pair.holder.hit_s || !pair.peeker.hit_s) continue;
    count_lead(*pair.holder.hit_s - *pair.peeker.hit_s, tally->peek_trades, tally->peek_hit_ahead_us,
               tally->peek_hit_behind_us);
  }
}

}  // namespace fairshot::harness
