#include "server/tick/step_batch.hpp"

namespace fairshot::detail {

StepBatch::StepBatch(const MatchContext& context, const EntityStore& store, const Connections& connections)
    : context_(context),
      store_(store),
      connections_(connections),
      neighbourhood_(context, store, connections),
      interactions_(context, neighbourhood_),
      items_(context.memory),
      rounds_(with_room<FiredRound>(256, context.memory)),
      effects_(with_room<KeyedEffect>(32, context.memory)),
      newly_provisional_(context.memory),
      strayed_(context.memory),
      trials_(context.memory),
      trial_words_(context.memory) {}

StepItem StepBatch::item_for(Entity& entity, const Moment& moment) {
  const Tick tick = moment.tick;
  void* state = nullptr;
  if (entity.states.is_held()) {
    trials_.push_back({&entity, trial_words_.size()});
    trial_words_.resize(trial_words_.size() + (entity.type->state_bytes + 7) / 8);
    state = entity.type->copy(&trial_words_[trials_.back().first_word], entity.states.at(tick).state);
  } else {
    state = entity.start_step(tick);
  }
  const Connection* controller = connections_.find(store_.journal().controller_at(entity, tick - 1));
  if (moment.reason == Reason::live && entity.final_tick == tick - 1) {
    if (controller == nullptr || controller->inputs().settled_tick() == tick) {
      entity.final_tick = tick;
    } else {
      newly_provisional_.push_back(&entity);
    }
  }
  return controller != nullptr ? controller->inputs().item(tick, entity.id, state) : StepItem{entity.id, state};
}

void StepBatch::run_type(InteractingStep& step, std::span<Entity* const> entities) {
  const TypeInfo& type = *entities.front()->type;
  // The items point into it.
  if (type.type.sleeps)
    trial_words_.reserve(std::bit_ceil(trial_words_.size() + entities.size() * (type.state_bytes / 8 + 1)));
  items_.clear();
  for (Entity* entity : entities) items_.push_back(item_for(*entity, step));
  step.run(type, items_);
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (!PathIndex::covers(*entities[i], step.tick, items_[i].state)) strayed_.push_back(entities[i]);
  }
}

void StepBatch::run(Tick tick, Reason reason, std::span<Entity* const> entities) {
  rounds_.clear(), effects_.clear(), trials_.clear(), trial_words_.clear(), newly_provisional_.clear(),
      strayed_.clear();
  newly_provisional_.reserve(std::bit_ceil(entities.size())), strayed_.reserve(std::bit_ceil(entities.size()));
  neighbourhood_.start_tick();
  InteractingStep step(context_, tick, reason, rounds_, effects_, interactions_);
  while (!entities.empty()) {
    const auto end = std::ranges::upper_bound(entities, entities.front()->type->id, {},
                                              [](const Entity* each) { return each->type->id; });
    run_type(step, {entities.begin(), end});
    entities = {end, entities.end()};
  }
}

}  // namespace fairshot::detail
