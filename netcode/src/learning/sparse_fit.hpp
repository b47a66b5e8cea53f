// Linear regression that chooses a few of many columns, and is little moved by outliers.
#pragma once

#include "snapshots/state_model.hpp"

namespace fairshot::detail {

inline constexpr std::size_t max_model_samples = 512;
/// A number for each sample, and zeros after the last.
using SampleColumn = std::array<float, max_model_samples>;

/// The columns to choose from are each signal, times each power of the elapsed ticks.
struct FitInputs {
  std::array<SampleColumn, signal_count> signals;
  std::array<SampleColumn, StateModel::max_power + 1> elapsed_powers;
};

struct FittedTerm {
  int signal = 0, power = 0;
  double gain = 0;
};

/// Iteratively reweighted least squares, with forward selection in each round.
class SparseFit {
 public:
  /// Starts on the samples in which `target` is not NaN, with the signals whose bits are set in `usable`.
  void start(const SampleColumn& target, std::uint64_t usable);
  /// One round, which takes some tens of microseconds.
  void improve(const FitInputs& inputs);
  /// Of the best round. There are none unless they save bits.
  std::span<const FittedTerm> terms() const { return std::span(best_).first(best_count_); }
  /// About what all the residuals of those would take to code.
  double bits() const { return best_bits_; }

 private:
  using Terms = std::array<FittedTerm, StateModel::max_terms_a_lane>;

  std::size_t select(const FitInputs& inputs, const SampleColumn& weights, Terms& terms) const;
  /// About what the residuals would take to code.
  double cost_bits() const;

  std::uint64_t usable_ = 0;
  SampleColumn target_, counted_, residuals_;
  Terms best_;
  std::size_t best_count_ = 0;
  double best_bits_ = 0;
};

}  // namespace fairshot::detail
