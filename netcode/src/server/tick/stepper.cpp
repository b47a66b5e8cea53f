#include "server/tick/stepper.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {

Stepper::Stepper(const MatchContext& context, EntityStore& store, const Connections& connections)
    : context_(context),
      store_(store),
      connections_(connections),
      provisional_(context.memory),
      items_(context.memory),
      rounds_(with_room<FiredRound>(256, context.memory)),
      effects_(with_room<KeyedEffect>(32, context.memory)),
      late_steps_(with_room<LateStep>(256, context.memory)) {}

StepItem Stepper::item_for(const Connection* controller, const Entity& entity, Tick tick, void* state) {
  return controller != nullptr ? controller->inputs().item(tick, entity.id, state) : StepItem{entity.id, state};
}

void Stepper::clear_output() { rounds_.clear(), effects_.clear(), late_steps_.clear(); }

void Stepper::drop_provisional_output() {
  const auto is_provisional = [&](const auto& keyed) {
    const Entity* source = store_.find(keyed.key.entity);
    return source == nullptr || keyed.key.tick > source->final_tick;
  };
  std::erase_if(rounds_, is_provisional);
  std::erase_if(effects_, is_provisional);
}

// A guess that merely becomes final changes nothing, so it is not run again.
void Stepper::plan(Provisional& provisional) {
  Entity& entity = *provisional.entity;
  provisional.first_to_run = max_tick;
  Tick withheld_since = max_tick;
  for (Tick tick = entity.final_tick + 1; tick <= std::min(store_.tick(), entity.last_tick); ++tick) {
    Connection* controller = controller_of_step(entity, tick);
    const InputQueue* inputs = controller != nullptr ? &controller->inputs() : nullptr;
    if (inputs != nullptr && tick > inputs->settled_tick()) {
      // Its present controller has settled nothing later either.
      if (tick > entity.controlled_since) break;
      continue;
    }
    const bool is_news = inputs != nullptr && tick > inputs->settled_before();
    const bool is_owed = tick >= provisional.withheld_since || (is_news && inputs->is_real(tick));
    const bool becomes_final = tick == entity.final_tick + 1;
    if (becomes_final) entity.final_tick = tick;
    if (is_owed && (is_news || becomes_final)) provisional.first_to_run = std::min(provisional.first_to_run, tick);
    if (is_owed && !becomes_final) withheld_since = std::min(withheld_since, tick);
    if (is_news && tick >= provisional.first_to_run) late_steps_.push_back({&entity, tick, controller});
  }
  provisional.withheld_since = withheld_since;
}

void Stepper::run_again(Tick tick) {
  KeyedStep step(context_, tick, Reason::replay, rounds_, effects_);
  for (auto each = provisional_.begin(); each != provisional_.end();) {
    const TypeInfo* type = each->entity->type;
    items_.clear();
    for (; each != provisional_.end() && each->entity->type == type; ++each) {
      Entity& entity = *each->entity;
      if (tick < each->first_to_run || tick > entity.last_tick) continue;
      items_.push_back(item_for(controller_of_step(entity, tick), entity, tick, store_.roll_back(entity, tick)));
    }
    if (items_.empty()) continue;
    context_.game.step(type->id, step, items_);
    for (const StepItem& item : items_) store_.repeat_changes(*store_.slots()[item.id.slot], tick);
  }
}

void Stepper::resimulate() {
  clear_output();
  store_.close_tick();
  Tick oldest = max_tick;
  for (Provisional& each : provisional_) {
    plan(each);
    oldest = std::min(oldest, each.first_to_run);
  }
  if (oldest <= store_.tick()) {
    std::ranges::sort(provisional_, {},
                      [](const Provisional& each) { return std::pair(each.entity->type->id, each.entity->id.slot); });
    for (Tick tick = oldest; tick <= store_.tick(); ++tick) run_again(tick);
    drop_provisional_output();
  }
  std::erase_if(provisional_, [&](const Provisional& each) {
    return each.entity->final_tick == std::min(store_.tick(), each.entity->last_tick);
  });
}

void Stepper::step() {
  clear_output();
  store_.begin_tick();
  const Tick tick = store_.tick();
  provisional_.reserve(connections_.id_count());
  for (Provisional& each : provisional_) {
    const Connection* controller = connections_.find(each.entity->controller);
    if (each.entity->is_live() && (controller == nullptr || controller->inputs().is_real(tick)))
      each.withheld_since = std::min(each.withheld_since, tick);
  }
  KeyedStep step(context_, tick, Reason::live, rounds_, effects_);
  for (const TypeInfo& type : context_.types) {
    items_.clear();
    for (Entity* entity : store_.slots()) {
      if (!entity->is_live() || entity->type != &type) continue;
      const Connection* controller = connections_.find(entity->controller);
      items_.push_back(item_for(controller, *entity, tick, entity->states.state(tick)));
      if (entity->final_tick < tick - 1) continue;
      if (controller == nullptr || controller->inputs().settled_tick() == tick) {
        entity->final_tick = tick;
      } else {
        provisional_.push_back({entity});
      }
    }
    if (!items_.empty()) context_.game.step(type.id, step, items_);
  }
  drop_provisional_output();
}

std::optional<Error> Stepper::validate() const {
  const auto is_provisional = [&](const Entity* entity) {
    return entity->final_tick < std::min(store_.tick(), entity->last_tick);
  };
  FAIRSHOT_INVARIANT(std::ranges::count_if(store_.slots(), is_provisional) == std::ssize(provisional_));
  for (const Provisional& each : provisional_) {
    FAIRSHOT_INVARIANT(is_provisional(each.entity));
    FAIRSHOT_INVARIANT(each.withheld_since > each.entity->final_tick);
  }
  return std::nullopt;
}

}  // namespace fairshot::detail
