#include "server/tick/stepper.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {

Stepper::Stepper(const MatchContext& context, EntityStore& store, const Connections& connections, LiveWorld& world,
                 const Workers& workers)
    : context_(context),
      store_(store),
      connections_(connections),
      world_(world),
      workers_(workers),
      waker_(context, store),
      batch_storage_(context.memory),
      batches_(context.memory),
      provisional_(context.memory),
      rerun_(context, store, connections),
      stepped_(context.memory),
      rounds_(with_room<FiredRound>(256, context.memory)),
      effects_(with_room<KeyedEffect>(32, context.memory)),
      late_steps_(with_room<LateStep>(256, context.memory)),
      spawned_(with_room<Spawned>(context.has_step_spawns ? 64 : 0, context.memory)) {}

void Stepper::clear_output() { rounds_.clear(), effects_.clear(), late_steps_.clear(), spawned_.clear(); }

// A step is run again if its real input has just come, or if it becomes final and was withheld. A guess that merely
// becomes final changes nothing. Only after a handover can a step have its input and still not be final.
Tick Stepper::plan(Provisional& provisional) {
  Entity& entity = *provisional.entity;
  Tick first_to_run = max_tick, withheld_since = max_tick;
  for (Tick tick = entity.final_tick + 1; tick <= std::min(store_.tick(), entity.last_tick); ++tick) {
    Connection* controller = controller_of_step(entity, tick);
    const InputQueue* inputs = controller != nullptr ? &controller->inputs() : nullptr;
    if (inputs != nullptr && tick > inputs->settled_tick()) {
      // Its present controller has settled nothing later either.
      if (tick > entity.controlled_since) break;
      continue;
    }
    const bool is_newly_settled = inputs != nullptr && tick > inputs->settled_before();
    const bool has_output = tick >= std::min(provisional.withheld_since, entity.withheld_removal) ||
                            (is_newly_settled && inputs->is_real(tick));
    const bool becomes_final = tick == entity.final_tick + 1;
    if (becomes_final) entity.final_tick = tick;
    if (has_output && (is_newly_settled || becomes_final)) first_to_run = std::min(first_to_run, tick);
    if (has_output && !becomes_final) withheld_since = std::min(withheld_since, tick);
    if (is_newly_settled && tick >= first_to_run) late_steps_.push_back({&entity, tick, controller});
  }
  provisional.withheld_since = withheld_since;
  return first_to_run;
}

// What another client predicts is pushed in the present, as by a hit.
void Stepper::push(const StepActions::Push& push, Tick tick) {
  Entity* target = store_.find_live(push.target);
  if (target == nullptr) return;
  const ClientId pusher = store_.journal().controller_at(*store_.find(push.source), tick - 1);
  const bool is_predicted =
      target->exists_at(tick) && tick < store_.tick() &&
      (target->controller == pusher ? rerun_.runs_after(*target, tick) : rerun_.add_body(*target, tick, pusher));
  // It has jumped or respawned since, and on time that would have come after the push.
  if (!is_predicted && tick < store_.tick() && target->teleport_tick >= tick) return;
  store_.push(*target, is_predicted ? tick : store_.tick(), push.change_mps);
}

void Stepper::spawn(const StepActions::Spawn& spawn, const void* state, Tick tick) {
  Connection* controller = controller_of_step(*store_.find(spawn.source), tick);
  const ClientId client = controller != nullptr ? controller->id() : no_client;
  Entity* entity =
      store_.spawn(*spawn.type, state, client, tick, controller != nullptr ? controller->spawn_slots() : SpawnSlots{});
  if (entity != nullptr) spawned_.push_back({entity, store_.find(spawn.source)});
  if (entity == nullptr && controller != nullptr) controller->note_refused_spawn();
  if (entity == nullptr || tick == store_.tick()) return;
  plan(provisional_.emplace_back(Provisional{entity, controller != nullptr ? max_tick : tick + 1}));
  rerun_.add(*entity, tick + 1, client);
  rerun_.add_bodies_near(*entity, entity->states.at(tick).state, tick, tick, client);
}

// Even a guess removes, once it is final. Otherwise a client could stretch a grenade's fuse by falling silent.
void Stepper::remove(Entity& entity, Tick tick) {
  if (tick > entity.final_tick) {
    entity.withheld_removal = std::min(entity.withheld_removal, tick);
    return;
  }
  const ClientId cause = store_.journal().controller_at(entity, tick);
  for (Tick later = tick + 1; later <= std::min(store_.tick(), entity.last_tick); ++later)
    rerun_.add_bodies_near(entity, entity.states.at(later).state, later, tick, cause);
  world_.remove_at(entity, tick);
}

void Stepper::give_out(Tick tick, std::span<StepBatch* const> batches) {
  const auto is_kept = [&](EntityId id) {
    Entity* source = store_.find(id);
    if (source == nullptr || tick > source->final_tick || tick <= source->given_out_tick) return false;
    source->output_tick = tick;
    // It may do so again, though it has not changed.
    store_.wake(*source);
    return true;
  };
  const auto has_kept_key = [&](const auto& keyed) { return is_kept(keyed.key.entity); };
  for (const StepBatch* batch : batches) {
    std::ranges::copy_if(batch->rounds(), std::back_inserter(rounds_), has_kept_key);
    std::ranges::copy_if(batch->effects(), std::back_inserter(effects_), has_kept_key);
    for (const StepActions::Push& each : batch->actions().pushes) {
      if (is_kept(each.source)) push(each, tick);
    }
  }
  for (const StepBatch* batch : batches) {
    for (const StepActions::Spawn& each : batch->actions().spawns) {
      if (is_kept(each.source)) spawn(each, batch->actions().state_of(each), tick);
    }
  }
  for (const StepBatch* batch : batches) {
    for (const EntityId id : batch->actions().removals) {
      Entity* entity = store_.find(id);
      if (entity != nullptr && entity->exists_at(tick)) remove(*entity, tick);
    }
  }
  store_.place_attached(tick);
}

std::span<StepBatch* const> Stepper::run_steps(Tick tick, Reason reason) {
  constexpr std::size_t least_batch = 100;
  const std::size_t count = Workers::share_count(stepped_.size(), least_batch);
  while (batches_.size() < count) batches_.push_back(&batch_storage_.emplace_back(context_, store_, connections_));
  workers_.for_each_share(stepped_.size(), count, [&](const Share& share, std::size_t /*worker*/) {
    batches_[share.index]->run(tick, reason, share.of(std::span(stepped_)));
  });
  const std::span batches = std::span(batches_).first(count);
  for (const StepBatch* batch : batches) {
    batch->for_each_trial([&](Entity& entity, const void* stepped) { store_.finish_trial(entity, stepped); });
  }
  for (const StepBatch* batch : batches) {
    for (const EntityId id : batch->actions().teleports) store_.mark_teleport(id, tick);
  }
  return batches;
}

void Stepper::run_again(Tick tick) {
  store_.begin_resimulated_tick();
  stepped_.clear();
  for (const ResimulatedSet::Member& member : rerun_.start_tick(tick)) {
    Entity& entity = *member.entity;
    if (tick <= entity.withheld_removal) entity.withheld_removal = max_tick;
    stepped_.push_back(&entity);
  }
  const std::span<StepBatch* const> batches = run_steps(tick, Reason::replay);
  for (Entity* entity : stepped_) store_.repeat_changes(*entity, tick);
  give_out(tick, batches);
  rerun_.finish_tick(tick);
}

void Stepper::resimulate() {
  clear_output();
  store_.close_tick();
  rerun_.clear();
  for (Provisional& each : provisional_) {
    each.entity->given_out_tick = each.entity->final_tick;
    const Tick first = plan(each);
    if (first != max_tick) rerun_.add(*each.entity, first, store_.journal().controller_at(*each.entity, first - 1));
  }
  for (Tick tick = rerun_.first_tick(); tick <= store_.tick(); ++tick) run_again(tick);
  std::erase_if(late_steps_, [](const LateStep& each) { return each.tick > each.entity->last_tick; });
  std::erase_if(provisional_, [&](const Provisional& each) {
    return each.entity->final_tick == std::min(store_.tick(), each.entity->last_tick);
  });
}

void Stepper::step() {
  clear_output();
  waker_.wake_neighbours();
  store_.begin_tick(stepped_);
  const Tick tick = store_.tick();
  provisional_.reserve(connections_.id_count());
  for (Provisional& each : provisional_) {
    const Connection* controller = connections_.find(each.entity->controller);
    if (each.entity->is_live() && (controller == nullptr || controller->inputs().is_real(tick)))
      each.withheld_since = std::min(each.withheld_since, tick);
  }
  const std::span<StepBatch* const> batches = run_steps(tick, Reason::live);
  for (const StepBatch* batch : batches) {
    for (Entity* entity : batch->newly_provisional()) provisional_.push_back({entity});
    for (Entity* entity : batch->strayed()) store_.note_step(*entity, tick);
  }
  give_out(tick, batches);
}

std::optional<Error> Stepper::validate() const {
  const auto is_provisional = [&](const Entity* entity) {
    return !entity->is_asleep && entity->final_tick < std::min(store_.tick(), entity->last_tick);
  };
  FAIRSHOT_INVARIANT(std::ranges::count_if(store_.slots(), is_provisional) == std::ssize(provisional_));
  for (const Provisional& each : provisional_) {
    FAIRSHOT_INVARIANT(is_provisional(each.entity));
    FAIRSHOT_INVARIANT(each.withheld_since > each.entity->final_tick);
  }
  return std::nullopt;
}

}  // namespace fairshot::detail
