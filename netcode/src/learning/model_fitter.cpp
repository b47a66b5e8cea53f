#include "learning/model_fitter.hpp"

#include <limits>

#include "snapshots/state_walk.hpp"

namespace fairshot::detail {
namespace {

using Presence = StateModel::Presence;

constexpr std::size_t rounds_a_lane = 3;
/// About what it takes to code the motion of what has not moved.
constexpr std::size_t least_motion_bits = 16;
/// A model flatters the samples that it was fitted to, and takes bytes to send.
constexpr double least_model_gain = 0.03;

/// Stands in for a writer, and counts what that would have written.
struct CodeTally {
  static constexpr bool studies = false;

  template <typename IsSet>
  bool flag(IsSet is_set) {
    ++bits;
    return is_set();
  }
  void lane(int index, Lane value, Lane expected, int order) {
    const std::uint32_t coded = zigzag(wrapping_add(value, -std::int64_t{expected}));
    bits += BitWriter::golomb_bits(coded, order);
    if (index < 0) return;
    LaneTally& own = lanes[index];
    ++own.times;
    own.width_sum += static_cast<int>(std::bit_width(coded)) - order;
  }

  struct LaneTally {
    int times = 0, width_sum = 0;
  };
  std::size_t bits = 0;
  std::array<LaneTally, max_sent_numbers> lanes{};
};

/// Collects each sample's signals and targets.
struct StudyTaker {
  static constexpr bool studies = true;

  template <typename IsSet>
  bool flag(IsSet is_set) {
    return is_set();
  }
  void lane(int /*index*/, Lane /*value*/, Lane /*expected*/, int /*order*/) {}
  void study(int lane, const Signals& signals, int known_signals, std::int64_t change) {
    // Lanes come in one order, but a sample that has not moved lacks the last.
    ModelFitter::Target& target = taken.targets[place++];
    if (place > taken.target_count) {
      taken.target_count = place;
      target.lane = lane, target.known_signals = known_signals;
      target.changes.fill(std::numeric_limits<float>::quiet_NaN());
    }
    target.changes[sample] = static_cast<float>(change) / (1 << prediction_bits);
    for (; signals_taken < known_signals; ++signals_taken)
      taken.inputs.signals[signals_taken][sample] = static_cast<float>(signals[signals_taken]);
  }

  ModelFitter::Study& taken;
  std::size_t sample = 0, place = 0;
  int signals_taken = 0;
};

CodeTally tally_code(const StateLayout& layout, const StateModel& model, const StateSamples& samples) {
  CodeTally tally;
  for (std::size_t i = 0; i < samples.size(); ++i)
    StateWalk(layout, model, tally, samples.state(i), samples.baseline(i), samples.elapsed(i)).walk();
  return tally;
}

StateModel::Term quantised_term(const FittedTerm& term) {
  constexpr int bits = StateModel::Term::significant_bits;
  const double gain = std::clamp(std::ldexp(term.gain, gain_fraction_bits), -0x1p60, 0x1p60);
  int exponent = 0;
  std::frexp(gain, &exponent);
  const int shift = std::max(exponent - bits, 0);
  return {static_cast<std::int16_t>(std::lround(std::ldexp(gain, -shift))), static_cast<std::uint8_t>(shift),
          static_cast<std::uint8_t>(term.signal), static_cast<std::uint8_t>(term.power)};
}

}  // namespace

void ModelFitter::start(const StateLayout& layout, const StateSamples& samples, const StateModel& rival) {
  assert(samples.size() > 0);
  layout_ = &layout, samples_ = &samples, rival_ = &rival;
  stage_ = round_ = 0;
  is_better_ = false;
  velocity_bits_ = {};
}

bool ModelFitter::step() {
  using F = ModelFitter;
  // Orders decide whether a flag pays, and flags decide what the orders have to code.
  static constexpr std::array stages = {&F::choose_rare_groups, &F::study,         &F::fit_terms,
                                        &F::choose_loose_axis,  &F::choose_orders, &F::choose_flags,
                                        &F::choose_orders,      &F::measure_model, &F::compare_with_rival};
  assert(stage_ < stages.size());
  if ((this->*stages[stage_])()) {
    ++round_;
  } else {
    ++stage_, round_ = 0;
  }
  return stage_ < stages.size();
}

// Each rare group has its flag only when the shared one is set. So the set grows, least changed first, while that pays.
bool ModelFitter::choose_rare_groups() {
  model_ = StateModel::plain(*layout_);
  for (StateModel::LaneModel& lane : model_.lanes) lane.presence = Presence::flagged;
  model_.list_groups(*layout_);
  const CodeTally tally = tally_code(*layout_, model_, *samples_);
  std::array<std::pair<int, int>, max_sent_numbers> room;
  const std::span changes = std::span(room).first(layout_->groups.size());
  std::ranges::transform(layout_->groups, changes.begin(), [&](const StateGroup& group) {
    return std::pair(tally.lanes[group.first].times, +group.first);
  });
  std::ranges::sort(changes);
  int unchanged = static_cast<int>(samples_->size()), saved_bits = 0;
  for (int count = 1; const auto& [times, lane] : changes) {
    unchanged -= times;
    if (count * unchanged <= saved_bits) break;
    saved_bits = count++ * unchanged;
    model_.lanes[lane].presence = Presence::rare;
  }
  model_.list_groups(*layout_);
  return false;
}

bool ModelFitter::study() {
  const std::size_t count = samples_->size();
  std::array<std::uint8_t, max_model_samples> ticks{};
  for (std::size_t i = 0; i < count; ++i)
    ticks[i] = static_cast<std::uint8_t>(std::min(samples_->elapsed(i), StateModel::max_elapsed));
  std::sort(ticks.begin(), ticks.begin() + count);
  // A few very old baselines would bend the curves.
  model_.least_elapsed = ticks[0], model_.usual_elapsed = ticks[count / 2],
  model_.most_elapsed = ticks[count * 49 / 50];

  FitInputs& inputs = study_.inputs;
  inputs = {};
  study_.target_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    StudyTaker taker{study_, i};
    StateWalk(*layout_, model_, taker, samples_->state(i), samples_->baseline(i), samples_->elapsed(i)).walk();
    const auto elapsed = static_cast<float>(std::min<Tick>(samples_->elapsed(i), model_.most_elapsed));
    inputs.elapsed_powers[0][i] = 1, inputs.elapsed_powers[1][i] = elapsed,
    inputs.elapsed_powers[2][i] = elapsed * elapsed;
  }
  varying_signals_ = 0;
  for (int signal = 0; signal < signal_count; ++signal) {
    if (std::ranges::any_of(inputs.signals[signal], [](float value) { return value != 0; }))
      varying_signals_ |= std::uint64_t{1} << signal;
  }
  if (study_.target_count > 0) {
    // Only a sample that has moved reaches the last target.
    const SampleColumn& last = study_.targets[study_.target_count - 1].changes;
    const auto still = static_cast<std::size_t>(
        std::count_if(last.begin(), last.begin() + count, [](float x) { return std::isnan(x); }));
    const bool any_moved = study_.targets[study_.target_count - 1].lane == layout_->position.first + 2;
    model_.flags_motion = !any_moved || still * least_motion_bits >= count;
  }
  return false;
}

// From the last lane, since motion gains most if there is no room for every term.
bool ModelFitter::fit_terms() {
  if (study_.target_count == 0) return false;
  const Target& target = study_.targets[study_.target_count - 1 - round_ / rounds_a_lane];
  if (round_ % rounds_a_lane == 0)
    fit_.start(target.changes, varying_signals_ & ((std::uint64_t{1} << target.known_signals) - 1));
  fit_.improve(study_.inputs);
  if ((round_ + 1) % rounds_a_lane == 0) {
    for (const FittedTerm& term : fit_.terms()) model_.add_term(target.lane, quantised_term(term));
    const int axis = target.lane - layout_->velocity.first;
    if (axis >= 0 && axis < layout_->velocity.count) velocity_bits_[axis] = fit_.bits();
  }
  return round_ + 1 < study_.target_count * rounds_a_lane;
}

bool ModelFitter::choose_loose_axis() {
  const auto loosest = static_cast<std::uint8_t>(std::ranges::max_element(velocity_bits_) - velocity_bits_.begin());
  const double others_bits = (velocity_bits_[(loosest + 1) % 3] + velocity_bits_[(loosest + 2) % 3]) / 2;
  // It pays from about one more bit a sample.
  if (velocity_bits_[loosest] > others_bits + static_cast<double>(samples_->size())) model_.loose_axis = loosest;
  return false;
}

bool ModelFitter::choose_orders() {
  const CodeTally tally = tally_code(*layout_, model_, *samples_);
  layout_->for_each_group([&](const StateGroup& group) {
    // Their orders are not sent.
    if (model_.lanes[group.first].presence == Presence::rare) return;
    for (std::size_t lane = group.first; lane < group.first + group.count; ++lane) {
      const auto [times, width_sum] = tally.lanes[lane];
      if (times == 0) continue;
      // The best order is a little below the mean width.
      std::uint8_t& order = model_.lanes[lane].order;
      const double best = std::floor(order + static_cast<double>(width_sum) / times - 0.5);
      order = static_cast<std::uint8_t>(std::clamp<double>(best, 0, max_golomb_order));
    }
  });
  return false;
}

bool ModelFitter::choose_flags() {
  const CodeTally tally = tally_code(*layout_, model_, *samples_);
  const auto count = static_cast<int>(samples_->size());
  layout_->for_each_group([&](const StateGroup& group) {
    int times = 0, zeros_bits = 0;
    for (std::size_t lane = group.first; lane < group.first + group.count; ++lane)
      times += tally.lanes[lane].times, zeros_bits += model_.lanes[lane].order + 1;
    // A quaternion's largest part is not tallied.
    times /= group.first == layout_->orientation.first ? 3 : group.count;
    Presence& presence = model_.lanes[group.first].presence;
    if (presence == Presence::flagged && (count - times) * zeros_bits < count) presence = Presence::always;
  });
  return false;
}

bool ModelFitter::measure_model() {
  model_bits_ = tally_code(*layout_, model_, *samples_).bits;
  return false;
}

bool ModelFitter::compare_with_rival() {
  const auto rival_bits = static_cast<double>(tally_code(*layout_, *rival_, *samples_).bits);
  is_better_ = static_cast<double>(model_bits_) < (1 - least_model_gain) * rival_bits;
  return false;
}

}  // namespace fairshot::detail
