#include "server/judge/judge.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {

Judge::Judge(const MatchContext& context, Game& game, LiveWorld& world, const EntityStore& store,
             const Connections& connections, EventLog& events, TickOutput& output, HitLedger& ledger,
             const Workers& workers, decltype(ServerConfig::on_hit) on_hit)
    : context_(context),
      game_(game),
      world_(world),
      store_(store),
      connections_(connections),
      events_(events),
      output_(output),
      ledger_(ledger),
      on_hit_(std::move(on_hit)),
      workers_(workers),
      has_only_plain_rounds_(std::ranges::all_of(context.description.rounds, &RoundKind::is_plain)),
      jumps_(context),
      scenes_(context.memory),
      findings_(context.memory),
      clamps_(with_room<NotedClamp>(256, context.memory)),
      defences_(context, store, connections),
      shooters_(context.memory),
      last_targets_(context.memory),
      busy_(context.memory),
      due_(context.memory),
      uncontrolled_{ProjectileSystem(context), no_client, store.tick()},
      stragglers_(context.memory) {
  while (scenes_.size() < workers.count()) scenes_.emplace_back(context, store, jumps_);
}

void Judge::reset_client(ClientId client) {
  while (shooters_.size() <= client) shooters_.emplace_back();
  last_targets_.resize(shooters_.size());
  last_targets_[client] = {};
  busy_.reserve(shooters_.size()), due_.reserve(std::bit_ceil(shooters_.size()));
  busy_.erase(client);
  std::optional<Shooter>& shooter = shooters_[client];
  if (shooter && !shooter->timeline.rounds.idle()) stragglers_.push_back(std::move(shooter->timeline));
  for (Timeline& each : stragglers_) {
    if (each.client == client) each.client = no_client;
  }
  defences_.reset_client(client);
  shooter.reset();
  if (connections_.find(client) != nullptr)
    shooter.emplace(Shooter{{ProjectileSystem(context_), client, store_.tick()}, GuessLog(context_)});
}

// A client that holds its inputs back can choose them after it has heard of its end. A removal is a death when it
// follows a hit at once, and then refuses the rounds that could have been fired in answer to it.
bool Judge::comes_too_late(const Connection& controller, const Entity& shooter, Tick fired) const {
  const Tick now = store_.tick();
  const Tick in_time = now - 1 - context_.timing.ticks(on_time_slack_ms);
  const auto round_trip = static_cast<Tick>(controller.round_trips().usual());
  const Launch* launch = store_.launch_of({shooter.id, fired});
  // A grenade may die by the very step that fires its blast.
  const Tick first_fatal = shooter.launch ? fired + 1 : fired;
  return controller.inputs().forfeits(now - fired) || EntityStore::died_between(shooter, first_fatal, in_time) ||
         (shooter.removal_known_at <= in_time - round_trip && shooter.removal_known_at - shooter.hit_tick <= 1) ||
         (launch != nullptr && launch->came_too_late);
}

Launch Judge::launch_of(const Entity& spawned, const Entity& source) const {
  const Tick tick = spawned.spawn_tick;
  Launch launch{{source.id, tick}, spawned.type->roles.position(spawned.states.at(tick).state)};
  if (const Launch* earlier = store_.launch_of(launch.key)) launch = *earlier;
  const Connection* controller = connections_.find(store_.journal().controller_at(source, tick - 1));
  launch.came_too_late = controller != nullptr && comes_too_late(*controller, source, tick);
  return launch;
}

Judge::Timeline& Judge::timeline_for(const FiredRound& round) {
  Timeline& own = round.client != no_client ? shooters_[round.client]->timeline : uncontrolled_;
  if (round.client != no_client) busy_.insert(round.client);
  if (own.rounds.idle()) own.judged_tick = round.key.tick - 1;
  if (own.judged_tick < round.key.tick) return own;
  for (Timeline& each : stragglers_) {
    if (each.client == round.client && each.judged_tick < round.key.tick) return each;
  }
  return stragglers_.emplace_back(Timeline{ProjectileSystem(context_), round.client, round.key.tick - 1});
}

void Judge::admit(const Stepper& stepper) {
  for (const auto& [entity, tick, controller] : stepper.late_steps())
    shooters_[controller->id()]->guesses.note_late_step(store_, *entity, tick, controller->inputs().settled_before());

  for (const auto& [entity, source] : stepper.spawned()) entity->launch = launch_of(*entity, *source);

  for (FiredRound round : stepper.rounds()) {
    Entity& shooter = *store_.slots()[round.key.entity.slot];
    Connection* controller = connections_.find(store_.journal().controller_at(shooter, round.key.tick - 1));
    if (controller != nullptr && comes_too_late(*controller, shooter, round.key.tick)) {
      output_.add_clamp(*controller, round.key.tick, shooter.id, Clamp::Cause::late);
      ledger_.refuse_late_round(controller->id(), round.key.tick);
      continue;
    }
    round.client = controller != nullptr ? controller->id() : no_client;
    timeline_for(round).rounds.queue(round);
    output_.fired.push_back(round);
    if (context_.description.rounds[round.kind].announced) {
      events_.push_back({round, round.client});
    } else {
      ++shooter.rounds_fired;
    }
  }
}

// A step's view comes with its input.
Tick Judge::horizon(const Timeline& timeline) const {
  return timeline.client != no_client ? connections_.find(timeline.client)->inputs().settled_tick() : store_.tick();
}

void Judge::fly(Timeline& timeline, Tick step, CompensatedScene& scene, ImpactListener& listener,
                Vector<NotedClamp>& clamps) {
  const ClientId client = timeline.client;
  timeline.judged_tick = step;
  scene.set_viewer(connections_.find(client), client != no_client ? &shooters_[client]->guesses : nullptr, &clamps);
  timeline.rounds.advance(step, scene, listener);
}

void Judge::count_clamps(Vector<NotedClamp>& clamps) {
  for (NotedClamp& each : clamps) {
    output_.add_clamp(*connections_.find(each.client), each.tick, each.target, each.cause);
    if (!each.refused) continue;
    each.refused->client = each.client;
    ledger_.refuse(*each.refused, each.cause);
  }
  clamps.clear();
}

void Judge::advance(Timeline& timeline, Tick step) {
  if (!is_due(timeline, step)) return;
  judged_client_ = timeline.client;
  fly(timeline, step, scenes_.front(), *this, clamps_);
  count_clamps(clamps_);
}

// A plain round ends at its hit whatever the ruling is. So when many are due, all are flown through the world as it is
// at the start of the step, as a late client's are anyway, and their hits are ruled on afterwards.
void Judge::advance_clients(Tick step) {
  due_.clear();
  busy_.for_each([&](ClientId client) {
    if (Timeline& timeline = shooters_[client]->timeline; is_due(timeline, step)) due_.push_back(&timeline);
  });
  if (due_.empty()) return;
  // The order turns, so that no client always wins when two rounds land in the same step.
  const auto first = static_cast<ClientId>(static_cast<std::size_t>(step) % shooters_.size());
  std::ranges::rotate(due_, std::ranges::lower_bound(due_, first, {}, &Timeline::client));

  constexpr std::size_t least_timelines = 40;
  const std::size_t shares = has_only_plain_rounds_ ? Workers::share_count(due_.size(), least_timelines) : 1;
  if (shares == 1) {
    for (Timeline* each : due_) advance(*each, step);
    return;
  }
  while (findings_.size() < shares) findings_.emplace_back(context_, store_);
  store_.index_new_edits();
  workers_.for_each_share(due_.size(), shares, [&](const Share& share, std::size_t worker) {
    Findings& findings = findings_[share.index];
    findings.clear();
    for (Timeline* each : share.of(std::span(due_))) {
      findings.set_client(each->client);
      fly(*each, step, scenes_[worker], findings, findings.clamps());
    }
  });
  for (std::size_t share = 0; share < shares; ++share) {
    count_clamps(findings_[share].clamps());
    findings_[share].report(
        [&](const Hit& found, std::uint32_t part_index, const void* judged_state) {
          judged_client_ = found.client;
          hit(found, part_index, judged_state);
        },
        [&](const Key& round, RoundKindId kind, Vec3d point) { stopped(round, kind, point); });
  }
}

// Oldest step first, so that hits are applied in the order in which they happened.
void Judge::judge() {
  if (context_.policy.judging == Judging::view) jumps_.update(store_);
  release_waiting_hits();
  Tick oldest = store_.tick();
  const auto find_oldest = [&](const Timeline& timeline) {
    if (is_due(timeline, timeline.judged_tick + 1)) oldest = std::min(oldest, timeline.judged_tick + 1);
  };
  busy_.for_each([&](ClientId client) {
    const Timeline& timeline = shooters_[client]->timeline;
    find_oldest(timeline);
    if (timeline.rounds.idle()) busy_.erase(client);
  });
  for (const Timeline& each : stragglers_) find_oldest(each);
  find_oldest(uncontrolled_);

  for (Tick step = oldest; step <= store_.tick(); ++step) {
    advance_clients(step);
    for (Timeline& each : stragglers_) advance(each, step);
    advance(uncontrolled_, step);
  }
  stragglers_.remove_if([](const Timeline& each) { return each.rounds.idle(); });
}

bool Judge::shooter_may_score(const Hit& hit) {
  const Launch* launch = store_.launch_of(hit.round);
  const Key& shot = launch != nullptr ? launch->key : hit.round;
  const EntityId id = shot.entity;
  if (const Shooter* own = hit.client != no_client ? &*shooters_[hit.client] : nullptr;
      own != nullptr && own->reprieved == id && shot.tick > own->reprieved_after &&
      shot.tick <= own->reprieved_through) {
    refuse(hit, id, Clamp::Cause::late);
    return false;
  }
  const Entity* shooter = store_.find(id);
  // A mine that has outlasted its launch is not disarmed by going off.
  if (launch == nullptr && shooter != nullptr && shooter->launch && shooter->last_tick == shot.tick) return true;
  // A blast that kills its own shooter still hits those who are further away.
  if (context_.settings.kill_trades || last_scoring_step_ == std::pair(hit.round, hit.tick) ||
      store_.has_lived_since(id, hit.tick)) {
    last_scoring_step_ = {hit.round, hit.tick};
    return true;
  }
  // On time, the hit would have counted.
  if (shooter != nullptr && shooter->states.holds(hit.tick) && shooter->is_alive_at(hit.tick))
    refuse(hit, id, Clamp::Cause::late);
  return false;
}

bool Judge::hit(const Hit& found, std::uint32_t part_index, const void* judged_state) {
  Hit hit = found;
  hit.client = judged_client_;
  if (!store_.has_lived_since(hit.target, hit.tick)) {
    refuse(hit, hit.target, Clamp::Cause::dead);
    return !defences_.is_shielded(hit, part_index);
  }
  if (!shooter_may_score(hit)) return true;
  const Defences::Ruling ruling = defences_.rule(hit, part_index, judged_state);
  if (ruling == Defences::Ruling::open) award(hit, part_index, judged_state);
  if (ruling == Defences::Ruling::shielded) refuse(hit, hit.target, Clamp::Cause::defence);
  return ruling != Defences::Ruling::shielded;
}

void Judge::release_waiting_hits() {
  defences_.measure_lateness();
  defences_.release([&](const Defences::Waiting& waiting, bool is_shielded) {
    const Hit& hit = waiting.hit;
    if (waiting.is_end()) return game_.round_stopped(world_, hit.round, hit.kind, hit.point);
    if (is_shielded && hit.strike == StrikeKind::direct) end_flight(hit);
    if (!store_.has_lived_since(hit.target, hit.tick)) return refuse(hit, hit.target, Clamp::Cause::dead);
    if (is_shielded) return refuse(hit, hit.target, Clamp::Cause::defence);
    const ClientId victim = store_.find_live(hit.target)->controller;
    award(hit, waiting.part_index, &waiting.judged_state);
    if (connections_.find(victim) == nullptr || store_.has_lived_since(hit.target, store_.tick())) return;
    Shooter& fallen = *shooters_[victim];
    fallen.reprieved = hit.target;
    fallen.reprieved_after = waiting.since, fallen.reprieved_through = store_.tick();
  });
}

void Judge::end_flight(const Hit& shielded) {
  Timeline& own = shielded.client != no_client ? shooters_[shielded.client]->timeline : uncontrolled_;
  own.rounds.note_shielded(shielded.round);
  for (Timeline& each : stragglers_) each.rounds.note_shielded(shielded.round);
}

void Judge::refuse(const Hit& hit, EntityId target, Clamp::Cause cause) {
  Connection* shooter = connections_.find(hit.client);
  if (shooter == nullptr) return;
  output_.add_clamp(*shooter, hit.tick, target, cause);
  ledger_.refuse(hit, cause);
}

void Judge::award(const Hit& hit, std::uint32_t part_index, const void* judged_state) {
  Entity& target = *store_.find_live(hit.target);
  target.hit_tick = store_.tick();
  const ClientId victim = target.controller;
  // The judged state may be the live one, which the game is about to change.
  AnyState judged;
  target.type->copy(&judged, judged_state);
  const HitLedger::Victim measured = ledger_.measure(hit, part_index);
  Hit& awarded = output_.hits.emplace_back(hit);
  awarded.outcome = game_.apply_hit(world_, awarded, &judged);
  ledger_.award(awarded, measured, &judged);
  if (on_hit_) on_hit_(awarded, target.type->id, &judged);

  const HitEvent event{.round = hit.round, .target = hit.target, .part_id = hit.part_id, .outcome = awarded.outcome};
  events_.push_back({event, hit.client, victim});
  if (hit.client != no_client) last_targets_[hit.client] = hit.target;
  if (store_.has_lived_since(hit.target, store_.tick())) return;
  for (ClientId client = 0, count = static_cast<ClientId>(last_targets_.size()); client < count; ++client) {
    if (client != victim && last_targets_[client] != hit.target) continue;
    if (Connection* each = connections_.find(client)) each->pacing().hurry(store_.tick());
  }
}

void Judge::stopped(const Key& round, RoundKindId kind, Vec3d point) {
  if (!defences_.hold_end(round, kind, point)) game_.round_stopped(world_, round, kind, point);
}

std::optional<Error> Judge::validate() const {
  FAIRSHOT_INVARIANT(shooters_.size() == connections_.id_count());
  for (std::size_t client = 0; client < shooters_.size(); ++client) {
    const std::optional<Shooter>& shooter = shooters_[client];
    FAIRSHOT_INVARIANT(shooter.has_value() == (connections_.find(static_cast<ClientId>(client)) != nullptr));
    if (!shooter || shooter->timeline.rounds.idle()) continue;
    FAIRSHOT_INVARIANT(busy_.contains(static_cast<ClientId>(client)));
    FAIRSHOT_INVARIANT(shooter->timeline.judged_tick == horizon(shooter->timeline));
  }
  FAIRSHOT_INVARIANT(uncontrolled_.rounds.idle() || uncontrolled_.judged_tick == store_.tick());
  for (const Timeline& each : stragglers_) {
    FAIRSHOT_INVARIANT(each.client == no_client || connections_.find(each.client) != nullptr);
    FAIRSHOT_INVARIANT(!each.rounds.idle() && each.judged_tick <= horizon(each));
  }
  return defences_.validate();
}

}  // namespace fairshot::detail
