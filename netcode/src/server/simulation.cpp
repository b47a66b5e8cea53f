#include "server/simulation.hpp"

namespace fairshot::detail {

Simulation::Simulation(const MatchContext& context, Game& game, Tick first_tick, const Vector<Seat*>& seats)
    : EntityStore(context, first_tick),
      context_(context),
      game_(game),
      seats_(seats),
      output_(context.memory),
      items_(context.memory),
      new_rounds_(context.memory),
      new_effects_(context.memory),
      unowned_rounds_(context),
      adopted_rounds_(context.memory),
      no_input_(context),
      judged_(context, *this, &output_.clamps),
      queried_(context, *this, nullptr) {}

void Simulation::run_tick() {
  list_owned();
  for (Seat* each : seats_) {
    if (each != nullptr) settle_inputs(*each);
  }
  begin_tick();
  world_effects_ = 0;
  step_live();
  game_.step_world(*this);
  judge_rounds();
}

void Simulation::list_owned() {
  for (Seat* each : seats_) {
    if (each != nullptr) each->owned.clear();
  }
  for (Entity* entity : slots()) {
    if (Seat* owner = entity->live ? seat(entity->owner) : nullptr) owner->owned.push_back(entity);
  }
}

// Rewind plus extra physics: from the first input that came late, the client's entities run again up to the present.
void Simulation::settle_inputs(Seat& seat) {
  InputQueue& inbox = seat.inbox;
  const Tick next = tick() + 1;
  seat.world_input.guess();
  const Tick settled_before = inbox.settled_tick();
  bool rewound = false;
  const auto settle = [&] {
    const std::optional<bool> real = inbox.settle_next(next);
    if (real) output_.settled.push_back({seat.id, inbox.settled_tick(), *real});
    if (real.value_or(false)) seat.world_input.accumulate(inbox.controls().data());
    return real;
  };
  while (inbox.settled_tick() < tick()) {
    const std::optional<bool> real = settle();
    if (!real) break;
    rewound |= *real;
    if (!rewound) continue;
    replay_owned(seat, inbox.settled_tick());
    for (const Entity* entity : seat.owned) {
      if (entity->owned_since < inbox.settled_tick())
        seat.guesses.note_late_step(*entity, inbox.settled_tick(), settled_before);
    }
  }
  inbox.controls().guess();
  for (Tick guessed = inbox.settled_tick() + 1; rewound && guessed <= tick(); ++guessed) replay_owned(seat, guessed);

  const bool on_time = inbox.settled_tick() == tick() && settle().value_or(false);
  if (!on_time && seat.statistics.applied_inputs > 0) ++seat.statistics.guessed_inputs;
}

void Simulation::replay_owned(Seat& seat, Tick tick) {
  KeyedStep step(context_, tick, Reason::replay, new_rounds_, new_effects_);
  for (Entity* entity : seat.owned) {
    if (entity->owned_since < tick) replay(*entity, step, seat.inbox.controls().item(entity->id, nullptr));
  }
  publish_steps();
}

void Simulation::step_live() {
  KeyedStep step(context_, tick(), Reason::live, new_rounds_, new_effects_);
  for (const TypeInfo& type : context_.types) {
    items_.clear();
    for (Entity* entity : slots()) {
      if (!entity->live || entity->type != &type) continue;
      void* state = entity->states.at_tick(tick());
      Seat* owner = seat(entity->owner);
      items_.push_back(owner != nullptr ? owner->inbox.controls().item(entity->id, state)
                                        : StepItem{entity->id, state});
    }
    if (!items_.empty()) game_.step(type.id, step, items_);
  }
  publish_steps();
}

void Simulation::publish_steps() {
  for (FiredRound& round : new_rounds_) {
    Entity* shooter = live_entity(round.key.entity);
    if (shooter == nullptr) continue;
    Seat* owner = seat(shooter->owner);
    if (owner != nullptr && comes_too_late(*owner, round.key)) {
      owner->note_clamp({owner->id, round.key.tick, shooter->id, Clamp::Cause::late}, output_.clamps);
      continue;
    }
    round.client = owner != nullptr ? owner->id : no_client;
    (owner != nullptr ? owner->arsenal : unowned_rounds_).queue(round);
    output_.fired.push_back(round);
    if (context_.description.rounds[round.kind].announced) {
      broadcast(shooter->id, round, round.client);
    } else {
      ++shooter->rounds_fired;
    }
  }
  for (const KeyedEffect& effect : new_effects_) broadcast(effect.key.entity, effect);
  new_rounds_.clear();
  new_effects_.clear();
}

// A client that holds its inputs back can choose them after it has heard of its death.
bool Simulation::comes_too_late(const Seat& seat, const Key& round) const {
  const Tick died_by = tick() - 1 - context_.timing.ticks(on_time_slack_ms);
  return seat.inbox.forfeits(tick() - round.tick) || died_between(round.entity, round.tick, died_by);
}

void Simulation::broadcast(EntityId source, const Event& event, ClientId except) {
  EventBuffer buffer;
  const Bytes record = encode(event, buffer);
  const std::optional<EntityView> hideable = game_.hides_entities() ? find(source) : std::nullopt;
  for (Seat* each : seats_) {
    if (each == nullptr || each->id == except) continue;
    if (!hideable || hideable->owner == each->id || game_.visible(*this, each->id, *hideable)) each->send_event(record);
  }
}

void Simulation::emit(EntityId source, const Effect& effect) {
  // Counted down from 255, clear of the effects that steps count up from 0.
  broadcast(source, KeyedEffect{{source, tick(), --world_effects_}, effect});
}

// Oldest step first, so that hits are applied in the order in which they happened.
void Simulation::judge_rounds() {
  Tick oldest = tick();
  for (Seat* each : seats_) {
    if (each == nullptr) continue;
    if (each->arsenal.idle()) each->judged_tick = each->inbox.settled_tick();
    if (each->judged_tick < each->inbox.settled_tick()) oldest = std::min(oldest, each->judged_tick + 1);
  }
  for (Tick step = oldest; step <= tick(); ++step) {
    // The order turns, so that no seat always wins when two rounds land in the same step.
    for (std::size_t turn = 0; turn < seats_.size(); ++turn) {
      Seat* each = seats_[(turn + static_cast<std::size_t>(step)) % seats_.size()];
      if (each == nullptr || each->judged_tick + 1 != step || each->inbox.settled_tick() < step) continue;
      each->judged_tick = step;
      judged_client_ = each->id;
      judged_.set_viewer(each);
      each->arsenal.advance(step, judged_, *this);
    }
  }
  judged_client_ = no_client;
  judged_.set_viewer(nullptr);
  for (auto& [arsenal, judged_tick] : adopted_rounds_) {
    while (judged_tick < tick()) arsenal.advance(++judged_tick, judged_, *this);
  }
  adopted_rounds_.remove_if([](const AdoptedRounds& each) { return each.arsenal.idle(); });
  unowned_rounds_.advance(tick(), judged_, *this);
}

void Simulation::adopt_rounds(Seat& seat) {
  if (!seat.arsenal.idle()) adopted_rounds_.push_back({std::move(seat.arsenal), seat.judged_tick});
}

void Simulation::hit(const Hit& hit, const void* judged_state) {
  if (!has_lived_since(hit.target, hit.tick)) return judged_.note_clamp(hit.target, Clamp::Cause::dead);
  if (!context_.settings.kill_trades && !has_lived_since(hit.round.entity, hit.tick)) return;
  const ClientId victim = live_entity(hit.target)->owner;
  // The judged state may be the live one, which the game is about to change.
  AnyState judged;
  const TypeInfo& type = *live_entity(hit.target)->type;
  type.copy(&judged, judged_state);
  Hit& awarded = output_.hits.emplace_back(hit);
  awarded.client = judged_client_;
  awarded.outcome = game_.apply_hit(*this, awarded, &judged);
  if (on_hit) on_hit(awarded, type.id, &judged);

  EventBuffer buffer;
  const Bytes record = encode(
      HitEvent{.round = hit.round, .target = hit.target, .part_id = hit.part_id, .outcome = awarded.outcome}, buffer);
  if (Seat* shooter = seat(judged_client_)) {
    shooter->send_event(record);
    shooter->last_target = hit.target;
  }
  if (victim != judged_client_ && seat(victim) != nullptr) seat(victim)->send_event(record);
  if (has_lived_since(hit.target, tick())) return;
  for (Seat* each : seats_) {
    if (each != nullptr && (each->id == victim || each->last_target == hit.target)) each->urgent_tick = tick();
  }
}

void Simulation::stopped(const Key& round, RoundKindId kind, Vec3d point) {
  game_.round_stopped(*this, round, kind, point);
}

const void* Simulation::input(ClientId client) const {
  return (seat(client) != nullptr ? seat(client)->world_input : no_input_).data();
}

std::span<const QueryHit> Simulation::query(const Ray& ray, ClientId viewer, Tick tick, float fraction,
                                            EntityId ignored) {
  if (!remembers(tick)) return {};
  queried_.set_viewer(seat(viewer));
  queried_.select(tick);
  return queried_.query(ray, fraction, ignored);
}

}  // namespace fairshot::detail
