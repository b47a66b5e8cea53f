#include "score/scoring/client_scorer.hpp"

#include <algorithm>

namespace fairshot::harness {

ClientScorer::ClientScorer(const ScoringRules& rules, const Truth& truth, PeekMeter& peeks, Claims& claims,
                           std::uint16_t number, const ShotRow& blank_row, std::span<RoundObserver* const> observers)
    : rules_(rules),
      truth_(truth.scenes),
      kills_(truth.kills),
      peeks_(peeks),
      claims_(claims),
      number_(number),
      blank_row_(blank_row),
      observers_(observers),
      drawn_(rules),
      view_(rules, truth),
      as_victim_(rules, truth.interest),
      responses_(rules),
      starvation_(rules, truth),
      seen_flights_(rules, drawn_, seen_events()),
      true_flights_(rules, truth.scenes,
                    {[](OpenRound& round, const Impact& impact) {
                       round.record_for(impact.target->id).true_target = impact.target->id;
                     },
                     [](OpenRound&, const Waypoint&) {}, [](OpenRound& round) { round.truth_flying = false; }}) {}

FlightEvents ClientScorer::seen_events() {
  return {[this](OpenRound& round, const Impact& impact) { add_seen(round.record_for(impact.target->id), impact); },
          [](OpenRound& round, const Waypoint& waypoint) { round.seen_path.push_back(waypoint); },
          [](OpenRound& round) { round.seen_flying = false; }};
}

void ClientScorer::score_ticks(Tick first, Tick last) {
  first_ = first;
  last_ = last;
}

std::uint64_t ClientScorer::scored_ticks() const { return scores(last_) ? last_ - first_tick() + 1 : 0; }

void ClientScorer::drew_tick(Tick tick, std::span<const EntityView> entities) {
  if (tick <= drawn_tick_) abandon_from(tick);
  if (!first_drawn_) first_drawn_ = tick;
  drawn_tick_ = tick;
  const Scene& step = drawn_.add(tick, without_props(entities));
  DrawnTick& drawn = view_.remember(step, id_);
  if (id_ == no_client) return;
  claim_own(step);
  as_victim_.look(step, id_, drawn);
  spawns_.add(rules_, step, id_);
  responses_.add_drawn(step, id_);
  starvation_.add_tick(tick, entities, id_, scores(tick) ? &tally_ : nullptr);
}

std::span<const EntityView> ClientScorer::without_props(std::span<const EntityView> entities) {
  if (!rules_.has_props) return entities;
  actors_.clear();
  actor_places_.clear();
  for (const EntityView& entity : entities) {
    if (entity.owner == no_client && rules_.types[entity.type].is_prop()) continue;
    actors_.push_back(entity);
    actor_places_.push_back(&entity - entities.data());
  }
  return actors_;
}

/// A frame usually lists what its tick did, in the same order, and then the props in it need not be read.
std::span<const Drawn> ClientScorer::without_props(std::span<const Drawn> frame) {
  if (!rules_.has_props) return frame;
  drawn_actors_.clear();
  for (const std::size_t place : actor_places_) {
    if (place >= frame.size() || frame[place].id != actors_[drawn_actors_.size()].id) return frame;
    drawn_actors_.push_back(frame[place]);
  }
  return drawn_actors_;
}

void ClientScorer::claim_own(const Scene& step) {
  for (const Mover& mover : step.movers()) {
    if (mover.owner != id_) continue;
    std::vector<std::uint16_t>& clients = claims_[mover.id.slot];
    const auto place = std::ranges::lower_bound(clients, number_);
    if (place == clients.end() || *place != number_) clients.insert(place, number_);
  }
}

/// The player saw what those ticks showed, so their rounds still count. Their pictures give way to the new ones.
void ClientScorer::abandon_from(Tick tick) {
  ++resyncs_;
  abandoned_through_ = std::max(abandoned_through_, drawn_tick_);
  seen_flights_.drop_all();
  for (auto& [order, round] : rounds_) round.abandoned |= round.key.tick >= tick && round.client_shot;
  drawn_.clear();
  view_.abandon_from(tick);
  as_victim_.abandon_from(tick);
  responses_.abandon_from(tick);
  shown_tick_ = tick;
}

bool ClientScorer::controls(EntityId id) const {
  const Mover* mover = first_drawn_ && !as_victim_.is_closed() ? drawn_.newest()->find_at_end(id) : nullptr;
  return mover != nullptr && id_ != no_client && mover->owner == id_;
}

bool ClientScorer::predicted_jump(const Mover& mover, Tick tick) const {
  const DrawnPose *before = view_.find(mover.id, tick - 1), *after = view_.find(mover.id, tick);
  return before != nullptr && after != nullptr && before->teleports != after->teleports &&
         after->teleports == mover.teleports;
}

EntityId ClientScorer::author_of(const Key& round) const {
  const auto open = rounds_.find(order_of(round));
  return open != rounds_.end() ? open->second.author.entity : spawns_.author_of(rules_, round).entity;
}

void ClientScorer::drew_frame(const FrameReport& report) {
  id_ = report.client;
  if (!first_drawn_) return;
  frame_s_ = report.now_s;
  frame_ticks_ = static_cast<double>(drawn_tick_ - 1) + report.fraction;

  for (const FiredRound& fired : report.fired) {
    OpenRound* round = record_of_client_round(fired);
    if (round == nullptr) continue;
    if (round->client_shot) {
      round->repeated = true;
      continue;
    }
    round->client_shot = fired;
    round->tell_victims();
    round->seen_flying = true;
    seen_flights_.launch(fired.key, fired, *round);
    if (fired.key.tick <= final_tick_) launch_truth(*round);
  }
  seen_flights_.fly_through(drawn_tick_);

  for (const HitEvent& event : report.hits) {
    if (event.verdict != Verdict::confirmed) continue;
    const auto round = rounds_.find(order_of(event.round));
    if (round == rounds_.end()) continue;
    std::optional<double>& confirmed_s = round->second.record_for(event.target).confirmed_s;
    if (!confirmed_s) confirmed_s = report.now_s;
  }
  if (corrections_ && report.corrections > corrections_) {
    view_.add_corrections(shown_tick_, *report.corrections - *corrections_);
  }
  corrections_ = report.corrections;
  for (const Correction& correction : report.corrected) {
    if (scores(correction.tick)) corrected_fields_.add(correction);
  }
  shown_tick_ = drawn_tick_;

  const Scene& step = *drawn_.newest();
  as_victim_.add_frame(step, report.fraction, report.now_s, report.hits);
  responses_.add_frame(report, step, scores(drawn_tick_), tally_.response_ms);
  view_.add_frame(without_props(report.frame), step, report.fraction, id_,
                  scores(drawn_tick_) ? &tally_.pop_m : nullptr);
  peeks_.add_frame(id_, step, report.fraction, report.match_s, scores(drawn_tick_) ? &tally_ : nullptr);
  drawn_.forget_before(drawn_tick_);
}

OpenRound* ClientScorer::record_of(const Key& key, RoundKindId kind, std::uint32_t duplicate) {
  if (!scores(key.tick)) return nullptr;
  OpenRound& round = rounds_.try_emplace(rounds_.end(), order_of(key, duplicate), &memory_)->second;
  if (!round.author.entity) {
    const RoundKind& described = rules_.description.rounds[kind];
    round.has_several_victims = described.max_victims > 1 || described.blast_radius_m > 0;
    round.author = spawns_.author_of(rules_, key);
  }
  round.key = key;
  round.kind = kind;
  round.duplicate = duplicate;
  return &round;
}

/// A tick that is played again may fire a second round with the same key. The server fires one round for a key, so only
/// one of the two can be matched with it: the new one, unless the server has dealt with that tick already.
OpenRound* ClientScorer::record_of_client_round(const FiredRound& fired) {
  if (fired.key.tick > abandoned_through_) return record_of(fired.key, fired.kind);
  const auto earlier = rounds_.find(order_of(fired.key));
  const bool is_open = earlier != rounds_.end();
  if (is_open && !earlier->second.abandoned) return record_of(fired.key, fired.kind);
  if (is_open ? earlier->second.server_shot.has_value() : fired.key.tick <= final_tick_) {
    OpenRound* unmatched = record_of(fired.key, fired.kind, resyncs_);
    if (unmatched != nullptr) unmatched->abandoned = true;
    return unmatched;
  }
  if (is_open) {
    // Moving the node keeps the pointers to its record valid.
    auto node = rounds_.extract(earlier);
    node.key() = order_of(fired.key, node.mapped().duplicate = resyncs_);
    rounds_.insert(std::move(node));
  }
  return record_of(fired.key, fired.kind);
}

void ClientScorer::add_seen(RoundRecord& round, const Impact& impact) {
  const Mover& target = *impact.target;
  SeenStrike& seen = round.seen.emplace(SeenStrike{});
  seen.part = impact.scene->hull(target).parts_to[impact.touch.part_index];
  seen.touch = impact.touch;
  seen.target = target.id;
  seen.teleports = target.teleports;
  seen.part_id = seen.part.id;
  seen.tick = impact.scene->tick();
  seen.fraction = static_cast<float>(impact.fraction);
  seen.velocity_mps = impact.velocity_mps;
  seen.point = impact.point;
  seen.point_in_part = impact.touch.point_in_part;
  seen.target_pose = lerp(target.from, target.to, seen.fraction);
  seen.from = impact.from;
  seen.is_direct = impact.how == StrikeKind::direct;
  seen.margin_m = impact.margin_m;
  seen.shown_s = frame_s_ + (seen.ticks() - frame_ticks_) / rules_.settings.tick_hz;
  const Hit as_seen{.round = round.key,
                    .kind = round.client_shot->kind,
                    .client = id_,
                    .target = seen.target,
                    .part_id = seen.part_id,
                    .tick = seen.tick,
                    .fraction = seen.fraction,
                    .target_pose = seen.target_pose,
                    .point = seen.point,
                    .point_in_part = Vec3f(seen.point_in_part),
                    .velocity_mps = seen.velocity_mps,
                    .strike = impact.how,
                    .order = impact.order,
                    .wall_m = impact.wall_m,
                    .from = impact.from.value_or(round.client_shot->origin)};
  seen.outcome = rules_.game.outcome(as_seen, target.type, target.state_to);
  for (RoundObserver* observer : observers_) observer->hit_seen(as_seen, target.type, target.state_to);
  unmeasured_.push_back(&round);
}

void ClientScorer::add(const FiredRound& fired) {
  OpenRound* round = record_of(fired.key, fired.kind);
  if (round == nullptr) return;
  if (round->server_shot) round->repeated = true;
  round->server_shot = fired;
  round->tell_victims();
  if (fired.key.tick <= final_tick_) launch_truth(*round);
}

void ClientScorer::add(const Hit& hit, ClientScorer* victim) {
  OpenRound* whole = record_of(hit.round, hit.kind);
  if (whole == nullptr) return;
  RoundRecord* round = &whole->record_for(hit.target);
  if (round->registered) {
    whole->repeated = true;
    return;
  }
  round->registered = {{.target = hit.target,
                        .part_id = hit.part_id,
                        .outcome = hit.outcome,
                        .tick = hit.tick,
                        .fraction = hit.fraction,
                        .velocity_mps = hit.velocity_mps,
                        .point = hit.point,
                        .point_in_part = Vec3d(hit.point_in_part),
                        .target_pose = hit.target_pose,
                        .is_direct = hit.strike == StrikeKind::direct}};
  if (!rules_.description.rounds[hit.kind].is_plain()) round->registered->from = hit.from;
  unmeasured_.push_back(round);
  if (victim != nullptr && victim != this) victim->as_victim_.watch(*round);
}

void ClientScorer::add(const SettledInput& input) {
  if (!input.applied) notes_.add_guessed(input.tick);
  if (input.applied && scores(input.tick)) ++tally_.applied_inputs;
}

void ClientScorer::add(const Clamp& clamp) { notes_.add(clamp); }

/// The true round is the server's, or the client's if the server fired none.
void ClientScorer::launch_truth(OpenRound& round) {
  const std::optional<Shot>& shot = round.server_shot ? round.server_shot : round.client_shot;
  if (!shot || std::exchange(round.truth_launched, true)) return;
  if (const Scene* scene = truth_.at(round.author.tick)) round.shooter_ended = scene->has_ended(round.author.entity);
  round.truth_flying = true;
  true_flights_.launch(round.key, *shot, round);
}

void ClientScorer::finalise(Tick tick) {
  final_tick_ = tick;
  if (const Scene* step = truth_.at(tick); step != nullptr && id_ != no_client) {
    spawns_.add(rules_, *step, id_);
    responses_.add_true(*step, id_);
  }
  for (auto each = rounds_.lower_bound({tick, {}, 0, 0}); each != rounds_.end() && each->second.key.tick == tick;
       ++each) {
    launch_truth(each->second);
  }
  true_flights_.fly_through(tick);
  std::erase_if(unmeasured_, [this](RoundRecord* round) { return measure_due_strikes(*round); });
  view_.compare(tick, first_, last_, id_, tally_);
  as_victim_.give_up_through(tick - rules_.ticks_in(longest_confirmation_s));

  while (!rounds_.empty() && is_decided(rounds_.begin()->second)) {
    close(rounds_.begin()->second);
    rounds_.erase(rounds_.begin());
  }
  notes_.forget_before(std::min(tick, rounds_.empty() ? tick : rounds_.begin()->second.key.tick) - 2 -
                       rules_.spawn_memory_ticks);
}

bool ClientScorer::settled() const {
  return final_tick_ >= last_ && view_.can_compare(last_, final_tick_) && rounds_.empty();
}

Tally ClientScorer::finish() {
  for (auto& [order, round] : rounds_) close(round);
  tally_.inputs = scored_ticks();
  if (corrections_) tally_.predicted_us = tally_.viewed_us;
  corrected_fields_.add_to(tally_);
  return std::move(tally_);
}

}  // namespace fairshot::harness
