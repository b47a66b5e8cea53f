#include "learning/model_learner.hpp"

namespace fairshot::detail {
namespace {

/// Enough for a rough model.
constexpr std::size_t least_fresh_samples = max_model_samples / 2;
/// The wait between fits doubles, since a match is least like itself at its start.
constexpr double first_fit_wait_ms = 250, longest_fit_wait_ms = 16'000;
constexpr std::size_t clients_a_fit_step = 12, most_fit_steps = 4;

}  // namespace

ModelLearner::ModelLearner(const MatchContext& context)
    : context_(context),
      pupils_(context.types.size(), context.memory),
      learned_types_(with_room<TypeId>(max_learned_types, context.memory)),
      fitter_(1, context.memory) {
  for (const TypeInfo& type : context.types) {
    const StateLayout& layout = type.codec.layout();
    if (layout.position.exists() || layout.control_count > 0) pupils_[type.id].samples.emplace(layout, context.memory);
  }
}

void ModelLearner::learn(Tick tick, std::size_t client_count) {
  if (!fitted_type_) start_due_fit(tick);
  for (std::size_t steps = std::min(1 + client_count / clients_a_fit_step, most_fit_steps); fitted_type_ && steps > 0;
       --steps) {
    if (!fitter_.front().step()) finish_fit(*std::exchange(fitted_type_, std::nullopt), tick);
  }
}

void ModelLearner::start_due_fit(Tick tick) {
  for (const TypeInfo& type : context_.types) {
    const Pupil& pupil = pupils_[type.id];
    if (!pupil.samples || tick < pupil.due_tick || pupil.samples->fresh() < least_fresh_samples) continue;
    if (pupil.version == 0 && learned_types_.size() == max_learned_types) continue;
    const StateModel* rival = model(type.id, pupil.version);
    fitter_.front().start(type.codec.layout(), *pupil.samples, rival != nullptr ? *rival : type.codec.plain_model());
    fitted_type_ = type.id;
    return;
  }
}

void ModelLearner::finish_fit(TypeId type, Tick tick) {
  Pupil& pupil = pupils_[type];
  pupil.samples->age();
  const Timing& timing = context_.timing;
  pupil.wait_ticks =
      std::clamp<Tick>(2 * pupil.wait_ticks, timing.ticks(first_fit_wait_ms), timing.ticks(longest_fit_wait_ms));
  pupil.due_tick = tick + pupil.wait_ticks;
  const StateModel* better = fitter_.front().better_model();
  if (better == nullptr) return;
  if (pupil.version == 0) {
    pupil.place = learned_types_.size();
    learned_types_.push_back(type);
  }
  pupil.models[++pupil.version % 2] = *better;
}

}  // namespace fairshot::detail
