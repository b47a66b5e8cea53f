#pragma once

#include "learning/state_samples.hpp"

namespace fairshot::detail {

/// Fits a model to a type's samples, in steps so short that a tick can take one.
class ModelFitter {
 public:
  /// The three must stay as they are until it is done. `rival` is the model in use.
  void start(const StateLayout& layout, const StateSamples& samples, const StateModel& rival);
  /// False once it is done, after which it must be started again.
  bool step();
  /// When it is done: the new model, if it is enough of a gain to be worth sending.
  const StateModel* better_model() const { return is_better_ ? &model_ : nullptr; }

  /// What a model's terms could predict of one lane.
  struct Target {
    int lane = 0, known_signals = 0;
    SampleColumn changes;
  };
  struct Study {
    FitInputs inputs;
    std::size_t target_count = 0;
    std::array<Target, max_control_lanes + 4 * 3> targets;
  };

 private:
  // The stages, each of which returns whether it has another round.
  bool choose_rare_groups();
  bool study();
  bool fit_terms();
  bool choose_loose_axis();
  bool choose_flags();
  bool choose_orders();
  bool measure_model();
  bool compare_with_rival();

  const StateLayout* layout_ = nullptr;
  const StateSamples* samples_ = nullptr;
  const StateModel* rival_ = nullptr;
  std::size_t stage_ = 0, round_ = 0;
  StateModel model_;
  std::size_t model_bits_ = 0;
  bool is_better_ = false;
  Study study_;
  std::uint64_t varying_signals_ = 0;
  SparseFit fit_;
  std::array<double, 3> velocity_bits_{};  ///< Along each of the body's axes.
};

}  // namespace fairshot::detail
