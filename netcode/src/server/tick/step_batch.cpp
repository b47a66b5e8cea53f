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
      trials_(context.memory),
      trial_words_(context.memory) {}

void StepBatch::copy_held(Tick tick, std::span<Entity* const> entities) {
  trials_.clear(), trial_words_.clear();
  for (Entity* entity : entities) {
    if (!entity->states.is_held()) continue;
    trials_.push_back({entity, trial_words_.size()});
    trial_words_.resize(trial_words_.size() + (entity->type->state_bytes + 7) / 8);
    entity->type->copy(&trial_words_[trials_.back().first_word], entity->states.at(tick).state);
  }
}

void StepBatch::run(Tick tick, Reason reason, std::span<Entity* const> entities) {
  rounds_.clear(), effects_.clear();
  copy_held(tick, entities);
  InteractingStep step(context_, tick, reason, rounds_, effects_, interactions_);
  auto trial = trials_.begin();
  for (auto each = entities.begin(); each != entities.end();) {
    const TypeInfo* type = (*each)->type;
    items_.clear();
    for (; each != entities.end() && (*each)->type == type; ++each) {
      Entity& entity = **each;
      void* state = entity.states.is_held() ? &trial_words_[(trial++)->first_word] : entity.states.state(tick);
      const Connection* controller = connections_.find(store_.journal().controller_at(entity, tick - 1));
      items_.push_back(controller != nullptr ? controller->inputs().item(tick, entity.id, state)
                                             : StepItem{entity.id, state});
    }
    step.run(*type, items_);
  }
}

}  // namespace fairshot::detail
