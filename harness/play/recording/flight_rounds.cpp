#include "play/recording/flight_rounds.hpp"

#include <algorithm>
#include <set>

namespace fairshot::harness {
namespace {

using Ruling = FlightStrike::Ruling;
using ClientsRound = std::pair<ClientId, Key>;

constexpr double flight_tracers_per_s = 20;

ClientsRound round_of(const FlightKey& key) { return {key.client, key.key()}; }

Cause cause_named(std::string_view name) {
  const auto* text = std::ranges::find(cause_texts, name, &CauseText::name);
  return text != cause_texts.end() ? static_cast<Cause>(text - cause_texts.begin()) : Cause::unexplained;
}

class FlightRounds {
 public:
  FlightRounds(const Flight& flight, const FlightTracks& tracks, const FlightGame& game, const RecordedMatch& match,
               const TakeRound& take)
      : flight_(flight), tracks_(tracks), game_(game), match_(match), take_(take) {
    for (const Flight::Strike& each : flight.strikes) {
      strikes_.try_emplace({round_of(each.key), each.target, each.ruling}, &each);
      fired_.try_emplace(round_of(each.key), nullptr);
    }
    for (const FlightRound& each : flight.rounds) {
      if (const auto struck = fired_.find(round_of(each.key)); struck != fired_.end()) struck->second = &each;
    }
  }

  void give_hits() {
    std::set<std::pair<ClientsRound, EntityId>> given;
    for (const FlightVerdict& verdict : flight_.verdicts) {
      const ClientsRound round = round_of(verdict.key);
      const EntityId shown = verdict.reported != 0 ? verdict.seen : verdict.registered ? EntityId{} : verdict.refused;
      const Flight::Strike* registered = find(round, verdict.registered, {Ruling::awarded});
      give(verdict, find(round, shown, {Ruling::awarded, Ruling::refused, Ruling::claimed}), registered);
      for (const EntityId each : {verdict.registered, verdict.refused, verdict.seen}) given.emplace(round, each);
    }
    // These are of no client, or the file ended before their verdicts.
    for (const auto& [place, strike] : strikes_) {
      if (!given.emplace(round_of(strike->key), strike->target).second) continue;
      const bool is_awarded = strike->ruling == Ruling::awarded, is_claimed = strike->ruling == Ruling::claimed;
      give({.key = strike->key, .ghost_m = -1, .reported = is_claimed, .overkill = strike->overkill},
           is_awarded ? nullptr : strike, is_awarded ? strike : nullptr);
    }
  }

  void give_tracers() const {
    std::map<EntityId, double> last_slots;
    for (const FlightRound& each : flight_.rounds) {
      const Tick tick = each.key.tick;
      if (tick + match_.longest_flight < flight_.header.first_tick || tick > flight_.header.last_tick) continue;
      if (fired_.contains(round_of(each.key))) continue;
      const double slot = std::floor(static_cast<double>(tick) / flight_.header.tick_hz * flight_tracers_per_s);
      if (std::exchange(last_slots[each.key.entity], slot) == slot) continue;
      CapturedRound round = start_round(each.key);
      round.record.server_shot = shot_of(each);
      take_(round, nullptr, nullptr);
    }
  }

 private:
  static Shot shot_of(const FlightRound& round) {
    return {round.key.kind, round.fraction, round.origin, round.velocity_mps};
  }

  CapturedRound start_round(const FlightKey& key) const {
    CapturedRound round{.client = match_.client_in(key.client)};
    round.record.key = key.key();
    round.record.kind = key.kind;
    return round;
  }

  const Flight::Strike* find(const ClientsRound& round, EntityId target, std::initializer_list<Ruling> rulings) const {
    for (const Ruling ruling : rulings) {
      if (const auto found = strikes_.find({round, target, ruling}); found != strikes_.end()) return found->second;
    }
    return nullptr;
  }

  /// A claim names no place, so it is put in the middle of its part, as the server rebuilds the client's view.
  std::optional<CapturedHit> hit_of(const Flight::Strike& strike) const {
    const EntityType& type = match_.description.types[strike.type];
    const auto part = std::ranges::find(type.hull, strike.part_id, &Part::id);
    if (part == type.hull.end()) return std::nullopt;
    Hit hit{strike.key.key(),
            strike.key.kind,
            strike.key.client,
            strike.target,
            strike.part_id,
            strike.tick,
            strike.fraction,
            strike.target_pose,
            strike.point,
            strike.point_in_part,
            strike.velocity_mps,
            strike.ruling == Ruling::awarded ? strike.outcome : unknown_outcome,
            static_cast<StrikeKind>(strike.strike)};
    hit.from = strike.from;
    std::optional<FlightTrack::Sample> drawn = tracks_.find(strike.key.client, strike.target, ticks_of(strike));
    if (!drawn) drawn = tracks_.find(no_client, strike.target, ticks_of(strike));
    if (strike.ruling == Ruling::claimed) {
      if (!drawn) return std::nullopt;
      hit.target_pose = drawn->body.pose;
    }
    const Bytes recorded = strike.ruling == Ruling::awarded || !drawn ? strike.state : drawn->state;
    const std::vector<std::uint64_t> state = game_.state_of(type, recorded, hit.target_pose);
    if (strike.ruling == Ruling::claimed) {
      std::vector<Part> parts = type.hull;
      const Moment moment{strike.tick, 1.0F / static_cast<float>(flight_.header.tick_hz), Reason::judge};
      if (type.articulated_radius_m > 0) match_.game->pose_hull(strike.type, moment, state.data(), parts);
      hit.point = hit.target_pose.to_world(parts[part - type.hull.begin()].centre);
      const auto shooter = tracks_.find(no_client, strike.author, static_cast<double>(strike.key.tick));
      hit.from = shooter ? shooter->body.pose.position : hit.point;
      hit.velocity_mps = Vec3f(normalised(hit.point - hit.from));
    }
    CapturedHit captured;
    captured.set(match_, hit, strike.type, state.data(), false);
    captured.target_owner = static_cast<std::int16_t>(match_.client_in(strike.victim));
    return captured;
  }

  Strike measured(const CapturedHit& struck) const {
    const Hit& hit = struck.hit;
    Strike strike{.target = hit.target, .outcome = hit.outcome, .tick = hit.tick, .fraction = hit.fraction};
    strike.point = hit.point;
    if (!match_.description.rounds[hit.kind].is_plain()) strike.from = hit.from;
    if (const auto truth = tracks_.find(no_client, hit.target, struck.ticks()))
      strike.ghost_m = length(truth->body.pose.to_world(hit.target_pose.to_local(hit.point)) - hit.point);
    return strike;
  }

  /// The way from the muzzle to a place that the server knows, without the game's ballistics.
  std::vector<Waypoint> path_to(const CapturedHit& struck, const Key& key, const Shot& shot) const {
    const Hit& hit = struck.hit;
    const Waypoint muzzle{static_cast<double>(key.tick - 1) + shot.fraction, shot.origin, shot.velocity_mps};
    const bool is_instant = match_.description.rounds[hit.kind].is_instant();
    const double ticks = is_instant ? muzzle.ticks : std::max(struck.ticks(), muzzle.ticks);
    if (hit.strike == StrikeKind::direct) return {muzzle, {ticks, hit.point, hit.velocity_mps}};
    return {muzzle, {ticks, hit.from, {}}};
  }

  void give(const FlightVerdict& verdict, const Flight::Strike* seen, const Flight::Strike* registered) const {
    const std::optional<CapturedHit> seen_hit = seen != nullptr ? hit_of(*seen) : std::nullopt;
    const std::optional<CapturedHit> hit = registered != nullptr ? hit_of(*registered) : std::nullopt;
    if (!seen_hit && !hit) return;
    const Flight::Strike& first = hit ? *registered : *seen;
    const CapturedHit& first_hit = hit ? *hit : *seen_hit;
    if (first.tick < flight_.header.first_tick || first.tick > flight_.header.last_tick) return;

    CapturedRound round = start_round(first.key);
    RoundRecord& record = round.record;
    record.author = {first.author, first.key.tick};
    round.scored = first.key.client != no_client;
    round.unreported = verdict.reported == 0;
    round.overkill = verdict.overkill != 0;
    const Disagreement cause =
        verdict.cause == Disagreement::none && !hit && !round.overkill ? seen->cause : verdict.cause;
    if (seen_hit) {
      record.seen = SeenStrike{measured(*seen_hit)};
      record.seen->covered = cause == Disagreement::victim_covered;
      record.seen->defended = cause == Disagreement::victim_defended;
    }
    if (hit) {
      record.registered = RegisteredStrike{measured(*hit)};
      record.registered->covered = verdict.behind_cover != 0;
      if (verdict.ghost_m >= 0) record.registered->ghost_m = verdict.ghost_m;
    }
    round.cause = cause_of(cause, record);

    const FlightRound* fired = fired_.at(round_of(first.key));
    if (fired != nullptr) record.server_shot = shot_of(*fired);
    // The server's round shows how it missed. Any other is drawn to its hit.
    if (first.ruling != Ruling::claimed || fired == nullptr) {
      const Hit& end = first_hit.hit;
      record.client_shot = record.server_shot.value_or(Shot{first.key.kind, 0, end.from, end.velocity_mps});
      round.seen_path = path_to(first_hit, record.key, *record.client_shot);
    }
    take_(round, seen_hit ? &*seen_hit : nullptr, hit ? &*hit : nullptr);
  }

  std::optional<Cause> cause_of(Disagreement cause, const RoundRecord& record) const {
    if (cause != Disagreement::none) return cause_named(disagreement_names[static_cast<std::size_t>(cause)]);
    if (!record.registered) return std::nullopt;
    return ShotRow{.ghost_m = record.registered->ghost_m,
                   .behind_cover = record.registered->covered,
                   .fair_distance_m = match_.game->fair_distance_m()}
        .victim_cause();
  }

  const Flight& flight_;
  const FlightTracks& tracks_;
  const FlightGame& game_;
  const RecordedMatch& match_;
  const TakeRound& take_;
  std::map<std::tuple<ClientsRound, EntityId, Ruling>, const Flight::Strike*> strikes_;
  std::map<ClientsRound, const FlightRound*>
      fired_;  ///< Of the rounds that struck. Null if the server did not fire it.
};

}  // namespace

void for_each_flight_round(const Flight& flight, const FlightTracks& tracks, const FlightGame& game,
                           const RecordedMatch& match, const TakeRound& take) {
  FlightRounds rounds(flight, tracks, game, match, take);
  rounds.give_hits();
  rounds.give_tracers();
}

}  // namespace fairshot::harness
