#include "client/predicted_entities.hpp"

#include "description/checksum.hpp"

namespace fairshot::detail {

PredictedEntities::PredictedEntities(const MatchContext& context, Replicas& replicas, const InputHistory& inputs,
                                     ClientId client)
    : context_(context),
      replicas_(replicas),
      inputs_(inputs),
      client_(client),
      controls_(context),
      interactions_(context, *this),
      corrections_(context),
      slots_(with_room<std::uint16_t>(context.has_interactions ? 256 : 0, context.memory)),
      found_(with_room<Found>(context.has_interactions ? 64 : 0, context.memory)),
      items_(with_room<StepItem>(8, context.memory)),
      replayed_rounds_(with_room<FiredRound>(32, context.memory)),
      replayed_effects_(with_room<KeyedEffect>(8, context.memory)) {}

void PredictedEntities::cancel_spawns_through(Tick tick) {
  if (!context_.has_step_spawns) return;
  for (std::size_t i = replicas_.predicted().size(); i-- > 0;) {
    const Prediction& prediction = *replicas_.predicted()[i];
    const std::optional<Tick> spawned = prediction.unconfirmed_spawn();
    if (!spawned || *spawned > tick) continue;
    // One that is over already may have come and gone between two snapshots.
    if (!prediction.is_removed()) corrections_.add_cancelled_spawn(prediction.id(), prediction.type(), *spawned);
    replicas_.cancel_spawn(prediction.id());
  }
}

void PredictedEntities::set_clock_back(Tick tick) {
  cancel_spawns_through(max_tick);
  for (Prediction* each : replicas_.predicted()) each->move_to(tick);
}

// The members of a set are near each other, so one search of the world serves most of a tick's queries.
void PredictedEntities::list_near(EntityId reader, Tick tick, Vec3d centre, float radius_m, Vector<EntityId>& near) {
  if (searched_.tick != tick || length(centre - searched_.centre) + radius_m > searched_.radius_m) {
    constexpr double spare_m = 40;
    searched_ = {tick, centre, radius_m + spare_m};
    found_.clear();
    slots_.clear();
    for (const Replica* replica : replicas_.active()) slots_.push_back(replica->id.slot);
    if (replicas_.has_dormant()) {
      replicas_.append_dormant(Box::around(centre, searched_.radius_m), slots_);
      std::ranges::sort(slots_);
    }
    for (const std::uint16_t slot : slots_) {
      const Replica* replica = &replicas_.at(slot);
      const TypeInfo* type = replica->type;
      if (type == nullptr || !type->interacts() || !type->roles.has_position()) continue;
      const std::optional<EntityView> view = read(reader, replica->id, tick, nullptr);
      if (!view) continue;
      // A rider's position is known only once it is placed.
      const Found found{replica->id, type->attachment.parent(view->state) ? HUGE_VALF : type->radius_m,
                        type->roles.position(view->state)};
      if (found.may_be_within(centre, searched_.radius_m)) found_.push_back(found);
    }
  }
  for (const Found& each : found_) {
    if (each.may_be_within(centre, radius_m)) near.push_back(each.id);
  }
}

std::optional<EntityView> PredictedEntities::read(EntityId /*reader*/, EntityId id, Tick tick, void* /*scratch*/) {
  const Replica* replica = replicas_.find(id);
  if (replica == nullptr || !replica->type->interacts()) return std::nullopt;
  const Prediction* prediction = replica->prediction;
  const Posed predicted = prediction != nullptr ? prediction->at(tick) : Posed{};
  const Posed posed = predicted.state != nullptr ? predicted : replica->poses.at(tick);
  if (posed.state == nullptr) return std::nullopt;
  const ClientId controller = predicted.state == nullptr ? replica->controller
                              : prediction->is_shared()  ? no_client
                                                         : client_;
  return EntityView{id, replica->type->id, controller, posed.teleports, posed.state};
}

Prediction* PredictedEntities::stepped(EntityId id, Tick tick) const {
  const Replica* replica = replicas_.find(id);
  Prediction* prediction = replica != nullptr ? replica->prediction : nullptr;
  return prediction != nullptr && prediction->tick() == tick ? prediction : nullptr;
}

void PredictedEntities::spawn(const StepActions::Spawn& spawn, Tick tick) {
  const Prediction* spawner = stepped(spawn.source, tick);
  // What a shared body spawns belongs to nobody, and only the server knows its id.
  if (spawner == nullptr || spawner->is_shared()) return;
  if (Prediction* spawned = replicas_.add_spawn(*spawn.type, tick))
    spawned->start(tick, interactions_.actions.state_of(spawn));
}

// In the order of the server's steps, by type and then by slot, on which the ids of spawns depend.
void PredictedEntities::run(InteractingStep& step) {
  searched_ = {};
  inputs_.recall(step.tick, controls_);
  const std::span<Prediction* const> all = replicas_.predicted();
  for (auto each = all.begin(); each != all.end();) {
    const TypeInfo& type = (*each)->type();
    items_.clear();
    for (; each != all.end() && &(*each)->type() == &type; ++each) {
      Prediction& prediction = **each;
      if (!prediction.started() || prediction.is_removed() || prediction.tick() != step.tick - 1) continue;
      void* state = prediction.begin_step();
      items_.push_back(prediction.is_shared() ? StepItem{prediction.id(), state}
                                              : controls_.item(prediction.id(), state));
    }
    step.run(type, items_);
  }

  const StepActions& actions = interactions_.actions;
  for (const EntityId id : actions.teleports) {
    if (Prediction* prediction = stepped(id, step.tick)) prediction->teleport();
  }
  for (const StepActions::Push& push : actions.pushes) {
    // A state that the server sent has that tick's pushes in it.
    Prediction* target = stepped(push.target, step.tick);
    if (target != nullptr && target->has_stepped()) target->type().push(target->newest_state(), push.change_mps);
  }
  for (const EntityId id : actions.removals) {
    if (Prediction* prediction = stepped(id, step.tick)) prediction->remove();
  }
  if (step.reason != Reason::live) return;
  for (const StepActions::Spawn& each : actions.spawns) spawn(each, step.tick);
}

void PredictedEntities::replay_through(Tick tick) {
  Tick start = tick;
  for (Prediction* each : replicas_.predicted()) {
    if (!each->started() || each->is_removed()) continue;
    // After a pause longer than the history, the entity waits out the excess and the server puts it right.
    const Tick earliest = tick - 2 * Tick{context_.timing.history} + 1;
    if (each->tick() < earliest) each->move_to(earliest);
    start = std::min(start, each->tick());
  }
  if (start < tick) {
    if (context_.has_interactions || context_.has_step_spawns) {
      for (Prediction* each : replicas_.predicted()) each->roll_back(start);
    }
    inputs_.recall(start, controls_);
  }
  for (Tick next = start + 1; next <= tick; ++next) {
    InteractingStep step(context_, next, Reason::replay, replayed_rounds_, replayed_effects_, interactions_);
    run(step);
    replayed_rounds_.clear(), replayed_effects_.clear();
  }
  for (Prediction* each : replicas_.predicted()) each->finish_replay();
}

int PredictedEntities::step(Tick tick, Vector<FiredRound>& rounds, Vector<KeyedEffect>& effects) {
  int corrected = 0;
  for (Prediction* each : replicas_.predicted())
    corrected += each->reconcile(tick - 1, corrections_) && !each->is_shared() ? 1 : 0;
  replay_through(tick - 1);

  const std::size_t first_round = rounds.size(), first_effect = effects.size();
  InteractingStep step(context_, tick, Reason::live, rounds, effects, interactions_);
  run(step);
  if (context_.has_shared_bodies) {
    // The server may give out a shared body's rounds and effects at other ticks, or not at all.
    const auto drop_shared = [&](auto& all, std::size_t first) {
      const auto is_shared = [&](const auto& keyed) {
        const Prediction* source = stepped(keyed.key.entity, tick);
        return source == nullptr || source->is_shared();
      };
      all.erase(std::remove_if(all.begin() + static_cast<std::ptrdiff_t>(first), all.end(), is_shared), all.end());
    };
    drop_shared(rounds, first_round), drop_shared(effects, first_effect);
  }

  checksums_ = {};
  for (Prediction* each : replicas_.predicted()) {
    // A client that joins in a pause is not ahead of the server, and is sent the state of this very tick.
    if (!each->started()) each->reconcile(tick, corrections_);
    each->advance_fade();
    if (!each->started() || each->is_removed()) continue;
    const std::uint32_t checksum = each->type().checksum(each->id(), each->at(tick));
    each->is_shared() ? add_checksum(checksums_.shared, checksum) : add_checksum(checksums_.controlled, checksum);
  }
  return corrected;
}

}  // namespace fairshot::detail
