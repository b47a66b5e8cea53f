#include "play/verify/step_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace fairshot::harness {
namespace {

class WatchedStep final : public Step {
 public:
  WatchedStep(const Moment& moment, std::uint64_t match_seed, Step* real) : real_(real) {
    static_cast<Moment&>(*this) = moment;
    seed = match_seed;
  }

  std::vector<Stepped> run(const Game& game, TypeId type, std::span<const StepItem> items) {
    items_ = items;
    for (const StepItem& item : items) results_.push_back({tick, type, item.id});
    game.step(type, *this, items);
    const Record& record = game.description().types[type];
    for (std::size_t i = 0; i < items.size(); ++i) results_[i].state = copy_state(record, items[i].state);
    return std::move(results_);
  }

  void fire(const StepItem& shooter, const Shot& shot) override {
    if (Stepped* result = result_of(shooter)) result->shots.push_back(shot);
    if (real_ != nullptr) real_->fire(shooter, shot);
  }
  void emit(const StepItem& source, const Effect& effect) override {
    if (Stepped* result = result_of(source)) result->effects.push_back(effect);
    if (real_ != nullptr) real_->emit(source, effect);
  }

 private:
  Stepped* result_of(const StepItem& item) {
    // A batch may carry one entity forward from two snapshots, so its id alone does not say which item is meant.
    auto found = std::ranges::find(items_, item.state, &StepItem::state);
    if (found == items_.end()) found = std::ranges::find(items_, item.id, &StepItem::id);
    return found == items_.end() ? nullptr : &results_[found - items_.begin()];
  }

  Step* real_;
  std::span<const StepItem> items_;
  std::vector<Stepped> results_;
};

/// As bits, so that a NaN equals itself.
auto shot_bits(const Shot& shot) {
  const Vec3f speed = shot.velocity_mps;
  return std::bit_cast<std::array<std::uint64_t, 8>>(std::array<double, 8>{static_cast<double>(shot.kind),
                                                                           shot.fraction, shot.origin.x, shot.origin.y,
                                                                           shot.origin.z, speed.x, speed.y, speed.z});
}

auto effect_values(const Effect& effect) { return std::tuple(effect.code, effect.other, effect.value); }

FieldRemark output_difference(const char* what, std::size_t expected, std::size_t other) {
  return {what, expected == other ? fmt::format("its {} differ", what)
                                  : fmt::format("the count of its {} is {} instead of {}", what, other, expected)};
}

}  // namespace

std::vector<Stepped> watch_step(const Game& game, TypeId type, Step& step, std::span<const StepItem> items) {
  return WatchedStep(step, step.seed, &step).run(game, type, items);
}

std::optional<FieldRemark> step_difference(const Description& description, const Stepped& expected,
                                           const Stepped& other, Audience narrowest) {
  const Record& record = description.types[expected.type];
  if (auto remark = state_difference(record, expected.state.data(), other.state.data(), narrowest)) return remark;
  if (!std::ranges::equal(expected.shots, other.shots, {}, shot_bits, shot_bits)) {
    return output_difference("rounds", expected.shots.size(), other.shots.size());
  }
  if (!std::ranges::equal(expected.effects, other.effects, {}, effect_values, effect_values)) {
    return output_difference("effects", expected.effects.size(), other.effects.size());
  }
  return std::nullopt;
}

StepCall::StepCall(const Description& description, TypeId of_type, const Step& step, std::span<const StepItem> given)
    : type(of_type), moment{step.tick, step.dt_s, step.reason}, seed(step.seed) {
  for (const StepItem& item : given) {
    items.push_back({item, copy_state(description.types[type], item.state),
                     item.input != nullptr ? copy_state(description.input, item.input) : StateCopy()});
  }
}

std::vector<Stepped> StepCall::run(const Game& game) const {
  std::vector<Item> copies = items;
  std::vector<StepItem> batch;
  for (Item& copy : copies) {
    copy.given.state = copy.state.data();
    copy.given.input = copy.input.empty() ? nullptr : copy.input.data();
    batch.push_back(copy.given);
  }
  return WatchedStep(moment, seed, nullptr).run(game, type, batch);
}

StepCall StepCall::alone() const {
  StepCall single;
  single.type = type;
  single.moment = moment;
  single.seed = seed;
  single.items = {items[subject]};
  return single;
}

}  // namespace fairshot::harness
